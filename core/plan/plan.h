/* All that is kept of a Terraform plan or a Pulumi preview. */
#ifndef CORE_PLAN_PLAN_H
#define CORE_PLAN_PLAN_H

#include "base/arena.h"
#include "base/error.h"
#include "base/list.h"
#include "base/table.h"
#include "core/plan/group.h"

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
    uint16_t zones;
    bool secret_name;
    bool deleted, created; /* The cluster's own resource; both if replaced. */

    /* Left by one rule for the next. */
    const struct node_group *retiring; /* It gives up its floor. */
    bool refused, torn_down, below_floor;
};

/* An entry that this plan adds to a `nodebounds_allow` resource, or had. */
struct acknowledgement {
    const char *rule;
    const char *address; /* A pattern. */
    const char *reason;
    bool is_new;
};

#define PLAN_MAX_PROBLEMS 5

struct plan {
    struct list groups;   /* In the plan's order, then the omitted ones. */
    size_t omitted_count; /* Of `groups`. */
    struct list clusters;
    struct list acknowledgements;

    bool keeps_arns; /* Set it before reading, for live look-ups. */
    bool is_pulumi;
    bool unrefreshed; /* Only a preview tells. */
    bool destroys;    /* It was made with -destroy. */
    bool errored;
    const char *problems[PLAN_MAX_PROBLEMS]; /* Why it errored. */
    size_t problem_count;
    bool has_timestamp;
    int64_t timestamp;

    struct live_query *queries;
    size_t query_count;

    struct arena arena;
    struct table strings;
    struct table addresses; /* To the group that is not a deposed leftover. */
};

/* Start from `{ 0 }`. */
void plan_free(struct plan *plan);

/* These two live as long as the plan, and pass NULL through. */
const char *plan_copy(struct plan *plan, const char *text);
const char *plan_intern(struct plan *plan, const char *text);
const char *plan_intern_part(struct plan *plan, const char *text, size_t len);

/* Keeps the start of the first few. */
void plan_add_problem(struct plan *plan, const char *message);

size_t plan_kept_bytes(const struct plan *plan);

static inline struct node_group *plan_group(const struct plan *plan,
                                            size_t index)
{
    return plan->groups.items[index];
}

/* The groups that the plan itself has an entry for. */
static inline size_t plan_listed_count(const struct plan *plan)
{
    return plan->groups.count - plan->omitted_count;
}

/* NULL if its name is unknown or sensitive. */
static inline const char *cluster_shown_name(const struct cluster *cluster)
{
    return cluster->secret_name ? NULL : cluster->place.cluster;
}

#endif
