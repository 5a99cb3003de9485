#include "clients/tfc/callback.h"

#include "base/clock.h"

#define PROGRESS_TIMEOUT_MS 5000

static void patch(struct tfc_session *session, const struct tfc_result *result,
                  struct tfc_reply *reply)
{
    CURL *handle = tfc_session_handle(session);
    char *body = tfc_result_encode(result);
    struct curl_slist *headers = NULL;

    http_add_header(&headers, "Authorization: Bearer %s",
                    session->notice->token);
    http_add_header(&headers, "Content-Type: application/vnd.api+json");
    http_add_header(&headers, "Expect:");
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, "PATCH");
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, body);
    tfc_session_call(session, handle, session->notice->callback_url, reply);

    curl_easy_cleanup(handle);
    curl_slist_free_all(headers);
    free(body);
}

/* A 422 is the platform's word; a firewall in front of it has the others. */
static bool dislikes_body(long status)
{
    return status == 422 || status == 400 || status == 403 || status == 413;
}

enum tfc_delivery tfc_send_verdict(struct tfc_session *session,
                                   struct tfc_result *result,
                                   struct tfc_reply *reply)
{
    for (unsigned tries = 1;; tries++) {
        patch(session, result, reply);
        if (reply->status >= 200 && reply->status < 300)
            return TFC_DELIVERED;
        if (reply->status == 409)
            return TFC_ALREADY_FINAL;
        if (dislikes_body(reply->status) && tfc_result_drop_outcomes(result))
            continue;
        if (!reply->transient || !tfc_session_pause(session, tries, reply))
            return TFC_UNDELIVERED;
    }
}

void tfc_send_progress(const struct tfc_session *session, const char *message)
{
    struct tfc_session aside = {
        .notice = session->notice,
        .ca_file = session->ca_file,
        .silence_ms = session->silence_ms,
        .deadline_ms = clock_monotonic_ms() + PROGRESS_TIMEOUT_MS,
        .stop = session->stop,
    };
    struct tfc_result *result = tfc_result_new(TFC_RUNNING, message);
    struct tfc_reply reply;

    patch(&aside, result, &reply);
    tfc_result_free(result);
    tfc_session_close(&aside);
}
