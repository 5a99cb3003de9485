#include "clients/tfc/session.h"

#include <poll.h>
#include <stdio.h>
#include <sys/random.h>

#include "base/clock.h"

#define TICK_MS 100
#define FIRST_PAUSE_MS 250
#define LONGEST_PAUSE_MS 10000
#define SHORTEST_TRY_MS 500
#define LONGEST_ASKED_PAUSE_SECONDS 60

void tfc_session_close(struct tfc_session *session)
{
    curl_multi_cleanup(session->connections);
    session->connections = NULL;
}

static size_t discard(char *bytes, size_t size, size_t count, void *context)
{
    (void)bytes, (void)context;
    return size * count;
}

CURL *tfc_session_handle(const struct tfc_session *session)
{
    CURL *handle = http_handle_new(&(struct http_options){
        .ca_file = session->ca_file,
        .timeout_ms = session->deadline_ms - clock_monotonic_ms(),
    });

    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, discard);
    return handle;
}

/* Returns whether to go on. */
static bool tick(struct tfc_session *session)
{
    if (session->tick != NULL && !atomic_load(session->stop))
        session->tick(session->tick_context);
    return !atomic_load(session->stop);
}

static curl_off_t bytes_moved(CURL *handle)
{
    curl_off_t received = 0, sent = 0;

    curl_easy_getinfo(handle, CURLINFO_SIZE_DOWNLOAD_T, &received);
    curl_easy_getinfo(handle, CURLINFO_SIZE_UPLOAD_T, &sent);
    return received + sent;
}

static CURLcode transfer(struct tfc_session *session, CURL *handle)
{
    int64_t heard_ms = clock_monotonic_ms();
    curl_off_t moved = 0;
    int running, left;

    while (tick(session)) {
        if (curl_multi_perform(session->connections, &running) != CURLM_OK)
            return CURLE_FAILED_INIT;
        const CURLMsg *done = curl_multi_info_read(session->connections, &left);
        if (done != NULL)
            return done->data.result;

        if (bytes_moved(handle) != moved) {
            moved = bytes_moved(handle);
            heard_ms = clock_monotonic_ms();
        } else if (clock_monotonic_ms() - heard_ms > session->silence_ms) {
            return CURLE_OPERATION_TIMEDOUT;
        }
        curl_multi_poll(session->connections, NULL, 0, TICK_MS, NULL);
    }
    return CURLE_ABORTED_BY_CALLBACK;
}

static int64_t asked_pause_ms(CURL *handle, long status)
{
    struct curl_header *reset;
    curl_off_t retry_after = 0;

    curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &retry_after);
    double seconds = (double)retry_after;
    /* Every answer has this header, but only a 429 means it. */
    if (status == 429 &&
        curl_easy_header(handle, "X-RateLimit-Reset", 0, CURLH_HEADER, -1,
                         &reset) == CURLHE_OK)
        seconds = strtod(reset->value, NULL);
    if (seconds > LONGEST_ASKED_PAUSE_SECONDS)
        seconds = LONGEST_ASKED_PAUSE_SECONDS;
    return seconds > 0 ? (int64_t)(seconds * 1000) : 0;
}

static void describe(CURL *handle, CURLcode code, const char *host,
                     struct tfc_reply *reply)
{
    if (code == CURLE_OK) {
        curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply->status);
        reply->transient = reply->status == 408 || reply->status == 429 ||
                           reply->status >= 500;
        reply->wait_ms = asked_pause_ms(handle, reply->status);
        snprintf(reply->cause, sizeof reply->cause, "%s answered %ld", host,
                 reply->status);
    } else if (code == CURLE_PEER_FAILED_VERIFICATION) {
        snprintf(reply->cause, sizeof reply->cause,
                 "the certificate of %s is not trusted (for a private "
                 "authority, set --ca-file)",
                 host);
    } else {
        /* Not libcurl's error buffer, which may quote the URL. */
        reply->transient = true;
        snprintf(reply->cause, sizeof reply->cause, "the call to %s failed: %s",
                 host, curl_easy_strerror(code));
    }
}

void tfc_session_call(struct tfc_session *session, CURL *handle,
                      const char *url, struct tfc_reply *reply)
{
    char *host = tfc_origin(url);

    if (session->connections == NULL)
        session->connections = allocated(curl_multi_init());
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_multi_add_handle(session->connections, handle);
    CURLcode code = transfer(session, handle);
    curl_multi_remove_handle(session->connections, handle);

    *reply = (struct tfc_reply){ 0 };
    describe(handle, code, host, reply);
    free(host);
}

/* From half of `ms` to all of it, so that tasks do not retry in step. */
static int64_t jitter(int64_t ms)
{
    uint16_t random;

    if (getrandom(&random, sizeof random, 0) != sizeof random)
        return ms;
    return ms / 2 + ms / 2 * random / UINT16_MAX;
}

bool tfc_session_pause(struct tfc_session *session, unsigned tries,
                       const struct tfc_reply *reply)
{
    int64_t pause_ms = FIRST_PAUSE_MS;

    for (unsigned i = 1; i < tries && pause_ms < LONGEST_PAUSE_MS; i++)
        pause_ms *= 2;
    if (pause_ms > LONGEST_PAUSE_MS)
        pause_ms = LONGEST_PAUSE_MS;

    int64_t until_ms = clock_monotonic_ms() + reply->wait_ms + jitter(pause_ms);
    /* A try that the deadline cuts short would hide the real cause. */
    if (until_ms + SHORTEST_TRY_MS > session->deadline_ms)
        return false;
    while (tick(session)) {
        int64_t left_ms = until_ms - clock_monotonic_ms();

        if (left_ms < 0) {
            session->retries++;
            return true;
        }
        poll(NULL, 0, left_ms < TICK_MS ? (int)left_ms + 1 : TICK_MS);
    }
    return false;
}
