/* How a kind turns one side of a resource into the states of its groups. */
#ifndef CORE_KINDS_READING_H
#define CORE_KINDS_READING_H

#include "core/plan/field.h"
#include "core/plan/plan.h"

/* Start from `{ .plan = plan }`, and release with reading_free(). */
struct reading {
    struct plan *plan;
    bool creates; /* This is the side that the apply makes from nothing. */

    struct group_state *states;
    size_t count, capacity;
    const char *bad_size; /* The first path that held no whole number. */
};

void reading_free(struct reading *reading);

/* Valid until the next one is added. */
struct group_state *reading_add(struct reading *reading, const char *cloud);

struct size reading_size(struct reading *reading, struct field resource,
                         const char *path);
struct sizes reading_sizes(struct reading *reading, struct field resource,
                           const char *const paths[static SLOT_COUNT]);

/* Interned, and NULL if unknown or empty. */
const char *reading_text(struct reading *reading, struct field resource,
                         const char *path);

/* The same, noting in `state` whether the name is sensitive. */
const char *reading_name(struct reading *reading, struct field resource,
                         const char *path, struct group_state *state);

/* The segment that follows `label`, in any case, in a path such as /a/1/b/2. */
const char *reading_segment(struct reading *reading, const char *id,
                            const char *label);

/* Fills in an AWS account and region from what the resource tells of them. */
void reading_aws_place(struct reading *reading, struct field resource,
                       const char *role_path, struct place *place);

/* Whether a tag key is one that the Cluster Autoscaler looks for. */
bool is_autoscaler_tag(const char *key);

#endif
