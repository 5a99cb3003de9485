#include "server/connections.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/thread.h"
#include "server/linger.h"

#define SWEEP_PERIOD_MS 100

/* At the cap, idle connections make way for the clients that are waiting. */
#define CROWDED_IDLE_MS 2000

struct connection {
    struct connection *next;
    struct connection **pointed_at_by;
    struct connections *all;
    int socket;
    int64_t since_ms;
    bool in_request;
    bool cut_off;
    bool unread_body;
};

struct connections {
    struct connection_limits limits;
    struct lingerer *linger;
    pthread_t sweeper;
    atomic_bool stopping;

    /* While it is held, no listed socket can be closed and its number reused.
     */
    pthread_mutex_t lock;
    struct connection *open;
    size_t count;
};

static void cut_off_overdue(struct connections *all)
{
    int64_t idle_ms = all->limits.idle_ms;
    struct connection *each;

    pthread_mutex_lock(&all->lock);
    int64_t now_ms = clock_monotonic_ms();
    if (all->count >= all->limits.count && idle_ms > CROWDED_IDLE_MS)
        idle_ms = CROWDED_IDLE_MS;
    for (each = all->open; each != NULL; each = each->next) {
        int64_t limit_ms = each->in_request ? all->limits.request_ms : idle_ms;

        if (!each->cut_off && now_ms - each->since_ms > limit_ms) {
            shutdown(each->socket, SHUT_RDWR);
            each->cut_off = true;
        }
    }
    pthread_mutex_unlock(&all->lock);
}

static void *sweep(void *argument)
{
    struct connections *all = argument;

    while (!atomic_load(&all->stopping)) {
        linger_work(all->linger, SWEEP_PERIOD_MS);
        cut_off_overdue(all);
    }
    return NULL;
}

static void release(struct connections *all)
{
    linger_free(all->linger);
    pthread_mutex_destroy(&all->lock);
    free(all);
}

struct connections *connections_new(const struct connection_limits *limits,
                                    struct error *err)
{
    struct lingerer *linger =
        linger_new(limits->count, limits->request_ms, err);

    if (linger == NULL)
        return NULL;
    struct connections *all = xcalloc(1, sizeof *all);
    all->limits = *limits;
    all->linger = linger;
    pthread_mutex_init(&all->lock, NULL);

    if (!thread_start(&all->sweeper, sweep, all, err)) {
        release(all);
        return NULL;
    }
    return all;
}

void connections_free(struct connections *connections)
{
    if (connections == NULL)
        return;
    atomic_store(&connections->stopping, true);
    pthread_join(connections->sweeper, NULL);
    release(connections);
}

size_t connections_count(struct connections *connections)
{
    pthread_mutex_lock(&connections->lock);
    size_t count = connections->count;
    pthread_mutex_unlock(&connections->lock);
    return count;
}

bool connections_reserve(struct connections *connections)
{
    pthread_mutex_lock(&connections->lock);
    bool has_room = connections->count < connections->limits.count;
    connections->count += has_room;
    pthread_mutex_unlock(&connections->lock);
    return has_room;
}

void connections_unreserve(struct connections *connections)
{
    pthread_mutex_lock(&connections->lock);
    connections->count--;
    pthread_mutex_unlock(&connections->lock);
}

struct connection *connection_open(struct connections *connections, int socket)
{
    struct connection *connection = xcalloc(1, sizeof *connection);

    connection->all = connections;
    connection->socket = socket;
    connection->since_ms = clock_monotonic_ms();

    pthread_mutex_lock(&connections->lock);
    connection->next = connections->open;
    connection->pointed_at_by = &connections->open;
    if (connection->next != NULL)
        connection->next->pointed_at_by = &connection->next;
    connections->open = connection;
    pthread_mutex_unlock(&connections->lock);
    return connection;
}

void connection_close(struct connection *connection)
{
    struct connections *all = connection->all;

    pthread_mutex_lock(&all->lock);
    *connection->pointed_at_by = connection->next;
    if (connection->next != NULL)
        connection->next->pointed_at_by = connection->pointed_at_by;
    all->count--;
    pthread_mutex_unlock(&all->lock);

    if (connection->unread_body && !connection->cut_off)
        linger_add(all->linger, connection->socket);
    free(connection);
}

/* Returns whether the connection has been cut off. */
static bool restart_clock(struct connection *connection, bool in_request)
{
    pthread_mutex_lock(&connection->all->lock);
    connection->since_ms = clock_monotonic_ms();
    connection->in_request = in_request;
    bool cut_off = connection->cut_off;
    pthread_mutex_unlock(&connection->all->lock);
    return cut_off;
}

void connection_begin_request(struct connection *connection)
{
    restart_clock(connection, true);
}

bool connection_end_request(struct connection *connection, bool unread_body)
{
    connection->unread_body = unread_body;
    return restart_clock(connection, false);
}
