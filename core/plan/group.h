/* A node group, whatever its cloud and whichever tool planned it. */
#ifndef CORE_PLAN_GROUP_H
#define CORE_PLAN_GROUP_H

#include <stddef.h>

#include "core/plan/live_query.h"
#include "core/plan/sizes.h"

struct cluster;
struct kind;
struct resource_type;

/*
 * Where a cluster is. Here and in a group's state, strings are interned, so
 * equal pointers mean equal text, and NULL is unknown.
 */
struct place {
    const char *cloud;
    const char *account;
    const char *region; /* On Azure, the resource group. */
    const char *cluster;
};

enum capacity_unit {
    UNIT_NODES,
    UNIT_WEIGHTS,
    UNIT_VCPUS,
    UNIT_MEMORY,
};

/* A group on one side of the apply. */
struct group_state {
    struct place place;
    const char *name;
    const char *scaling_group; /* Its own name, or that of the one behind it. */
    const char *instance_type; /* If it has exactly one. */
    struct sizes sizes;
    struct size max_unavailable;
    uint16_t zones; /* That each count is repeated in; 0 if not known. */
    uint8_t unit;
    uint8_t traits; /* Flags that only its kind understands. */
    bool exists : 1;
    bool plain : 1;      /* Nothing says that it serves Kubernetes. */
    bool autoscaled : 1; /* By the cloud's own switch. */
    bool autoscaler_tags : 1;
    bool secret_names : 1;
};

enum action {
    ACTION_NONE,
    ACTION_CREATE,
    ACTION_UPDATE,
    ACTION_REPLACE,
    ACTION_DELETE,
    ACTION_FORGET,
};

/* Why the provider or the cloud will refuse a change. */
enum fault {
    FAULT_MIN_ABOVE_MAX = 1 << 0,
    FAULT_MIN_ABOVE_DESIRED = 1 << 1,
    FAULT_MAX_BELOW_DESIRED = 1 << 2,
    FAULT_MAX_UNAVAILABLE = 1 << 3,
    FAULT_NAME_TAKEN = 1 << 4,
    FAULT_SETTINGS = 1 << 5,
};

struct refusal {
    const char *because;
    const char *fix;
};

struct prediction {
    struct sizes result;            /* As if nothing were refused. */
    const struct refusal *settings; /* With FAULT_SETTINGS. */
    uint8_t faults;
    bool undecided; /* It turns on a size that is not known yet. */
    bool resizes;   /* The update sends a size. */
    bool resends_desired;
};

enum outcome {
    OUTCOME_APPLIES,
    OUTCOME_REJECTED,
    OUTCOME_UNKNOWN,
};

/* How the configuration gives a size. */
enum origin {
    ORIGIN_UNSET,
    ORIGIN_OPAQUE,
    ORIGIN_LITERAL,
    ORIGIN_FOLLOWED, /* Through variables, which may hide arithmetic. */
};

struct configured {
    struct sizes sizes;
    uint8_t origin[SLOT_COUNT];
    bool alternative[SLOT_COUNT]; /* It is set under its second name. */
};

/* What the cloud said just now, and what the apply does from there. */
struct live_group {
    const struct live_query *query;
    struct sizes sizes;
    struct prediction prediction;
};

struct node_group {
    const struct kind *kind;
    const struct resource_type *type;
    const char *address;
    const char *previous_address; /* The same, unless it has moved. */
    const char *arn;
    const char *provider; /* Tells its provider's configurations apart. */

    struct group_state before, after;
    struct sizes stored; /* Before the refresh, if that found a change. */
    struct configured configured;
    struct prediction prediction;
    struct live_group *live;

    struct cluster *cluster;        /* That it is in, or is created in. */
    struct node_group *name_holder; /* With FAULT_NAME_TAKEN. */

    uint8_t action;
    bool creates_first : 1;
    bool keeps_old : 1; /* A replacement forgets it, and leaves it running. */
    bool imported : 1;
    bool deposed : 1;
    bool deferred : 1;
    bool omitted : 1;     /* The state holds it, and the plan leaves it out. */
    bool rolls : 1;       /* The update replaces every node. */
    bool unexplained : 1; /* A delete that the plan gives no reason for. */

    /* Left by one rule for the next. */
    bool refused : 1;
    bool loss_reported : 1;
    bool live_reported : 1;
};

const char *action_name(enum action action);
const char *outcome_name(enum outcome outcome);

static inline bool group_is_created(const struct node_group *group)
{
    return group->action == ACTION_CREATE || group->action == ACTION_REPLACE;
}

/* The side that names it. */
static inline const struct group_state *
group_identity(const struct node_group *group)
{
    return group->before.exists ? &group->before : &group->after;
}

/* Whether nothing on either side says that it serves Kubernetes. */
static inline bool group_is_plain(const struct node_group *group)
{
    return (group->before.plain || !group->before.exists) &&
           (group->after.plain || !group->after.exists);
}

static inline bool group_has_secret_names(const struct node_group *group)
{
    return group->before.secret_names || group->after.secret_names;
}

/* NULL unless the cloud has answered. */
static inline const struct live_group *
group_live(const struct node_group *group)
{
    return group->live != NULL && group->live->query->answered ? group->live
                                                               : NULL;
}

/* The latest that is known of its sizes, and of what the apply does to them. */
const struct sizes *group_current_sizes(const struct node_group *group);
const struct prediction *
group_current_prediction(const struct node_group *group);

enum outcome group_outcome(const struct node_group *group);

/* NULL if it will be gone, or its outcome is not to apply. */
const struct sizes *group_result(const struct node_group *group);

/* Nodes that it runs now, or failing that its minimum; and once applied. */
struct size group_nodes_before(const struct node_group *group);
struct size group_nodes_after(const struct node_group *group);

/* Whether the apply takes back a change that was made outside the code. */
bool group_reverts(const struct node_group *group, enum slot slot);
bool group_reverts_bounds(const struct node_group *group);

bool group_changes_bounds(const struct node_group *group);
bool group_holds_secret(const struct node_group *group);

#endif
