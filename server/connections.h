/*
 * Deadlines for open connections. libmicrohttpd times only silence, so a byte
 * a second would hold a connection for ever. Safe to use from any thread.
 */
#ifndef SERVER_CONNECTIONS_H
#define SERVER_CONNECTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct connection_limits {
    size_t count;
    int64_t idle_ms;    /* Until a request's headers are complete. */
    int64_t request_ms; /* From then to the end of the answer. */
};

struct connections;
struct connection;

/* Starts a thread. Free it, or NULL, after the last connection has closed. */
MUST_USE struct connections *
connections_new(const struct connection_limits *limits, struct error *err);
void connections_free(struct connections *connections);

size_t connections_count(struct connections *connections);

/* Takes a place for a connection that is yet to open. False at the cap. */
MUST_USE bool connections_reserve(struct connections *connections);
void connections_unreserve(struct connections *connections);

/*
 * Fills a reserved place, which closing gives back. `socket` stays the
 * caller's, and open until connection_close() returns.
 */
struct connection *connection_open(struct connections *connections, int socket);
void connection_close(struct connection *connection);

void connection_begin_request(struct connection *connection);

/*
 * `unread_body` says that the client may still be sending. Returns whether the
 * request was cut off at its deadline.
 */
bool connection_end_request(struct connection *connection, bool unread_body);

#endif
