#include "handlers/service.h"

#include "handlers/format.h"
#include "handlers/routes.h"

/* How many finished run tasks are remembered, to recognise a repeat. */
#define REMEMBERED_TASKS 4096

static const struct route *const routes[] = {
    &route_check,     &route_run_task, &route_liveness,
    &route_readiness, &route_metrics,
};

static bool start_pool(struct pool **pool,
                       const struct service_options *options, struct error *err)
{
    *pool = pool_new(options->workers, options->queue, err);
    return *pool != NULL;
}

struct service *service_new(const struct service_options *options,
                            struct error *err)
{
    struct service *service = xcalloc(1, sizeof *service);

    service->options = *options;
    service->tally = tally_new();
    service->ledger =
        ledger_new(options->workers + options->queue + REMEMBERED_TASKS);
    if ((options->hmac_keys == NULL ||
         start_pool(&service->tasks, options, err)) &&
        (!options->live || start_pool(&service->look_ups, options, err)))
        return service;
    service_free(service);
    return NULL;
}

void service_free(struct service *service)
{
    if (service == NULL)
        return;
    pool_free(service->look_ups);
    pool_free(service->tasks);
    ledger_free(service->ledger);
    free(service->tally);
    free(service);
}

void service_mount(struct service *service, struct server_options *server)
{
    server->routes = routes;
    server->route_count = ARRAY_LEN(routes);
    server->context = service;
    server->write_error = format_write_error;
}

/* A look-up belongs to a request, and the server counts those. */
bool service_is_idle(struct service *service)
{
    return service->tasks == NULL || pool_is_idle(service->tasks);
}

void service_close(struct service *service)
{
    atomic_store(&service->work_cancelled, true);
    atomic_store(&service->callbacks_cancelled, true);
    if (service->look_ups != NULL)
        pool_close(service->look_ups);
    if (service->tasks != NULL)
        pool_close(service->tasks);
}
