/* Shared by server.c, dispatch.c, request.c and traffic.c alone. */
#ifndef SERVER_PRIVATE_H
#define SERVER_PRIVATE_H

#include <microhttpd.h>
#include <stdatomic.h>
#include <stdint.h>

#include "server/server.h"

/* How much of a streamed answer is made at a time. */
#define ANSWER_BLOCK_BYTES (32 * KIB)

struct acceptor;
struct traffic;

struct server {
    struct server_options options;
    struct MHD_Daemon *daemon;
    struct acceptor *acceptor;
    struct connections *connections;
    struct traffic *traffic;
    _Atomic enum server_phase phase;
    atomic_size_t unfinished;
};

/* What lasts as long as one client's socket. */
struct peer {
    struct connection *connection;
    struct certificate *certificate;
    char address[64];
};

struct answer {
    unsigned status; /* 0 until there is an answer. */
    const char *content_type;
    struct buffer body;
    size_t sent; /* Of `body`, when streaming. */
    bool (*next)(void *source, struct buffer *out); /* NULL at the end. */
    void *source;
};

struct request {
    struct server *server;
    struct MHD_Connection *http;
    struct peer *peer;
    const struct route *route; /* NULL if no route has the path. */
    size_t route_index;        /* Then the number of routes. */
    void *state;               /* NULL unless the route has begun. */
    struct request_id id;
    struct log_line *log;
    int64_t started_ms;

    uint64_t body_bytes;
    bool counted_unfinished;
    bool answered_early;
    struct pool *pool; /* NULL unless `work` is yet to be handed to it. */
    void (*work)(struct request *request);
    const char *busy_message;
    size_t fed_bytes; /* Given to the route, and still in libmicrohttpd. */
    struct answer answer;
};

/* dispatch.c: libmicrohttpd's callbacks, whose `context` is the server. */
enum MHD_Result dispatch_request(void *context, struct MHD_Connection *http,
                                 const char *path, const char *method,
                                 const char *version, const char *bytes,
                                 size_t *len, void **slot);
void dispatch_completed(void *context, struct MHD_Connection *http, void **slot,
                        enum MHD_RequestTerminationCode why);

/* request.c */
bool request_is_chunked(const struct request *request);
void request_refuse_with(struct request *request, enum http_status status,
                         const struct error *err);
/* Whether it had deferred work. If so, it is the pool's: touch it no more. */
bool request_set_aside(struct request *request);
enum MHD_Result request_send_answer(struct request *request);

/* traffic.c. Release the result with free(). */
struct traffic *traffic_new(size_t route_count);
void traffic_count(struct traffic *traffic, size_t route_index, unsigned status,
                   int64_t duration_ms);

#endif
