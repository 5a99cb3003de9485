/* Lists what the apply does to a group, in order. */
#include "core/predict/steps.h"

static struct effect *add_effect(struct plan *plan, struct node_group *group,
                                 enum effect_type type)
{
    struct effect **tail = &group->effects;

    while (*tail != NULL)
        tail = &(*tail)->next;
    *tail = arena_zeroed(&plan->arena, sizeof **tail);
    (*tail)->type = type;
    return *tail;
}

void effects_reject(struct plan *plan, struct node_group *group,
                    struct rejection rejection)
{
    add_effect(plan, group, EFFECT_REJECTED)->rejection = rejection;
    group->cluster->has_rejection = true;
}

/* The effects of a group, as they are being listed. */
struct course {
    struct plan *plan;
    struct node_group *group;
    struct capacity now;
};

static struct effect *step(struct course *course, enum effect_type type,
                           struct capacity after)
{
    struct effect *effect = add_effect(course->plan, course->group, type);

    effect->before = course->now;
    effect->after = course->now = after;
    return effect;
}

static void list_steps(struct course *course, bool is_rejected)
{
    const struct node_group *group = course->group;
    const struct change *change = &group->change;
    struct capacity none = { .nodes = size_of(0) };
    struct capacity planned = { group_nodes_after(group),
                                group->after.instance_type };

    if (group->rolled_by != NULL)
        step(course, EFFECT_ROLLED,
             (struct capacity){ course->now.nodes, planned.instance_type });
    if (change->action == ACTION_DELETE ||
        (change->action == ACTION_REPLACE && is_rejected &&
         !change->creates_first))
        step(course, EFFECT_DESTROYED, none);
    else if (is_rejected)
        return;
    else if (change_deletes(change))
        step(course, EFFECT_DESTROYED, planned)->succession =
            change->creates_first ? SUCCESSOR_FIRST : SUCCESSOR_LATER;
    else if (change_creates(change))
        step(course, EFFECT_CREATED, planned);
    else if (group->prediction.resizes)
        step(course, EFFECT_RESIZED, planned);
}

void effects_list(struct plan *plan, struct node_group *group)
{
    const struct prediction *prediction = &group->prediction;
    struct course course = {
        plan, group, { group_nodes_before(group), group->before.instance_type }
    };

    for (unsigned fault = 1; fault <= prediction->faults; fault <<= 1) {
        if (prediction->faults & fault)
            effects_reject(
                plan, group,
                (struct rejection){ (enum fault)fault,
                                    .refusal = prediction->settings });
    }

    /* A rejection ends the group's part of the apply, so it goes last. */
    struct effect *rejections = group->effects;
    group->effects = NULL;
    list_steps(&course, rejections != NULL);
    if (rejections == NULL && prediction->undecided)
        step(&course, EFFECT_UNKNOWN, course.now);
    for (; rejections != NULL; rejections = rejections->next)
        step(&course, EFFECT_REJECTED, course.now)->rejection =
            rejections->rejection;
}
