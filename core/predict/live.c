#include "core/predict/live.h"

#include "core/kinds/kind.h"
#include "core/predict/sizes.h"

static bool is_wanted(const struct node_group *group, bool untagged_too)
{
    return group->kind->live_service != LIVE_NONE && group->before.exists &&
           !group->change.deferred &&
           (untagged_too || !group_is_untagged(group)) &&
           (group->prediction.resizes ||
            group->change.action == ACTION_DELETE ||
            group->change.action == ACTION_REPLACE);
}

void plan_ask_live(struct plan *plan, bool untagged_too)
{
    size_t count = 0;

    for (size_t i = 0; i < plan->groups.count; i++)
        count += is_wanted(plan_group(plan, i), untagged_too);
    plan->queries = arena_alloc(&plan->arena, count * sizeof *plan->queries);

    for (size_t i = 0; i < plan->groups.count; i++) {
        struct node_group *group = plan_group(plan, i);

        if (!is_wanted(group, untagged_too))
            continue;

        struct live_query *query = &plan->queries[plan->query_count++];
        *query = (struct live_query){
            .service = group->kind->live_service,
            .arn = group->arn,
            .cluster = group->before.place.cluster,
            .name = group->before.name,
            .cause = "the look-up was not made",
        };
        group->live = arena_zeroed(&plan->arena, sizeof *group->live);
        group->live->query = query;
    }
}

void plan_apply_live(struct plan *plan)
{
    for (size_t i = 0; plan->query_count > 0 && i < plan->groups.count; i++) {
        struct node_group *group = plan_group(plan, i);
        struct live_group *live = group->live;

        if (group_live(group) == NULL)
            continue;
        live->sizes = (struct sizes){ .min = size_of(live->query->min),
                                      .desired = size_of(live->query->desired),
                                      .max = size_of(live->query->max) };
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            struct size planned = group->after.sizes.of[slot];
            struct size *size = &live->sizes.of[slot];

            size->secret = group->before.sizes.of[slot].secret ||
                           (planned.secret && size_equal(planned, *size));
        }
        live->prediction = predict_from(group, &live->sizes);
    }
}
