/* A kind of node group: where its sizes are, and what an apply does to it. */
#ifndef CORE_KINDS_KIND_H
#define CORE_KINDS_KIND_H

#include "core/kinds/command.h"
#include "core/kinds/reading.h"

/* A create or an update, as a provider is handed it. */
struct change {
    const struct group_state *before; /* NULL for a create. */
    const struct group_state *after;
    const struct sizes *live; /* What an update finds in the cloud. */
};

struct resource_type {
    const char *terraform;
    const char *pulumi;        /* NULL if previews are not read. */
    const char *const *fields; /* All that its functions read, up to a NULL. */

    /* For a resource that holds groups. */
    void (*read)(struct reading *reading, struct field resource);
    const char *const *size_paths;
    const char *const *other_size_paths; /* Second names, if any. */
    const char *ignore_desired;          /* For ignore_changes. */
    const char *const *roll_paths; /* A change to one replaces every node. */
    /* The block that lists its groups, if they may also stand alone. */
    const char *inline_block;

    /* For a cluster. */
    void (*read_cluster)(struct reading *reading, struct field resource,
                         struct group_state *cluster);

    /* For a resource that gives an autoscaler's tag to the group it names. */
    const char *(*tagged_group)(struct field resource);
};

struct kind {
    const char *id;
    const char *service; /* Who acts, in a sentence. */
    const struct resource_type *types;
    size_t type_count;

    /* Optional: finishes a group once its cluster is known. */
    void (*settle)(struct node_group *group);
    void (*predict)(const struct change *change, struct prediction *prediction);

    /* Optional: how many nodes one unit of a setting in code stands for. */
    int (*zones_of_setting)(const struct node_group *group, enum slot slot);

    /* The command that gives an existing group these sizes. */
    void (*resize)(struct command *command, const struct group_state *group,
                   const struct sizes *sizes);

    /* Splits an instance type into its family and its size within it. */
    bool (*weigh)(const char *instance_type, struct buffer *family,
                  double *weight);

    /* Sentences. The first two are NULL where such a change is refused. */
    const char *when_min_passes_live;
    const char *when_max_passes_live;
    const char *when_shrinking;

    enum live_service live_service;
    const char *live_permission;
    bool has_unique_names;
    bool has_node_quota;
    bool computes_desired; /* An unset desired size is planned as unknown. */
};

extern const struct kind kind_eks, kind_asg, kind_aks, kind_gke;

extern const struct kind *const all_kinds[];
extern const size_t kind_count;

struct known_type {
    const struct kind *kind;
    const struct resource_type *type;
    size_t terraform_len;
};

/* NULL for a type that no kind reads. */
const struct known_type *kind_of_terraform_type(const char *name);
const struct known_type *kind_of_pulumi_type(const char *name, size_t len);

static inline const char *last_step(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot != NULL ? dot + 1 : path;
}

/* A size's own name, without the block that it is in. */
static inline const char *size_field(const struct resource_type *type,
                                     enum slot slot)
{
    return last_step(type->size_paths[slot]);
}

/* For predictions: the faults of sending all three sizes to a strict API. */
uint8_t faults_of_sizes(const struct sizes *sizes);

/* For `weigh`. */
bool weigh_ec2_type(const char *instance_type, struct buffer *family,
                    double *weight);

/* For `weigh`, where the number at `digits` counts the machine's cores. */
bool weigh_by_cores(const char *instance_type, const char *digits,
                    struct buffer *family, double *weight);

#endif
