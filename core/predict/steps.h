/* The steps of predict_plan(), by the file that has each. */
#ifndef CORE_PREDICT_STEPS_H
#define CORE_PREDICT_STEPS_H

#include "core/model/plan.h"

/* names.c: a table from each name in use to the group that holds it. */

/* Also takes the cluster from a group that only repeats another. */
void names_register(const struct plan *plan, struct table *holders);

/* Rejects each group that is created under a name that is taken. */
void names_claim(struct plan *plan, struct table *holders);

/* attachments.c: gives groups and clusters what their attachments say. */
void attachments_join(struct plan *plan);

/* effects.c */

/* Before effects_list(), which puts the rest around it. */
void effects_reject(struct plan *plan, struct node_group *group,
                    struct rejection rejection);
void effects_list(struct plan *plan, struct node_group *group);

#endif
