/* What the routes share: the `context` of the server that serves them. */
#ifndef HANDLERS_SERVICE_H
#define HANDLERS_SERVICE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "clients/tfc/hosts.h"
#include "gate/gate.h"
#include "handlers/ledger.h"
#include "handlers/tally.h"
#include "server/secrets.h"
#include "server/server.h"
#include "server/watch.h"

/* Everything pointed to must outlive the service. */
struct service_options {
    struct gate *gate;
    bool live;

    struct secrets *tokens; /* NULL if there are none. */
    bool open;              /* Then, whether /v1/check takes anyone. */

    struct secrets *hmac_keys; /* NULL turns the run task off. */
    const struct tfc_hosts *tfc_hosts;
    const char *ca_file;
    int64_t task_ms;    /* From accepting a notice to having its plan. */
    int64_t silence_ms; /* Of the platform, in one call. */

    size_t workers, queue; /* For run tasks, and as many for look-ups. */

    const struct watch *watches;
    size_t watch_count;
};

struct service {
    struct service_options options;

    /* Apart, so that an outage of the platform does not stop /v1/check. */
    struct pool *tasks, *look_ups; /* NULL if not needed. */
    struct ledger *ledger;
    struct tally *tally;
    atomic_size_t notice_bytes; /* Of large notices that are being read. */

    /* The last two steps of a shutdown that runs out of time. */
    atomic_bool work_cancelled;      /* Unfinished checks fail. */
    atomic_bool callbacks_cancelled; /* Unsent verdicts are given up. */
};

/* Free it, or NULL, after its server has stopped. */
MUST_USE struct service *service_new(const struct service_options *options,
                                     struct error *err);
void service_free(struct service *service);

/* Fills in the routes, their context and the wording of refusals. */
void service_mount(struct service *service, struct server_options *server);

bool service_is_idle(struct service *service);

/* Cancels what is left, and returns once the workers have ended. */
void service_close(struct service *service);

#endif
