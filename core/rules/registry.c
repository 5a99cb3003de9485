#include "core/rules/registry.h"

#include "base/nearest.h"
#include "base/text.h"

/* One loss gives one finding, so a rule comes before those it stands for. */
const struct rule *const all_rules[] = {
    &rule_plan_errored,
    &rule_min_above_max,
    &rule_min_above_desired,
    &rule_max_below_desired,
    &rule_max_unavailable_above_max,
    &rule_name_collision,
    &rule_autoscaling_invalid,
    &rule_size_unknown,
    &rule_teardown,
    &rule_desired_reset,
    &rule_replacement_shrinks,
    &rule_max_removes_nodes,
    &rule_no_nodes_left,
    &rule_capacity_drop,
    &rule_below_floor,
    &rule_above_ceiling,
    &rule_no_groups,
    &rule_live_size_moved,
    &rule_live_unavailable,
    &rule_scale_down,
    &rule_capacity_gap,
    &rule_floor_lost,
    &rule_drift_reverted,
    &rule_bounds_ignored,
    &rule_replacement_would_fail,
    &rule_stale_plan,
    &rule_resize_after_roll,
    &rule_above_quota,
    &rule_desired_resent,
    &rule_desired_ignored,
    &rule_bounds_exclude_live,
    &rule_partial_plan,
};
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
