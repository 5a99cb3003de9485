/* Which group holds each name, and which are refused theirs. */
#include "core/kinds/kind.h"
#include "core/predict/steps.h"

/* Interned, so that its bytes can be a table's key. */
struct identity {
    const struct kind *kind;
    const struct cluster *cluster;
    const char *name;
};

static struct identity identity_in(const struct cluster *cluster,
                                   const struct node_group *group,
                                   const struct group_state *state)
{
    return (struct identity){ group->kind,
                              cluster->place.cluster != NULL ? cluster : NULL,
                              state->name };
}

/*
 * A cluster also lists the pools that stand alone, and old states give
 * addresses without their module. Such copies lose their cluster here.
 */
static void register_names(const struct plan *plan, struct table *holders,
                           bool inline_ones)
{
    for (size_t i = 0; i < plan->groups.count; i++) {
        struct node_group *group = plan_group(plan, i);

        if ((group->type->layout->inline_block != NULL) != inline_ones ||
            group->before.name == NULL)
            continue;

        struct identity identity =
            identity_in(group->cluster, group, &group->before);
        struct table_entry *holder =
            table_put(holders, &identity, sizeof identity);
        if (holder->value == NULL)
            holder->value = group;
        else if (inline_ones || group->change.omitted)
            group->cluster = NULL;
    }
}

void names_register(const struct plan *plan, struct table *holders)
{
    register_names(plan, holders, false);
    register_names(plan, holders, true);
}

static void claim_name(struct plan *plan, const struct cluster *cluster,
                       struct node_group *group, struct table *holders)
{
    struct identity identity = identity_in(cluster, group, &group->after);

    if (group->after.place.cluster == NULL || identity.name == NULL)
        return;

    struct table_entry *entry = table_put(holders, &identity, sizeof identity);
    struct node_group *holder = entry->value;
    /* Old groups go before their cluster does, and new ones come after it. */
    bool is_freed =
        holder == NULL || (holder == group && !group->change.creates_first) ||
        (cluster->deleted && holder->change.action == ACTION_DELETE);

    if (is_freed)
        entry->value = group;
    else
        effects_reject(
            plan, group,
            (struct rejection){ FAULT_NAME_TAKEN, .holder = holder });
}

void names_claim(struct plan *plan, struct table *holders)
{
    for (size_t i = 0; i < plan->clusters.count; i++) {
        const struct cluster *cluster = plan->clusters.items[i];

        for (const struct member *each = cluster->members; each != NULL;
             each = each->next) {
            if (each->after && group_is_created(each->group) &&
                each->group->kind->has_unique_names &&
                !each->group->change.deferred)
                claim_name(plan, cluster, each->group, holders);
        }
    }
}
