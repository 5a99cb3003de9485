/* Has each kind judge what its groups and clusters send beside sizes. */
#include "core/kinds/kind.h"
#include "core/predict/steps.h"

static void review_group(struct plan *plan, const struct cluster *cluster,
                         struct node_group *group)
{
    struct setup *setup = group->setup;
    struct objections found = { 0 };

    /* A name that is known says more than a reference does. */
    if (group->after.place.cluster != NULL &&
        setup->cluster != cluster->after) {
        setup->cluster = cluster->after;
        setup->follows_cluster = false;
        setup->awaited_by = NULL;
    }
    if (setup->awaited_by != NULL && setup->awaited_by->group == NULL &&
        group_is_created(group) &&
        size_above(group->after.sizes.desired, size_of(0)) &&
        change_creates(&setup->cluster->change) &&
        setup->cluster->after.lacks_plugin)
        setup->awaited_by->group = group;

    group->kind->object(group, &found);
    for (size_t i = 0; i < found.count; i++) {
        struct objection *kept = arena_alloc(&plan->arena, sizeof *kept);

        *kept = found.items[i];
        effects_reject(
            plan, group,
            (struct rejection){ found.faults[i], .objection = kept });
    }
}

void objections_raise(struct plan *plan)
{
    for (size_t i = 0; i < plan->clusters.count; i++) {
        struct cluster *cluster = plan->clusters.items[i];
        const struct cluster_resource *own = cluster->after;

        cluster->skips_version = own != NULL && !own->change.deferred &&
                                 own->kind->refuses_update != NULL &&
                                 own->kind->refuses_update(own);
        for (const struct member *each = cluster->members; each != NULL;
             each = each->next) {
            if (each->after && each->group->setup != NULL &&
                each->group->after.exists)
                review_group(plan, cluster, each->group);
        }
    }
}
