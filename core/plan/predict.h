/* What the apply will do to a group. */
#ifndef CORE_PLAN_PREDICT_H
#define CORE_PLAN_PREDICT_H

#include "core/plan/plan.h"

/* Settles the sizes of a linked group, and sets its `prediction`. */
void predict_group(struct node_group *group);

/* The same apply, if it finds the group at `live`. */
struct prediction predict_from(const struct node_group *group,
                               const struct sizes *live);

/* A create with the planned bounds and this desired size. */
struct prediction predict_creation(const struct node_group *group,
                                   struct size desired);

#endif
