#include "server/pool.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"

#define WORKER_STACK_BYTES (1 * MIB)

struct job {
    void (*run)(void *argument);
    void *argument;
};

struct pool {
    pthread_t *threads;
    size_t thread_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job *ring;
    size_t capacity, first;
    struct pool_load load;
    bool closed;
};

static void *work(void *argument)
{
    struct pool *pool = argument;

    pthread_mutex_lock(&pool->lock);
    for (;;) {
        while (pool->load.queued == 0 && !pool->closed)
            pthread_cond_wait(&pool->changed, &pool->lock);
        if (pool->load.queued == 0)
            break;

        struct job job = pool->ring[pool->first];
        pool->first = (pool->first + 1) % pool->capacity;
        pool->load.queued--;
        pool->load.running++;

        pthread_mutex_unlock(&pool->lock);
        job.run(job.argument);
        pthread_mutex_lock(&pool->lock);
        pool->load.running--;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_new(size_t workers, size_t queue, struct error *err)
{
    struct pool *pool = xcalloc(1, sizeof *pool);
    pthread_attr_t attributes;
    int failure = 0;

    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->capacity = workers + queue;
    pool->ring = xcalloc(pool->capacity, sizeof *pool->ring);
    pool->threads = xcalloc(workers, sizeof *pool->threads);

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    while (pool->thread_count < workers && failure == 0) {
        failure = pthread_create(&pool->threads[pool->thread_count],
                                 &attributes, work, pool);
        if (failure == 0)
            pool->thread_count++;
    }
    pthread_attr_destroy(&attributes);

    if (failure != 0) {
        errno = failure;
        error_errno(err, "cannot start %zu workers", workers);
        pool_free(pool);
        return NULL;
    }
    return pool;
}

bool pool_submit(struct pool *pool, void (*run)(void *argument), void *argument)
{
    pthread_mutex_lock(&pool->lock);
    bool taken = !pool->closed &&
                 pool->load.queued + pool->load.running < pool->capacity;
    if (taken) {
        size_t last = (pool->first + pool->load.queued++) % pool->capacity;

        pool->ring[last] = (struct job){ run, argument };
        pthread_cond_signal(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    return taken;
}

struct pool_load pool_load(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    struct pool_load load = pool->load;
    pthread_mutex_unlock(&pool->lock);
    return load;
}

bool pool_is_idle(struct pool *pool)
{
    struct pool_load load = pool_load(pool);

    return load.queued + load.running == 0;
}

void pool_close(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closed = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);

    while (pool->thread_count > 0)
        pthread_join(pool->threads[--pool->thread_count], NULL);
}

void pool_free(struct pool *pool)
{
    if (pool == NULL)
        return;
    pool_close(pool);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool->ring);
    free(pool);
}
