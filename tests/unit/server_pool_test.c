#include "server/pool.h"
#include "tests/unit/rows.h"

#include <semaphore.h>
#include <stdatomic.h>

struct jobs {
    sem_t permits;
    atomic_size_t done;
};

static void job(void *argument)
{
    struct jobs *jobs = argument;

    sem_wait(&jobs->permits);
    atomic_fetch_add(&jobs->done, 1);
}

static struct size_case {
    const char *name;
    size_t workers, queue;
} sizes[] = {
    { "no queue", 1, 0 },
    { "a long queue", 1, 50 },
    { "many workers", 8, 3 },
};

static void test_takes_what_fits_and_runs_it_all(void **state)
{
    const struct size_case *c = *state;
    const size_t room = c->workers + c->queue;
    struct jobs jobs = { .done = 0 };
    struct error err;
    struct pool *pool = pool_new(c->workers, c->queue, &err);

    sem_init(&jobs.permits, 0, 0);
    for (size_t i = 0; i < room; i++)
        assert_true(pool_submit(pool, job, &jobs));
    assert_false(pool_submit(pool, job, &jobs));

    for (size_t i = 0; i < room; i++)
        sem_post(&jobs.permits);
    pool_run_queued(pool);
    assert_int_equal(pool_load(pool).queued, 0);
    pool_close(pool);
    assert_int_equal(atomic_load(&jobs.done), room);
    assert_int_equal(pool_load(pool).running, 0);
    assert_false(pool_submit(pool, job, &jobs));
    pool_free(pool);
    sem_destroy(&jobs.permits);
}

int main(void)
{
    return RUN_ROWS(sizes, test_takes_what_fits_and_runs_it_all);
}
