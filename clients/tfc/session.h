/* One run task's calls to the platform, and the pauses between their tries. */
#ifndef CLIENTS_TFC_SESSION_H
#define CLIENTS_TFC_SESSION_H

#include <stdatomic.h>
#include <stdint.h>

#include "clients/http.h"
#include "clients/tfc/notice.h"

/* Used by one thread. Set the first two groups, and zero the rest. */
struct tfc_session {
    const struct tfc_notice *notice;
    const char *ca_file;
    int64_t silence_ms; /* A call that hears nothing for so long has failed. */

    /* Either ends a call or a pause. They may change between calls. */
    int64_t deadline_ms;
    const atomic_bool *stop;

    /* If set, it is called several times a second during calls and pauses. */
    void (*tick)(void *context);
    void *tick_context;

    CURLM *connections;
    unsigned retries;
};

void tfc_session_close(struct tfc_session *session);

struct tfc_reply {
    long status;     /* 0 unless a whole answer came. */
    bool transient;  /* Another try may go better. */
    int64_t wait_ms; /* The pause that the platform asked for. */
    char cause[384]; /* What happened, naming the host and no more of a URL. */
};

/* A handle for tfc_session_call(). Release it with curl_easy_cleanup(). */
CURL *tfc_session_handle(const struct tfc_session *session);

/* `url` is one that tfc_origin() accepts. */
void tfc_session_call(struct tfc_session *session, CURL *handle,
                      const char *url, struct tfc_reply *reply);

/*
 * Waits before the next try, of which `tries` have failed. False if there is
 * no time for one, or the session has been stopped.
 */
bool tfc_session_pause(struct tfc_session *session, unsigned tries,
                       const struct tfc_reply *reply);

#endif
