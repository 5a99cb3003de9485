#include "core/rules/rule.h"

#include "base/nearest.h"
#include "base/text.h"

/*
 * Each row names a `const struct rule rule_NAME`, and comes before the rules
 * that it stands for.
 */
/* clang-format off */
#define RULES(ROW) \
    ROW(plan_errored) \
    ROW(min_above_max) \
    ROW(min_above_desired) \
    ROW(max_below_desired) \
    ROW(max_unavailable_above_max) \
    ROW(name_collision) \
    ROW(autoscaling_invalid) \
    ROW(launch_template_conflict) \
    ROW(image_mismatch) \
    ROW(version_skew) \
    ROW(nodes_cannot_join) \
    ROW(rotation_name_missing) \
    ROW(auto_upgrade_required) \
    ROW(delete_refused) \
    ROW(schedule_invalid) \
    ROW(cni_after_nodes) \
    ROW(group_unread) \
    ROW(size_unknown) \
    ROW(teardown) \
    ROW(desired_reset) \
    ROW(replacement_shrinks) \
    ROW(max_removes_nodes) \
    ROW(no_nodes_left) \
    ROW(capacity_drop) \
    ROW(cluster_outage) \
    ROW(pool_drained) \
    ROW(below_floor) \
    ROW(above_ceiling) \
    ROW(no_groups) \
    ROW(live_size_moved) \
    ROW(live_unavailable) \
    ROW(scale_down) \
    ROW(capacity_gap) \
    ROW(floor_lost) \
    ROW(drift_reverted) \
    ROW(resize_by_script) \
    ROW(edit_ignored) \
    ROW(bounds_ignored) \
    ROW(replacement_would_fail) \
    ROW(stale_plan) \
    ROW(resize_after_roll) \
    ROW(nodes_roll) \
    ROW(above_quota) \
    ROW(nodes_upgrade) \
    ROW(desired_resent) \
    ROW(desired_ignored) \
    ROW(bounds_exclude_live) \
    ROW(live_neighbour_unread) \
    ROW(source_unread) \
    ROW(references_unread) \
    ROW(partial_plan)
/* clang-format on */

#define DECLARE(name) extern const struct rule rule_##name;
#define LIST(name) &rule_##name,

RULES(DECLARE)

const struct rule *const all_rules[] = { RULES(LIST) };
const size_t rule_count = ARRAY_LEN(all_rules);

_Static_assert(ARRAY_LEN(all_rules) <= MAX_RULES, "raise MAX_RULES");

size_t rule_index(const struct rule *rule)
{
    size_t index = 0;

    while (index + 1 < rule_count && all_rules[index] != rule)
        index++;
    return index;
}

const struct rule *rule_find(const char *id)
{
    for (size_t i = 0; i < rule_count; i++) {
        if (text_equal(all_rules[i]->id, id))
            return all_rules[i];
    }
    return NULL;
}

const char *rule_nearest(const char *id)
{
    struct nearest nearest = { .typed = id };

    for (size_t i = 0; i < rule_count; i++)
        nearest_offer(&nearest, all_rules[i]->id);
    return nearest.word;
}
