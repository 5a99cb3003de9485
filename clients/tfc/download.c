#include "clients/tfc/download.h"

#include <stdio.h>

#define MAX_REDIRECTS 5

/* So many fresh links have not all expired: something is in the way. */
#define MAX_REFUSED_LINKS 6

struct attempt {
    struct tfc_session *session;
    const struct tfc_sink *sink;
    struct error *err;

    CURL *handle;
    bool refused;           /* By the sink. */
    unsigned refused_links; /* In earlier attempts too. */
    struct tfc_reply reply;
};

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    struct attempt *attempt = context;
    const struct tfc_sink *sink = attempt->sink;
    long status = 0;

    curl_easy_getinfo(attempt->handle, CURLINFO_RESPONSE_CODE, &status);
    if (status == 200 && !attempt->refused)
        attempt->refused =
            !sink->feed(sink->context, bytes, size * count, attempt->err);
    return attempt->refused ? 0 : size * count;
}

/* Returns where the answer redirects to, for the caller to free, or NULL. */
static char *get(struct attempt *attempt, const char *url, const char *token)
{
    struct tfc_session *session = attempt->session;
    const char *location = NULL;
    struct tfc_call call;

    tfc_call_init(&call, session->client, url, token, session->deadline_ms);
    /* Not CURLOPT_ACCEPT_ENCODING: the sink inflates, under its own limit. */
    http_add_header(&call.headers, "Accept-Encoding: gzip");
    curl_easy_setopt(call.handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(call.handle, CURLOPT_WRITEDATA, attempt);
    attempt->handle = call.handle;
    tfc_session_call(session, &call, &attempt->reply);

    if (attempt->reply.status != 0)
        curl_easy_getinfo(call.handle, CURLINFO_REDIRECT_URL, &location);
    char *next = location != NULL ? xstrdup(location) : NULL;
    tfc_call_free(&call);
    return next;
}

static void explain(struct tfc_reply *reply, const char *remark)
{
    size_t len = strlen(reply->cause);

    snprintf(reply->cause + len, sizeof reply->cause - len, " (%s)", remark);
}

/* Takes over `link`. A link is its own secret, so the token stays behind. */
static void follow(struct attempt *attempt, char *link)
{
    struct tfc_reply *reply = &attempt->reply;

    for (int hops = 1; link != NULL; hops++) {
        char *host = tfc_origin(link), *next = NULL;

        if (host == NULL)
            explain(reply, "a redirect to something other than an https URL");
        else if (hops > MAX_REDIRECTS)
            explain(reply, "too many redirects");
        else
            next = get(attempt, link, NULL);
        free(host);
        free(link);
        link = next;
    }
    if (reply->status < 400 || reply->transient)
        return;
    /* Links last a minute, and the API has a new one. */
    reply->transient = ++attempt->refused_links < MAX_REFUSED_LINKS;
    if (!reply->transient)
        explain(reply, "fresh download links are refused");
}

static void try_once(struct attempt *attempt)
{
    const struct tfc_notice *notice = attempt->session->notice;
    const struct tfc_sink *sink = attempt->sink;
    struct tfc_reply *reply = &attempt->reply;

    attempt->refused = false;
    sink->start(sink->context);
    char *link = get(attempt, notice->plan_url, notice->token);
    if (link != NULL)
        follow(attempt, link);
    else if (reply->status == 401 || reply->status == 404)
        explain(reply, "the run's token was not accepted");
    else if (reply->status == 422)
        explain(reply, "this Terraform version has no JSON plans");

    if (reply->status == 204) {
        explain(reply, "the plan is not ready");
        reply->transient = true;
    }
    if (reply->status == 200)
        attempt->refused = !sink->end(sink->context, attempt->err);
    if (attempt->refused)
        reply->transient = attempt->err->code == ERROR_BUSY;
}

enum tfc_download tfc_download_plan(struct tfc_session *session,
                                    const struct tfc_sink *sink,
                                    struct error *err)
{
    struct attempt attempt = { session, sink, .err = err };
    unsigned tries = 0;

    do {
        try_once(&attempt);
        tries++;
    } while (attempt.reply.transient &&
             tfc_session_pause(session, tries, &attempt.reply));

    if (attempt.refused)
        return TFC_PLAN_REFUSED;
    if (attempt.reply.status == 200)
        return TFC_PLAN_READ;
    error_set(err, ERROR_UNREADABLE, "cannot download the plan after %u %s: %s",
              tries, tries == 1 ? "try" : "tries", attempt.reply.cause);
    return TFC_PLAN_UNAVAILABLE;
}
