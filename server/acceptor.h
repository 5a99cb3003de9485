/*
 * Accepts connections, up to the cap, and deals them out to the threads. Left
 * to libmicrohttpd, the thread that wakes first takes a whole burst of them.
 */
#ifndef SERVER_ACCEPTOR_H
#define SERVER_ACCEPTOR_H

#include <microhttpd.h>

#include "base/error.h"
#include "server/connections.h"

struct acceptor;

/* Starts a thread. Borrows all three until acceptor_free(), which takes NULL.
 */
MUST_USE struct acceptor *acceptor_new(int socket, struct MHD_Daemon *daemon,
                                       struct connections *connections,
                                       struct error *err);
void acceptor_free(struct acceptor *acceptor);

#endif
