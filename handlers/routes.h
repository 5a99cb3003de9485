/* Each route expects a `struct service` as its request's context. */
#ifndef HANDLERS_ROUTES_H
#define HANDLERS_ROUTES_H

#include "server/request.h"

extern const struct route route_check;
extern const struct route route_run_task;
extern const struct route route_liveness;
extern const struct route route_readiness;
extern const struct route route_metrics;

#endif
