#include "core/predict/predict.h"

#include "core/predict/clusters.h"
#include "core/predict/sizes.h"
#include "core/predict/steps.h"

static void drop_copies(struct plan *plan)
{
    size_t kept = 0;

    for (size_t i = 0; i < plan->groups.count; i++) {
        struct node_group *group = plan_group(plan, i);

        if (group->cluster == NULL)
            continue;
        group->index = (uint32_t)kept;
        plan->groups.items[kept++] = group;
        plan->omitted_count += group->change.omitted;
    }
    plan->groups.count = kept;
}

static void join_side(struct cluster_index *index,
                      const struct cluster_state *side, bool deletes,
                      bool creates)
{
    struct cluster *cluster = side->place.cluster != NULL
                                  ? clusters_find(index, &side->place, NULL)
                                  : NULL;

    if (cluster == NULL)
        return;
    cluster->deleted |= deletes;
    cluster->created |= creates;
    if (side->zones > 0)
        cluster->zones = side->zones;
}

static void join_cluster_resources(struct cluster_index *index)
{
    const struct list *resources = &index->plan->cluster_resources;

    for (size_t i = 0; i < resources->count; i++) {
        const struct cluster_resource *resource = resources->items[i];
        const struct change *change = &resource->change;
        bool replaces = change->action == ACTION_REPLACE;

        /* The old side of a replacement counts as created: it comes back. */
        join_side(index, &resource->before,
                  replaces || change->action == ACTION_DELETE, replaces);
        join_side(index, &resource->after, false, change_creates(change));
    }
}

/* In a blue/green switch, the old group's size is the one that is needed. */
static void find_retiring(struct cluster *cluster)
{
    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        const struct node_group *group = each->group;

        if (each->before && group->before.sizes.min.nodes > 0 &&
            size_equal(group->prediction.result.min, size_of(0)) &&
            (cluster->retiring == NULL ||
             size_above(group->before.sizes.desired,
                        cluster->retiring->before.sizes.desired)))
            cluster->retiring = group;
    }
}

void predict_plan(struct plan *plan)
{
    struct cluster_index index = { .plan = plan };
    struct table holders = { 0 };

    clusters_assign(&index, &plan->groups);
    names_register(plan, &holders);
    drop_copies(plan);
    for (size_t i = 0; i < plan->groups.count; i++)
        clusters_enrol(&index, plan_group(plan, i));
    join_cluster_resources(&index);
    attachments_join(plan);

    for (size_t i = 0; i < plan->groups.count; i++)
        predict_group(plan_group(plan, i));
    names_claim(plan, &holders);
    for (size_t i = 0; i < plan->groups.count; i++)
        effects_list(plan, plan_group(plan, i));
    for (size_t i = 0; i < plan->clusters.count; i++)
        find_retiring(plan->clusters.items[i]);
    table_free(&holders);
    cluster_index_free(&index);
}
