#include "core/predict/resize.h"

#include "core/predict/sizes.h"
#include "core/predict/steps.h"
#include "core/predict/successors.h"

struct sizes resize_target(const struct node_group *group, struct size desired)
{
    const struct sizes *now = group_current_sizes(group);
    struct sizes target = group->after.sizes;

    target.desired = size_within(desired, &target);
    if (!size_is_known(target.min))
        target.min =
            size_above(now->min, target.desired) ? target.desired : now->min;
    if (!size_is_known(target.max))
        target.max =
            size_above(target.desired, now->max) ? target.desired : now->max;
    return target;
}

struct size own_wanted_size(const struct node_group *group)
{
    const struct coded_size *code = &group->code[SLOT_DESIRED];
    struct size desired = group_current_sizes(group)->desired;

    if (code->origin == ORIGIN_CERTAIN && size_above(code->value, desired) &&
        size_equal(size_within(code->value, &group->after.sizes), code->value))
        return code->value;
    return desired;
}

struct sizes growth_target(const struct node_group *group)
{
    struct size desired = own_wanted_size(group);
    struct size share = handover_share(group);

    return resize_target(group, size_above(share, desired) ? share : desired);
}

/* Leaves the rejections that were found before its sizes were looked at. */
static void forget_effects(struct node_group *group)
{
    struct effect **link = &group->effects;

    while (*link != NULL) {
        if ((*link)->type == EFFECT_REJECTED &&
            !((*link)->rejection.fault & group->prediction.faults))
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
}

static void predict_resized(struct plan *plan, struct node_group *group,
                            const struct sizes *sizes)
{
    forget_effects(group);
    if (!size_is_known(group->stored.min))
        group->stored = group->before.sizes;
    group->before.sizes = *sizes;
    group->after.sizes.desired = sizes->desired;
    group->prediction = predict_from(group, sizes);
    effects_list(plan, group);
}

static void review_cluster(struct cluster *cluster)
{
    cluster->handover = NULL;
    cluster->has_rejection = false;
    for (const struct member *each = cluster->members; each; each = each->next)
        cluster->has_rejection |=
            group_effect(each->group, EFFECT_REJECTED) != NULL;
}

void predict_after_resizes(struct plan *plan, const struct resize *resizes,
                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        predict_resized(plan, plan_group(plan, resizes[i].group->index),
                        &resizes[i].to);
    for (size_t i = 0; i < plan->clusters.count; i++)
        review_cluster(plan->clusters.items[i]);
    successors_find(plan);
    plan->has_timestamp = false; /* That plan is new, however old this is. */
}
