/* Edits that do not do what they seem to do. */
#include "core/predict/sizes.h"
#include "core/rules/inquiry.h"
#include "core/rules/wording.h"

static bool is_kept(const struct node_group *group)
{
    return (group->change.action == ACTION_NONE ||
            group->change.action == ACTION_UPDATE) &&
           !group->change.deferred;
}

static bool is_ignored(const struct node_group *group, enum slot slot)
{
    return size_differs(group->code[slot].value, group->after.sizes.of[slot]);
}

static const char *likely(const struct node_group *group, enum slot slot)
{
    return group->code[slot].origin == ORIGIN_LITERAL ? "" : "likely ";
}

static void check_bounds_ignored(struct inquiry *inquiry,
                                 const struct node_group *group)
{
    if (is_kept(group) &&
        (is_ignored(group, SLOT_MIN) || is_ignored(group, SLOT_MAX)))
        find_in_group(inquiry, group);
}

static void say_ignored(struct advice *advice, enum slot slot)
{
    const struct node_group *group = advice->group;

    if (is_ignored(group, slot))
        say(&advice->message, "%sThe code %ssets %s to %s, but it stays at %s.",
            advice->message.len > 0 ? " " : "", likely(group, slot),
            FIELD(advice, slot), SIZE(group->code[slot].value),
            SIZE(group->after.sizes.of[slot]));
}

static void describe_bounds_ignored(struct advice *advice)
{
    say_ignored(advice, SLOT_MIN);
    say_ignored(advice, SLOT_MAX);
    say(&advice->fix, "Editing a bound that is in ignore_changes does nothing. "
                      "Ignore only the desired size:");
    advise_ignoring_desired(advice);
}

const struct rule rule_bounds_ignored = {
    .id = "bounds-ignored",
    .severity = SEVERITY_WARNING,
    .summary = "A configured minimum or maximum is not what the plan applies",
    .manual =
        "The bound is in ignore_changes, so editing it does nothing. This is "
        "certain for a literal. It is only likely when followed through "
        "variables, module inputs and for_each, because a plan shows var.x * 3 "
        "as var.x: only a lone reference whose name says min or max is "
        "followed, and sizes that differ by one factor are left alone. Locals "
        "and dynamic blocks cannot be followed.",
    .check_group = check_bounds_ignored,
    .describe = describe_bounds_ignored,
};

static void check_would_fail(struct inquiry *inquiry,
                             const struct node_group *group)
{
    struct size desired = group->code[SLOT_DESIRED].value;
    struct sizes recreated = group->after.sizes;

    recreated.desired = desired;
    if (group_changes_bounds(group) && faults_of_sizes(&recreated) != 0 &&
        predict_creation(group, desired).faults != 0)
        find_in_group(inquiry, group);
}

static void describe_would_fail(struct advice *advice)
{
    const struct node_group *group = advice->group;

    say(&advice->message,
        "This apply works, but the code %ssets %s to %s, outside the new "
        "bounds of %s..%s. The next replacement could destroy the group and "
        "fail to create it.",
        likely(group, SLOT_DESIRED), FIELD(advice, SLOT_DESIRED),
        SIZE(group->code[SLOT_DESIRED].value), SIZE(group->after.sizes.min),
        SIZE(group->after.sizes.max));
    say(&advice->fix, "Keep the configured size within the bounds, even where "
                      "it is ignored.");
    advise_setting(advice, SLOT_DESIRED, group->prediction.result.desired);
}

const struct rule rule_replacement_would_fail = {
    .id = "replacement-would-fail",
    .severity = SEVERITY_WARNING,
    .summary = "New bounds leave the configured desired size outside them",
    .manual = "This apply works, because the configured size is not sent. A "
              "replacement does send it, and is rejected, maybe after the old "
              "group has gone. The size is found as for bounds-ignored.",
    .check_group = check_would_fail,
    .describe = describe_would_fail,
};

static void check_desired_ignored(struct inquiry *inquiry,
                                  const struct node_group *group)
{
    if (is_kept(group) && is_ignored(group, SLOT_DESIRED) &&
        !size_equal(group->stored.desired, group->code[SLOT_DESIRED].value))
        find_in_group(inquiry, group)->routine = !group->prediction.resizes;
}

static void describe_desired_ignored(struct advice *advice)
{
    const struct node_group *group = advice->group;

    say(&advice->message,
        "The code %ssets %s to %s, which is ignored: the group will have %s.",
        likely(group, SLOT_DESIRED), FIELD(advice, SLOT_DESIRED),
        SIZE(group->code[SLOT_DESIRED].value),
        NODES(advice, group->prediction.result.desired));
    say(&advice->fix, "That is as it should be under an autoscaler. To get "
                      "more nodes, raise the minimum.");
}

const struct rule rule_desired_ignored = {
    .id = "desired-ignored",
    .severity = SEVERITY_NOTE,
    .summary = "The configured desired size is not the one that is applied",
    .manual = "Drift does not explain it, so someone may have edited a size "
              "that is in ignore_changes. Ordinary autoscaling looks the same, "
              "so text and Markdown show it only when the group's sizes "
              "change, or under --verbose.",
    .check_group = check_desired_ignored,
    .describe = describe_desired_ignored,
};

/* A count that is per zone is rounded down, so the total may be higher. */
static bool min_passes_size(const struct node_group *group)
{
    const struct group_state *before = &group->before;
    struct size slack = size_of(before->zones > 0 ? before->zones - 1 : 0);

    return size_changes(before->sizes.min, group->after.sizes.min) &&
           size_above(group->after.sizes.min,
                      size_plus(group->after.sizes.desired, slack));
}

static bool max_passes_size(const struct node_group *group)
{
    return size_changes(group->before.sizes.max, group->after.sizes.max) &&
           size_above(group->after.sizes.desired, group->after.sizes.max);
}

static void check_exclude(struct inquiry *inquiry,
                          const struct node_group *group)
{
    if (group->change.action == ACTION_UPDATE &&
        group->kind->accepts_any_bounds &&
        size_equal(group->before.sizes.desired, group->after.sizes.desired) &&
        (min_passes_size(group) || max_passes_size(group)))
        find_in_group(inquiry, group);
}

static void describe_exclude(struct advice *advice)
{
    const struct node_group *group = advice->group;
    enum slot bound = min_passes_size(group) ? SLOT_MIN : SLOT_MAX;

    say(&advice->message, "The new %s of %s is %s the %s there are now. %s",
        slot_word(bound), SIZE(group->after.sizes.of[bound]),
        bound == SLOT_MIN ? "above" : "below",
        NODES(advice, group->before.sizes.desired),
        bound == SLOT_MIN ? group->kind->when_min_passes_size
                          : group->kind->when_max_passes_size);

    struct sizes target = group->prediction.result;
    target.desired = target.of[bound];
    if (size_equal(target.desired, group->prediction.result.desired)) {
        say(&advice->fix, "There is nothing to do, if that is meant.");
        return;
    }
    say(&advice->fix, "To be within the bounds at once, resize it after the "
                      "apply.");
    if (bound == SLOT_MAX)
        say(&advice->fix, " %s", group->kind->when_shrinking);
    if (!group_reverts_bounds(group))
        advise_command(advice, &target);
}

const struct rule rule_bounds_exclude_live = {
    .id = "bounds-exclude-live",
    .severity = SEVERITY_NOTE,
    .summary = "Auto Scaling, AKS, GKE: a bound moves past the live size",
    .manual = "Unlike EKS, these accept it. A raised minimum grows an Auto "
              "Scaling group or an AKS pool, but not a GKE pool. A lowered "
              "maximum removes nothing from an AKS or GKE pool.",
    .check_group = check_exclude,
    .describe = describe_exclude,
};
