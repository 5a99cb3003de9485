#include "server/acceptor.h"

#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/thread.h"

/* At the cap, or out of descriptors, clients wait in the system's queue. */
#define PAUSE_MS 10

struct acceptor {
    int socket;
    struct MHD_Daemon *daemon;
    struct connections *connections;
    pthread_t thread;
    atomic_bool stopping;
};

static bool accept_one(struct acceptor *acceptor)
{
    struct sockaddr_storage storage;
    struct sockaddr *address = (struct sockaddr *)&storage;
    socklen_t len = sizeof storage;

    if (!connections_reserve(acceptor->connections))
        return false;
    int client =
        accept4(acceptor->socket, address, &len, SOCK_NONBLOCK | SOCK_CLOEXEC);
    /* This picks a thread by the descriptor, and closes it on failure. */
    if (client >= 0 &&
        MHD_add_connection(acceptor->daemon, client, address, len) == MHD_YES)
        return true;
    connections_unreserve(acceptor->connections);
    return false;
}

static void *run(void *argument)
{
    struct acceptor *acceptor = argument;
    struct pollfd waiting = { acceptor->socket, .events = POLLIN };

    while (!atomic_load(&acceptor->stopping)) {
        if (poll(&waiting, 1, -1) < 0 || !accept_one(acceptor))
            poll(NULL, 0, PAUSE_MS);
    }
    return NULL;
}

struct acceptor *acceptor_new(int socket, struct MHD_Daemon *daemon,
                              struct connections *connections,
                              struct error *err)
{
    struct acceptor *acceptor = xmalloc(sizeof *acceptor);

    *acceptor =
        (struct acceptor){ socket, daemon, connections, .stopping = false };
    if (thread_start(&acceptor->thread, run, acceptor, err))
        return acceptor;
    free(acceptor);
    return NULL;
}

void acceptor_free(struct acceptor *acceptor)
{
    if (acceptor == NULL)
        return;
    atomic_store(&acceptor->stopping, true);
    /* This wakes the thread, and refuses whoever comes later. */
    shutdown(acceptor->socket, SHUT_RDWR);
    pthread_join(acceptor->thread, NULL);
    free(acceptor);
}
