/* What the cloud will make of a group's sizes. */
#ifndef CORE_PREDICT_SIZES_H
#define CORE_PREDICT_SIZES_H

#include "core/model/plan.h"

/* Settles the sizes of a linked group, and sets its `prediction`. */
void predict_group(struct node_group *group);

/* The same apply, if it finds the group at `live`. */
struct prediction predict_from(const struct node_group *group,
                               const struct sizes *live);

/* A create with the planned bounds and this desired size. */
struct prediction predict_creation(const struct node_group *group,
                                   struct size desired);

#endif
