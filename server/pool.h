/* A fixed number of threads behind a bounded queue, for long work. */
#ifndef SERVER_POOL_H
#define SERVER_POOL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

struct pool;

struct pool_load {
    size_t queued, running;
};

/* `queue` is how many jobs may wait while every worker is busy. */
MUST_USE struct pool *pool_new(size_t workers, size_t queue, struct error *err);

/* Never blocks. False, and `run` is not called, if full or closed. */
MUST_USE bool pool_submit(struct pool *pool, void (*run)(void *argument),
                          void *argument);

struct pool_load pool_load(struct pool *pool);

/* Runs the jobs that no worker has taken, on the caller's thread. */
void pool_run_queued(struct pool *pool);

/* Takes no more jobs, and returns once all that were taken have run. */
void pool_close(struct pool *pool);

/* Closes the pool first. Accepts NULL. */
void pool_free(struct pool *pool);

#endif
