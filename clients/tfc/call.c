#include "clients/tfc/call.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "clients/tfc/hosts.h"

#define LONGEST_ASKED_PAUSE_SECONDS 60

static size_t discard(char *bytes, size_t size, size_t count, void *context)
{
    (void)bytes, (void)context;
    return size * count;
}

void tfc_call_init(struct tfc_call *call, struct client *client,
                   const char *url, const char *token, int64_t deadline_ms)
{
    *call = (struct tfc_call){
        .handle = client_handle_new(client, deadline_ms - clock_monotonic_ms()),
        .host = tfc_origin(url),
    };
    curl_easy_setopt(call->handle, CURLOPT_URL, url);
    curl_easy_setopt(call->handle, CURLOPT_WRITEFUNCTION, discard);
    if (token != NULL)
        http_add_header(&call->headers, "Authorization: Bearer %s", token);
}

void tfc_call_free(struct tfc_call *call)
{
    curl_easy_cleanup(call->handle);
    curl_slist_free_all(call->headers);
    free(call->host);
    *call = (struct tfc_call){ 0 };
}

void tfc_call_set_result(struct tfc_call *call, const char *body)
{
    http_add_header(&call->headers, "Content-Type: application/vnd.api+json");
    http_add_header(&call->headers, "Expect:");
    curl_easy_setopt(call->handle, CURLOPT_CUSTOMREQUEST, "PATCH");
    curl_easy_setopt(call->handle, CURLOPT_POSTFIELDS, body);
}

void tfc_call_start(struct tfc_call *call, CURLM *line)
{
    call->heard_ms = clock_monotonic_ms();
    curl_easy_setopt(call->handle, CURLOPT_HTTPHEADER, call->headers);
    curl_multi_add_handle(line, call->handle);
}

int64_t tfc_call_silence_ms(struct tfc_call *call)
{
    int64_t now_ms = clock_monotonic_ms();
    curl_off_t received = 0, sent = 0;

    curl_easy_getinfo(call->handle, CURLINFO_SIZE_DOWNLOAD_T, &received);
    curl_easy_getinfo(call->handle, CURLINFO_SIZE_UPLOAD_T, &sent);
    if (received + sent != call->moved_bytes) {
        call->moved_bytes = received + sent;
        call->heard_ms = now_ms;
    }
    return now_ms - call->heard_ms;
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

void tfc_call_end(struct tfc_call *call, CURLM *line, CURLcode code,
                  struct tfc_reply *reply)
{
    curl_multi_remove_handle(line, call->handle);
    *reply = (struct tfc_reply){ 0 };
    describe(call->handle, code, call->host, reply);
}
