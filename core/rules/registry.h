/* Every rule, by the file that defines it. */
#ifndef CORE_RULES_REGISTRY_H
#define CORE_RULES_REGISTRY_H

#include "core/rules/rule.h"

/* bounds.c */
extern const struct rule rule_min_above_max, rule_min_above_desired,
    rule_max_below_desired;

/* rejections.c */
extern const struct rule rule_max_unavailable_above_max, rule_name_collision,
    rule_autoscaling_invalid;

/* coverage.c */
extern const struct rule rule_plan_errored, rule_size_unknown, rule_no_groups,
    rule_partial_plan;

/* group_loss.c */
extern const struct rule rule_desired_reset, rule_replacement_shrinks,
    rule_max_removes_nodes, rule_scale_down, rule_capacity_gap;

/* cluster_loss.c */
extern const struct rule rule_teardown, rule_no_nodes_left, rule_capacity_drop,
    rule_floor_lost;

/* node_limits.c */
extern const struct rule rule_below_floor, rule_above_ceiling, rule_above_quota;

/* drift.c */
extern const struct rule rule_live_size_moved, rule_live_unavailable,
    rule_drift_reverted;

/* resend.c */
extern const struct rule rule_stale_plan, rule_resize_after_roll,
    rule_desired_resent;

/* no_effect.c */
extern const struct rule rule_bounds_ignored, rule_replacement_would_fail,
    rule_desired_ignored, rule_bounds_exclude_live;

#endif
