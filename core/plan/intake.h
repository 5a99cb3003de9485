/*
 * What the parts of the reader gather. A plan's keys may come in any order, so
 * the pieces are only put together at the end, by link_plan().
 */
#ifndef CORE_PLAN_INTAKE_H
#define CORE_PLAN_INTAKE_H

#include "core/json/shape.h"
#include "core/kinds/kind.h"
#include "core/plan/configuration.h"

/* The sizes that the state held before the refresh. */
struct drift {
    const struct table_entry *address;
    struct sizes stored;
};

/* One side of a change to a cluster's own resource. */
struct cluster_change {
    struct place place;
    uint16_t zones;
    bool deletes, creates;
};

struct intake {
    struct plan *plan;
    struct reading before, after;
    struct buffer text;

    struct arena arena; /* For what the lists below point to. */
    struct list drifts;
    struct list cluster_changes;
    struct list held_groups; /* From the state; the plan may list them too. */
    struct table tagged_names;
    struct configuration configuration;

    bool plans_resources; /* Something is left once it is applied. */
    bool explains_deletes;
    bool has_steps, has_error_diagnostic, has_refresh_step;
};

/* One resource's entry, in either tool's terms. */
struct entry {
    const struct known_type *known;
    struct field before, after; /* Without a value if there is no such side. */
    struct node_group pattern;  /* What each of its groups starts from. */
};

void intake_init(struct intake *intake, struct plan *plan);
void intake_free(struct intake *intake);
size_t intake_kept_bytes(const struct intake *intake);
MUST_USE bool intake_check_limits(const struct intake *intake,
                                  struct error *err);

/* Refuses a pick that has gaps or a repeated key. `what` names it. */
MUST_USE bool intake_check_pick(const struct pick *pick, const char *what,
                                struct error *err);

/* Lets `shape` keep what any kind reads from a resource's attributes. */
void intake_add_fields(struct arena *arena, struct shape *shape,
                       bool for_pulumi);

/* Replaces the reading's states with those of one side of a resource. */
MUST_USE bool intake_read_side(struct reading *reading,
                               const struct entry *entry, struct field side,
                               struct error *err);

/* Adds the entry's groups to the plan, and notes what else it tells. */
MUST_USE bool intake_add_entry(struct intake *intake, const struct entry *entry,
                               struct error *err);

/* These two take only the entry's `before`. */
MUST_USE bool intake_add_drift(struct intake *intake, const struct entry *entry,
                               struct error *err);
MUST_USE bool intake_add_held(struct intake *intake, const struct entry *entry,
                              struct error *err);

/* Whether an update from `before` to `after` replaces every node. */
bool update_rolls_nodes(const struct resource_type *type, struct field before,
                        struct field after);

/* terraform.c */
void terraform_add_shapes(struct arena *arena, struct shape *root);
bool terraform_is_plan(const struct value *root);
MUST_USE bool terraform_finish(struct intake *intake, const struct value *root,
                               struct error *err);

/* configuration_reader.c */
void configuration_add_shapes(struct arena *arena, struct shape *root);

/* acknowledgements.c */
void acknowledgements_add_fields(struct arena *arena, struct shape *attributes);
MUST_USE bool acknowledgements_read(struct plan *plan, const struct pick *pick,
                                    const struct entry *entry,
                                    struct error *err);

/* pulumi.c */
void pulumi_add_shapes(struct arena *arena, struct shape *root);
bool pulumi_is_preview(const struct intake *intake);
MUST_USE bool pulumi_finish(struct intake *intake, const struct value *root,
                            struct error *err);

/* link.c */
void link_plan(struct intake *intake);

#endif
