/* Capacity before, during and after the apply, from the effects. */
#ifndef CORE_MODEL_COURSE_H
#define CORE_MODEL_COURSE_H

#include "core/model/cluster.h"

struct course {
    struct capacity before, lowest, after;
    bool is_away; /* Something is destroyed before any successor exists. */
    bool dips;    /* A group gets smaller machines, and more of them later. */
    bool is_guessed; /* A size was not known, and a bound stands for it. */

    /* Of a cluster: the nodes that it loses, and those that are destroyed. */
    struct size nodes_lost, nodes_away;
    struct size nodes_shed; /* Those that it loses from groups that stay. */
};

/* What a group has once its nodes are replaced, before any later growth. */
struct capacity course_left(const struct course *course);

/* Sizes that are not known stay so. */
struct course group_course(const struct node_group *group);

/*
 * Unknown is not zero: a group of unknown size has at least its minimum or one
 * node, and will have at most its maximum.
 */
struct course member_course(const struct member *member);

/* Lets a caller change each member's course before it is added. */
typedef void course_filter(const void *context, const struct member *member,
                           struct course *course);

/*
 * Nothing orders a delete after a create at another address, so at the lowest
 * point all that is destroyed has gone and nothing new has come. Resizes in
 * place make up for each other. `filter` may be NULL.
 */
struct course cluster_course(const struct cluster *cluster,
                             course_filter *filter, const void *context);

/* Such a group counts with its live size, if that has been asked. */
bool group_is_left_alone(const struct node_group *group);

#endif
