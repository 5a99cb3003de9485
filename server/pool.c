#include "server/pool.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/thread.h"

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

/* Call it with the lock, which it lets go of while the job runs. */
static void run_first(struct pool *pool)
{
    struct job job = pool->ring[pool->first];

    pool->first = (pool->first + 1) % pool->capacity;
    pool->load.queued--;
    pool->load.running++;

    pthread_mutex_unlock(&pool->lock);
    job.run(job.argument);
    pthread_mutex_lock(&pool->lock);
    pool->load.running--;
}

static void *work(void *argument)
{
    struct pool *pool = argument;

    pthread_mutex_lock(&pool->lock);
    while (pool->load.queued > 0 || !pool->closed) {
        if (pool->load.queued > 0)
            run_first(pool);
        else
            pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_new(size_t workers, size_t queue, struct error *err)
{
    struct pool *pool = xcalloc(1, sizeof *pool);

    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->capacity = workers + queue;
    pool->ring = xcalloc(pool->capacity, sizeof *pool->ring);
    pool->threads = xcalloc(workers, sizeof *pool->threads);

    for (; pool->thread_count < workers; pool->thread_count++) {
        if (!thread_start(&pool->threads[pool->thread_count], work, pool,
                          err)) {
            pool_free(pool);
            return NULL;
        }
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
    }
    pthread_mutex_unlock(&pool->lock);
    if (taken)
        pthread_cond_signal(&pool->changed);
    return taken;
}

struct pool_load pool_load(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    struct pool_load load = pool->load;
    pthread_mutex_unlock(&pool->lock);
    return load;
}

void pool_run_queued(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->load.queued > 0)
        run_first(pool);
    pthread_mutex_unlock(&pool->lock);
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
