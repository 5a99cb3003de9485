/* Joins a plan's changes with its drift, state, configuration and clusters. */
#include "core/plan/clusters.h"
#include "core/plan/intake.h"
#include "core/plan/predict.h"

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

static void attach_drift(const struct intake *intake)
{
    for (size_t i = 0; i < intake->drifts.count; i++) {
        const struct drift *drift = intake->drifts.items[i];
        struct node_group *group = drift->address->value;

        if (group != NULL && group->before.exists)
            group->stored = drift->stored;
    }
}

/*
 * `plan -destroy` leaves no flag: its deletes have no reason, and are still
 * configured. Before Terraform 1.1 no delete had a reason.
 */
static void attach_configuration(struct intake *intake)
{
    struct plan *plan = intake->plan;

    for (size_t i = 0; i < plan->groups.count; i++) {
        struct node_group *group = plan_group(plan, i);

        if (configuration_follow(&intake->configuration, group) &&
            group->unexplained &&
            (intake->explains_deletes || !intake->plans_resources))
            plan->destroys = true;
    }
}

static void add_omitted_groups(struct intake *intake)
{
    struct plan *plan = intake->plan;

    for (size_t i = 0; i < intake->held_groups.count; i++) {
        struct node_group *group = intake->held_groups.items[i];

        if (table_get(&plan->addresses, group->address,
                      strlen(group->address)) == NULL)
            list_add(&plan->groups, group);
    }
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

        if ((group->type->inline_block != NULL) != inline_ones ||
            group->before.name == NULL)
            continue;

        struct identity identity =
            identity_in(group->cluster, group, &group->before);
        struct table_entry *holder =
            table_put(holders, &identity, sizeof identity);
        if (holder->value == NULL)
            holder->value = group;
        else if (inline_ones || group->omitted)
            group->cluster = NULL;
    }
}

static void drop_copies(struct plan *plan)
{
    size_t kept = 0;

    for (size_t i = 0; i < plan->groups.count; i++) {
        struct node_group *group = plan_group(plan, i);

        if (group->cluster == NULL)
            continue;
        plan->groups.items[kept++] = group;
        plan->omitted_count += group->omitted;
    }
    plan->groups.count = kept;
}

static void attach_cluster_changes(const struct intake *intake,
                                   struct cluster_index *index)
{
    for (size_t i = 0; i < intake->cluster_changes.count; i++) {
        const struct cluster_change *change = intake->cluster_changes.items[i];
        struct cluster *cluster = clusters_find(index, &change->place, NULL);

        if (cluster == NULL)
            continue;
        cluster->deleted |= change->deletes;
        cluster->created |= change->creates;
        if (change->zones > 0)
            cluster->zones = change->zones;
    }
}

static void attach_tags(const struct intake *intake, struct node_group *group)
{
    const char *name = group->before.scaling_group;

    if (name != NULL && intake->tagged_names.count > 0 &&
        table_get(&intake->tagged_names, name, strlen(name)) != NULL) {
        group->before.autoscaler_tags = true;
        group->before.plain = false;
    }
}

static void claim_name(const struct cluster *cluster, struct node_group *group,
                       struct table *holders)
{
    struct identity identity = identity_in(cluster, group, &group->after);

    if (group->after.place.cluster == NULL || identity.name == NULL)
        return;

    struct table_entry *entry = table_put(holders, &identity, sizeof identity);
    struct node_group *holder = entry->value;
    /* Old groups go before their cluster does, and new ones come after it. */
    bool is_freed = holder == NULL ||
                    (holder == group && !group->creates_first) ||
                    (cluster->deleted && holder->action == ACTION_DELETE);

    if (is_freed) {
        entry->value = group;
        return;
    }
    group->name_holder = holder;
    group->prediction.faults |= FAULT_NAME_TAKEN;
}

static void claim_names(const struct plan *plan, struct table *holders)
{
    for (size_t i = 0; i < plan->clusters.count; i++) {
        const struct cluster *cluster = plan->clusters.items[i];

        for (const struct member *each = cluster->members; each != NULL;
             each = each->next) {
            if (each->after && group_is_created(each->group) &&
                each->group->kind->has_unique_names && !each->group->deferred)
                claim_name(cluster, each->group, holders);
        }
    }
}

void link_plan(struct intake *intake)
{
    struct plan *plan = intake->plan;
    struct cluster_index index = { .plan = plan };
    struct table holders = { 0 };

    attach_drift(intake);
    attach_configuration(intake);
    add_omitted_groups(intake);
    clusters_assign(&index, &plan->groups);
    register_names(plan, &holders, false);
    register_names(plan, &holders, true);
    drop_copies(plan);
    for (size_t i = 0; i < plan->groups.count; i++)
        clusters_enrol(&index, plan_group(plan, i));
    attach_cluster_changes(intake, &index);
    for (size_t i = 0; i < plan->groups.count; i++) {
        attach_tags(intake, plan_group(plan, i));
        predict_group(plan_group(plan, i));
    }
    claim_names(plan, &holders);
    table_free(&holders);
    cluster_index_free(&index);
}
