/* One request to the platform, and what came of it. */
#ifndef CLIENTS_TFC_CALL_H
#define CLIENTS_TFC_CALL_H

#include <stdint.h>

#include "clients/client.h"

/* A try that the deadline cuts shorter would hide the real cause. */
#define TFC_SHORTEST_TRY_MS 500

/* How often a wait for calls looks at its clocks and flags. */
#define TFC_TICK_MS 100

struct tfc_call {
    CURL *handle;
    struct curl_slist *headers;
    char *host;

    curl_off_t moved_bytes;
    int64_t heard_ms;
};

struct tfc_reply {
    long status;     /* 0 unless a whole answer came. */
    bool transient;  /* Another try may go better. */
    int64_t wait_ms; /* The pause that the platform asked for. */
    char cause[384]; /* What happened, naming the host and no more of a URL. */
};

/*
 * Prepares a GET whose answer is thrown away. `url` is one that tfc_origin()
 * accepts, and `token` may be NULL. Release with tfc_call_free().
 */
void tfc_call_init(struct tfc_call *call, struct client *client,
                   const char *url, const char *token, int64_t deadline_ms);
void tfc_call_free(struct tfc_call *call);

/* Turns it into a callback. `body` must outlive it. */
void tfc_call_set_result(struct tfc_call *call, const char *body);

void tfc_call_start(struct tfc_call *call, CURLM *line);

/* For how long no byte has moved. Ask it every tick. */
int64_t tfc_call_silence_ms(struct tfc_call *call);

/* `code` is libcurl's result, or the reason for breaking the call off. */
void tfc_call_end(struct tfc_call *call, CURLM *line, CURLcode code,
                  struct tfc_reply *reply);

#endif
