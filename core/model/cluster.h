/* A cluster: its groups, and its own resource if the plan has that too. */
#ifndef CORE_MODEL_CLUSTER_H
#define CORE_MODEL_CLUSTER_H

#include "core/model/group.h"

/* A cluster's own resource on one side of the apply. */
struct cluster_state {
    struct place place;
    uint16_t zones; /* That its pools run in unless they say; 0 if not known. */
    bool exists : 1;
    bool secret_name : 1;
};

struct cluster_resource {
    const struct kind *kind;
    const char *address;
    struct change change;
    struct cluster_state before, after;
};

/* A group that moves to another cluster is a member of each, on one side. */
struct member {
    struct node_group *group;
    struct member *next;
    bool before, after;
};

struct cluster {
    struct place place; /* A group whose cluster has no name is alone in it. */
    const char *provider;
    struct cluster *namesake;
    struct member *members, *last_member;
    const struct node_group *retiring; /* The largest to give up its floor. */
    uint32_t index;                    /* In the plan's list. */
    uint16_t zones;
    bool secret_name;
    bool deleted, created; /* Its own resource; both if replaced. */
    bool has_rejection;    /* Of one of its groups. */
};

/* NULL if its name is unknown or sensitive. */
static inline const char *cluster_shown_name(const struct cluster *cluster)
{
    return cluster->secret_name ? NULL : cluster->place.cluster;
}

#endif
