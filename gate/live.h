/* Answers the core's questions about live sizes by asking AWS. */
#ifndef GATE_LIVE_H
#define GATE_LIVE_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/error.h"
#include "core/model/live_query.h"

struct live; /* Safe to use from several threads at once. */

/*
 * Reads the environment and calls no one. `role` and `ca_file` are copied, and
 * may be NULL. Release with live_free(), which accepts NULL.
 */
MUST_USE struct live *live_new(const char *role, const char *ca_file,
                               struct error *err);
void live_free(struct live *live);

/*
 * Gives every query an answer or a cause, under one deadline or until
 * *cancelled, which may be NULL.
 */
void live_look_up(struct live *live, struct live_query *queries, size_t count,
                  const atomic_bool *cancelled);

#endif
