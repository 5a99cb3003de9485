/* Node counts, weighed by instance size where that can be done with trust. */
#ifndef CORE_RULES_CAPACITY_H
#define CORE_RULES_CAPACITY_H

#include "core/rules/inquiry.h"

/* How many of `from`'s nodes one of `to`'s is worth: 1 unless of one family. */
double capacity_ratio(const struct kind *kind, const struct group_state *from,
                      const struct group_state *to);

/* Whether the group's sizes count the same thing on both sides. */
bool capacity_is_comparable(const struct node_group *group);

/*
 * What the apply takes from a group that starts at `nodes` and ends at `left`,
 * in the nodes that it has now. 0 if it gains, or if that is not known.
 */
double capacity_lost(const struct node_group *group, struct size nodes,
                     struct size left);

/* The same, from the sizes that the plan read. */
double capacity_lost_as_planned(const struct node_group *group);

/* Whether `lost` is the policy's share of `had`, or more. */
bool capacity_loss_is_large(const struct inquiry *inquiry, double lost,
                            double had);

#endif
