/* Which groups' live sizes are wanted, and what follows from the answers. */
#ifndef CORE_PLAN_LIVE_H
#define CORE_PLAN_LIVE_H

#include "core/plan/plan.h"

/*
 * Fills the plan's `queries` with the existing groups that the apply resizes,
 * replaces or deletes. `plain_too` adds those without Kubernetes tags.
 */
void plan_ask_live(struct plan *plan, bool plain_too);

/* Predicts again for each group whose query has been answered. */
void plan_apply_live(struct plan *plan);

#endif
