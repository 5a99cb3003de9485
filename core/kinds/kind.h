/* A kind of node group: where its sizes are, and what an apply does to it. */
#ifndef CORE_KINDS_KIND_H
#define CORE_KINDS_KIND_H

#include "core/kinds/command.h"
#include "core/kinds/reading.h"

/* A create or an update, as a provider is handed it. */
struct request {
    const struct group_state *before; /* NULL for a create. */
    const struct group_state *after;
    const struct sizes *live; /* What an update finds in the cloud. */
};

/* How a resource's code describes a group. Paths are as Terraform has them. */
struct layout {
    const char *const *size_paths;
    const char *const *other_size_paths; /* Second names, if any. */
    const char *ignore_desired;          /* For ignore_changes. */
    const char *name, *name_prefix;      /* The second is optional. */
    const char *const *roll_paths; /* A change to one replaces every node. */
    /* The block that lists its groups, if they may also stand alone. */
    const char *inline_block;
};

/* What `read` fills in a struct reading. */
enum role {
    ROLE_GROUP,      /* One of `states`. */
    ROLE_CLUSTER,    /* `cluster`, and `states` for the pools inside it. */
    ROLE_ATTACHMENT, /* `attachment`. */
};

struct resource_type {
    const char *terraform;
    const char *pulumi; /* NULL if previews are not read. */
    enum role role;
    const char *const *fields; /* All that `read` reads, up to a NULL. */
    void (*read)(struct reading *reading, struct field resource);

    const struct layout *layout;     /* If it yields groups. */
    enum attachment_type attachment; /* With ROLE_ATTACHMENT. */
};

struct kind {
    const char *id;
    const char *service; /* Who acts, in a sentence. */
    const struct resource_type *types;
    size_t type_count;

    /* Optional: finishes a group once its cluster is known. */
    void (*settle)(struct node_group *group);
    void (*predict)(const struct request *request,
                    struct prediction *prediction);

    /* Optional: how many nodes one unit of a setting in code stands for. */
    int (*zones_of_setting)(const struct node_group *group, enum slot slot);

    /* The command that gives an existing group these sizes. */
    void (*resize)(struct command *command, const struct group_state *group,
                   const struct sizes *sizes);

    /* Splits an instance type into its family and its size within it. */
    bool (*weigh)(const char *instance_type, struct buffer *family,
                  double *weight);

    /* Sentences. The first two go with `accepts_any_bounds`. */
    const char *when_min_passes_size;
    const char *when_max_passes_size;
    const char *when_shrinking;
    const char *when_resized; /* The state to wait for. */

    enum live_service live_service;
    const char *live_permission;
    bool accepts_any_bounds; /* Also those that pass the size it has. */
    bool has_unique_names;
    bool has_node_quota;
    bool computes_desired; /* An unset desired size is planned as unknown. */
};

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
    return last_step(type->layout->size_paths[slot]);
}

/* For predictions: the faults of sending all three sizes to a strict API. */
uint16_t faults_of_sizes(const struct sizes *sizes);

/* For `weigh`. */
bool weigh_ec2_type(const char *instance_type, struct buffer *family,
                    double *weight);

/* For `weigh`, where the number at `digits` counts the machine's cores. */
bool weigh_by_cores(const char *instance_type, const char *digits,
                    struct buffer *family, double *weight);

#endif
