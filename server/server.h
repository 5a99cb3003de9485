/* An HTTP server for a table of routes. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"
#include "base/error.h"
#include "certs/store.h"
#include "server/connections.h"
#include "server/metrics.h"
#include "server/request.h"

/* Everything pointed to must outlive the server. */
struct server_options {
    int socket;                      /* Listening. The server closes it. */
    struct cert_store *certificates; /* NULL for plain HTTP. */
    size_t threads;
    struct connection_limits limits;

    const struct route *const *routes;
    size_t route_count;
    void *context;

    /* Writes the body of a refusal, and returns its content type. */
    const char *(*write_error)(const struct request *request,
                               const struct error *err, struct buffer *out);
};

/* A server only ever moves down this list. */
enum server_phase {
    SERVER_READY,
    SERVER_LEAVING,  /* Not ready, but serves whoever still comes. */
    SERVER_DRAINING, /* Refuses all new requests but probes. */
};

MUST_USE struct server *server_start(const struct server_options *options,
                                     struct error *err);

/*
 * Drops the connections that are left, and frees the server. Close every pool
 * that requests are deferred to first. Accepts NULL.
 */
void server_stop(struct server *server);

void server_set_phase(struct server *server, enum server_phase phase);
enum server_phase server_phase(const struct server *server);

/* Requests that were let in and have not ended. Probes do not count. */
size_t server_unfinished_requests(const struct server *server);

void server_write_metrics(struct server *server, struct metrics_writer *writer);

#endif
