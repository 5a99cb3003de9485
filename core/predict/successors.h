/* What a group needs when it takes over from others. */
#ifndef CORE_PREDICT_SUCCESSORS_H
#define CORE_PREDICT_SUCCESSORS_H

#include "core/model/cluster.h"

/*
 * Its share of the capacity of the groups that give up their minimum, in its
 * own nodes. Absent if there are none, or if it takes nothing over.
 */
struct size handover_share(const struct node_group *group);

/* The same for a new group: by its minimum if they all have one, else evenly.
 */
struct size lineage_share(const struct lineage *lineage,
                          const struct node_group *heir);

#endif
