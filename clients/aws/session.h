/*
 * The calls of one look-up: a few at a time, retried, over shared connections
 * and under one deadline. Used by one thread.
 */
#ifndef CLIENTS_AWS_SESSION_H
#define CLIENTS_AWS_SESSION_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "clients/aws/reply.h"
#include "clients/aws/request.h"

#define AWS_CONCURRENT_CALLS 16
#define AWS_MAX_ATTEMPTS 5

struct aws_session;

/* The pointers are borrowed and may be NULL. The deadline starts now. */
struct aws_session *aws_session_new(const char *ca_file, int64_t timeout_ms,
                                    const atomic_bool *cancelled);
void aws_session_free(struct aws_session *session);

/* Callbacks keep memory to the calls in flight, however many there are. */
struct aws_batch {
    size_t count;
    void *context;
    /* Fills in a new request, or returns false to leave this index out. */
    bool (*write)(void *context, size_t index, struct aws_request *request);
    /* Called once for each request, even for one that was never sent. */
    void (*read)(void *context, size_t index, const struct aws_reply *reply);
};

void aws_session_run(struct aws_session *session,
                     const struct aws_batch *batch);

#endif
