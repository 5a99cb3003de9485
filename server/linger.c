#include "server/linger.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"

/* A client that has stopped sending has had its chance to read. */
#define SILENCE_MS 5000

struct slot {
    int socket; /* -1 when free. */
    int64_t added_ms, heard_ms;
};

struct lingerer {
    int epoll;
    int64_t limit_ms;
    char scrap[64 * KIB];

    pthread_mutex_t lock;
    struct slot *slots;
    size_t capacity;
};

struct lingerer *linger_new(size_t capacity, int64_t limit_ms,
                            struct error *err)
{
    int epoll = epoll_create1(EPOLL_CLOEXEC);

    if (epoll < 0) {
        error_errno(err, "cannot watch sockets");
        return NULL;
    }
    struct lingerer *linger = xcalloc(1, sizeof *linger);
    linger->epoll = epoll;
    linger->limit_ms = limit_ms;
    pthread_mutex_init(&linger->lock, NULL);
    linger->slots = xcalloc(capacity, sizeof *linger->slots);
    linger->capacity = capacity;
    for (size_t i = 0; i < capacity; i++)
        linger->slots[i].socket = -1;
    return linger;
}

static void vacate(struct lingerer *linger, struct slot *slot)
{
    if (slot->socket < 0)
        return;
    /* Closing alone leaves it watched for as long as the original is open. */
    epoll_ctl(linger->epoll, EPOLL_CTL_DEL, slot->socket, NULL);
    close(slot->socket);
    slot->socket = -1;
}

void linger_free(struct lingerer *linger)
{
    if (linger == NULL)
        return;
    for (size_t i = 0; i < linger->capacity; i++)
        vacate(linger, &linger->slots[i]);
    close(linger->epoll);
    pthread_mutex_destroy(&linger->lock);
    free(linger->slots);
    free(linger);
}

static void occupy(struct lingerer *linger, struct slot *slot, int socket)
{
    struct epoll_event event = { .events = EPOLLIN, .data.ptr = slot };

    slot->socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    slot->added_ms = slot->heard_ms = clock_monotonic_ms();
    shutdown(socket, SHUT_WR);
    if (epoll_ctl(linger->epoll, EPOLL_CTL_ADD, slot->socket, &event) != 0)
        vacate(linger, slot);
}

void linger_add(struct lingerer *linger, int socket)
{
    pthread_mutex_lock(&linger->lock);
    for (size_t i = 0; i < linger->capacity; i++) {
        if (linger->slots[i].socket < 0) {
            occupy(linger, &linger->slots[i], socket);
            break;
        }
    }
    pthread_mutex_unlock(&linger->lock);
}

static void discard(struct lingerer *linger, struct slot *slot)
{
    pthread_mutex_lock(&linger->lock);
    ssize_t len =
        recv(slot->socket, linger->scrap, sizeof linger->scrap, MSG_DONTWAIT);
    if (len > 0)
        slot->heard_ms = clock_monotonic_ms();
    else if (len == 0 || (errno != EAGAIN && errno != EINTR))
        vacate(linger, slot);
    pthread_mutex_unlock(&linger->lock);
}

static void close_overdue(struct lingerer *linger, int64_t now_ms)
{
    pthread_mutex_lock(&linger->lock);
    for (size_t i = 0; i < linger->capacity; i++) {
        struct slot *slot = &linger->slots[i];

        if (now_ms - slot->heard_ms > SILENCE_MS ||
            now_ms - slot->added_ms > linger->limit_ms)
            vacate(linger, slot);
    }
    pthread_mutex_unlock(&linger->lock);
}

void linger_work(struct lingerer *linger, int period_ms)
{
    int64_t now_ms = clock_monotonic_ms();
    const int64_t end_ms = now_ms + period_ms;

    for (; now_ms < end_ms; now_ms = clock_monotonic_ms()) {
        struct epoll_event events[32];
        int count = epoll_wait(linger->epoll, events, ARRAY_LEN(events),
                               (int)(end_ms - now_ms));

        for (int i = 0; i < count; i++)
            discard(linger, events[i].data.ptr);
    }
    close_overdue(linger, now_ms);
}
