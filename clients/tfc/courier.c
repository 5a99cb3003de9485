#include "clients/tfc/courier.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/thread.h"
#include "clients/backoff.h"

#define MAX_HELD_BYTES (32 * MIB)
#define KEPT_CONNECTIONS 32L

/*
 * A handshake costs both sides many times the CPU of a call. Hundreds at once
 * all end late; in turns, most calls find a connection that has become free.
 */
#define MAX_HANDSHAKES 32
#define HANDSHAKE_TURN_MS 1000 /* So that a dead host holds up no other. */

#define HURRIED_PAUSE_MS 500
#define HURRIED_SILENCE_MS 5000

struct tfc_courier {
    struct client *client;
    size_t max_calls;
    int64_t silence_ms;
    CURLM *line;
    pthread_t thread;
    atomic_bool hurried, stopping;

    pthread_mutex_t lock;
    pthread_cond_t has_room;
    size_t held_bytes;
    struct tfc_parcel *inbox, **inbox_end;

    /* The thread's own. */
    struct tfc_parcel *parcels; /* Oldest first. */
    size_t calls, handshakes;
};

static void start_try(struct tfc_courier *courier, struct tfc_parcel *parcel)
{
    struct tfc_call *call = &parcel->call;

    parcel->began_in_hurry = atomic_load(&courier->hurried);
    parcel->retries += parcel->pause_ms > 0;
    tfc_call_init(call, courier->client, parcel->notice->callback_url,
                  parcel->notice->token, parcel->deadline_ms);
    tfc_call_set_result(call, parcel->body);
    curl_easy_setopt(call->handle, CURLOPT_PRIVATE, parcel);
    tfc_call_start(call, courier->line);
    courier->calls++;
    courier->handshakes++;
}

static void end_try(struct tfc_courier *courier, struct tfc_parcel *parcel,
                    CURLcode result)
{
    tfc_call_end(&parcel->call, courier->line, result, &parcel->reply);
    tfc_call_free(&parcel->call);
    parcel->has_result = false;
    courier->calls--;
}

/* A 422 is the platform's word; a firewall in front of it has the others. */
static bool dislikes_body(long status)
{
    return status == 422 || status == 400 || status == 403 || status == 413;
}

/* After a try: returns whether there will be another. */
static bool plan_next_try(struct tfc_parcel *parcel)
{
    const struct tfc_reply *reply = &parcel->reply;

    parcel->failed_ms = clock_monotonic_ms();
    if (dislikes_body(reply->status) && parcel->bare_body != NULL) {
        free(parcel->body);
        parcel->body = parcel->bare_body;
        parcel->bare_body = NULL;
        parcel->pause_ms = 0;
        return true;
    }
    parcel->pause_ms = reply->wait_ms + backoff_ms(parcel->retries + 1);
    return reply->transient &&
           parcel->failed_ms + parcel->pause_ms + TFC_SHORTEST_TRY_MS <=
               parcel->deadline_ms;
}

static int64_t at_most_if_hurried(struct tfc_courier *courier, int64_t ms,
                                  int64_t most_ms)
{
    return atomic_load(&courier->hurried) && ms > most_ms ? most_ms : ms;
}

/* Starting anew more than once would only add to a slow platform's load. */
static bool is_silent(struct tfc_courier *courier, struct tfc_parcel *parcel)
{
    return tfc_call_silence_ms(&parcel->call) >
           (parcel->began_in_hurry
                ? courier->silence_ms
                : at_most_if_hurried(courier, courier->silence_ms,
                                     HURRIED_SILENCE_MS));
}

/* Returns whether the parcel's journey goes on. */
static bool advance(struct tfc_courier *courier, struct tfc_parcel *parcel)
{
    if (parcel->call.handle != NULL) {
        if (!parcel->has_result && !is_silent(courier, parcel))
            return true;
        end_try(courier, parcel,
                parcel->has_result ? parcel->result : CURLE_OPERATION_TIMEDOUT);
        if (!plan_next_try(parcel))
            return false;
    }
    if (courier->calls < courier->max_calls &&
        courier->handshakes < MAX_HANDSHAKES &&
        clock_monotonic_ms() - parcel->failed_ms >=
            at_most_if_hurried(courier, parcel->pause_ms, HURRIED_PAUSE_MS))
        start_try(courier, parcel);
    return true;
}

static void abandon(struct tfc_courier *courier, struct tfc_parcel *parcel)
{
    struct tfc_reply *reply = &parcel->reply;
    const struct tfc_reply last = *reply;

    if (parcel->call.handle != NULL)
        end_try(courier, parcel, CURLE_ABORTED_BY_CALLBACK);
    snprintf(
        reply->cause, sizeof reply->cause,
        "nodebounds stopped before the platform had taken the result%s%.300s",
        *last.cause != '\0' ? "; earlier, " : "", last.cause);
}

static void finish(struct tfc_courier *courier, struct tfc_parcel *parcel)
{
    long status = parcel->reply.status;

    pthread_mutex_lock(&courier->lock);
    courier->held_bytes -= parcel->bytes;
    pthread_cond_broadcast(&courier->has_room);
    pthread_mutex_unlock(&courier->lock);

    free(parcel->body);
    free(parcel->bare_body);
    parcel->finish(parcel->context, status / 100 == 2 ? TFC_DELIVERED
                                    : status == 409   ? TFC_ALREADY_FINAL
                                                      : TFC_UNDELIVERED);
}

static void collect_inbox(struct tfc_courier *courier)
{
    struct tfc_parcel **end = &courier->parcels;

    while (*end != NULL)
        end = &(*end)->next;
    pthread_mutex_lock(&courier->lock);
    *end = courier->inbox;
    courier->inbox = NULL;
    courier->inbox_end = &courier->inbox;
    pthread_mutex_unlock(&courier->lock);
}

static void collect_results(struct tfc_courier *courier)
{
    const CURLMsg *message;
    int count;

    curl_multi_perform(courier->line, &count);
    while ((message = curl_multi_info_read(courier->line, &count)) != NULL) {
        struct tfc_parcel *parcel;

        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &parcel);
        parcel->has_result = true;
        parcel->result = message->data.result;
    }
}

static void count_handshakes(struct tfc_courier *courier)
{
    courier->handshakes = 0;
    for (struct tfc_parcel *each = courier->parcels; each; each = each->next)
        courier->handshakes +=
            each->call.handle != NULL && !each->has_result &&
            tfc_call_silence_ms(&each->call) < HANDSHAKE_TURN_MS &&
            each->call.moved_bytes == 0;
}

/* Busy ones count too, so a burst reuses none unless all are kept. */
static void limit_connections(struct tfc_courier *courier)
{
    bool has_backlog =
        courier->handshakes >= MAX_HANDSHAKES || atomic_load(&courier->hurried);

    curl_multi_setopt(courier->line, CURLMOPT_MAXCONNECTS,
                      has_backlog ? (long)courier->max_calls
                                  : KEPT_CONNECTIONS);
}

static void make_round(struct tfc_courier *courier, bool is_last)
{
    struct tfc_parcel **link = &courier->parcels;

    limit_connections(courier);
    collect_results(courier);
    collect_inbox(courier);
    count_handshakes(courier);
    while (*link != NULL) {
        struct tfc_parcel *parcel = *link;
        bool goes_on = advance(courier, parcel);

        if (goes_on && !is_last) {
            link = &parcel->next;
            continue;
        }
        if (goes_on)
            abandon(courier, parcel);
        *link = parcel->next;
        finish(courier, parcel);
    }
}

static void *run(void *argument)
{
    struct tfc_courier *courier = argument;

    while (!atomic_load(&courier->stopping)) {
        make_round(courier, false);
        curl_multi_poll(courier->line, NULL, 0, TFC_TICK_MS, NULL);
    }
    make_round(courier, true);
    return NULL;
}

static void release(struct tfc_courier *courier)
{
    curl_multi_cleanup(courier->line);
    pthread_cond_destroy(&courier->has_room);
    pthread_mutex_destroy(&courier->lock);
    free(courier);
}

struct tfc_courier *tfc_courier_new(struct client *client, size_t max_calls,
                                    int64_t silence_ms, struct error *err)
{
    struct tfc_courier *courier = xcalloc(1, sizeof *courier);

    courier->client = client;
    courier->max_calls = max_calls;
    courier->silence_ms = silence_ms;
    courier->inbox_end = &courier->inbox;
    courier->line = allocated(curl_multi_init());
    pthread_mutex_init(&courier->lock, NULL);
    pthread_cond_init(&courier->has_room, NULL);
    if (thread_start(&courier->thread, run, courier, err))
        return courier;
    release(courier);
    return NULL;
}

void tfc_courier_free(struct tfc_courier *courier)
{
    if (courier == NULL)
        return;
    atomic_store(&courier->stopping, true);
    curl_multi_wakeup(courier->line);
    pthread_join(courier->thread, NULL);
    release(courier);
}

void tfc_courier_send(struct tfc_courier *courier, struct tfc_parcel *parcel,
                      struct tfc_result *result)
{
    parcel->body = tfc_result_encode(result);
    parcel->bytes = strlen(parcel->body);
    if (tfc_result_drop_outcomes(result))
        parcel->bare_body = tfc_result_encode(result);

    pthread_mutex_lock(&courier->lock);
    while (courier->held_bytes > MAX_HELD_BYTES &&
           !atomic_load(&courier->hurried))
        pthread_cond_wait(&courier->has_room, &courier->lock);
    courier->held_bytes += parcel->bytes;
    *courier->inbox_end = parcel;
    courier->inbox_end = &parcel->next;
    pthread_mutex_unlock(&courier->lock);
    curl_multi_wakeup(courier->line);
}

void tfc_courier_hurry(struct tfc_courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    atomic_store(&courier->hurried, true);
    pthread_cond_broadcast(&courier->has_room);
    pthread_mutex_unlock(&courier->lock);
}
