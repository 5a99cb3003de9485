/* What could not be checked, so that it does not pass in silence. */
#include "core/rules/inquiry.h"
#include "core/rules/wording.h"

static void check_errored(struct inquiry *inquiry)
{
    if (inquiry->plan->errored)
        find_in_plan(inquiry);
}

static void describe_errored(struct advice *advice)
{
    const struct plan *plan = advice->plan;

    say(&advice->message,
        "The %s failed partway, so it may leave out any of its changes.",
        plan_word(advice));
    for (size_t i = 0; i < plan->problem_count; i++)
        say(&advice->message, " %s \"%s\"",
            i == 0 ? "It says:" : "And:", plan->problems[i]);
    say(&advice->fix, "Fix the errors in the %s's own output, then %s.",
        plan_word(advice), plan_again(advice));
}

const struct rule rule_plan_errored = {
    .id = "plan-errored",
    .severity = SEVERITY_ERROR,
    .summary = "The plan or preview itself failed",
    .manual = "Terraform still writes a plan when planning fails, and leaves "
              "out the resources that it did not reach. The finding quotes the "
              "plan's failed conditions, or a Pulumi preview's errors.",
    .is_fixed = true,
    .check_plan = check_errored,
    .describe = describe_errored,
};

static void check_unknown(struct inquiry *inquiry,
                          const struct node_group *group)
{
    if (group_outcome(group) == OUTCOME_UNKNOWN)
        find_in_group(inquiry, group);
}

static void describe_unknown(struct advice *advice)
{
    const struct node_group *group = advice->group;
    int count = 0;

    if (group->change.deferred) {
        say(&advice->message, "Not checked: the change is deferred to a later "
                              "plan.");
        say(&advice->fix, "Check that plan too.");
        return;
    }
    say(&advice->message, "Not checked: the %s does not give ",
        plan_word(advice));
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!size_is_known(group->prediction.result.of[slot]))
            say(&advice->message, "%s%s", count++ > 0 ? " or " : "",
                FIELD(advice, (enum slot)slot));
    }
    if (count == 0)
        say(&advice->message, size_is_known(group_current_sizes(group)->desired)
                                  ? "all of its settings"
                                  : "the size that the group has now");
    say(&advice->message, ", so the apply may still fail or remove nodes.");
    say(&advice->fix,
        "Use values that are known before the apply, or first apply what they "
        "come from and %s.",
        plan_again(advice));
}

const struct rule rule_size_unknown = {
    .id = "size-unknown",
    .severity = SEVERITY_WARNING,
    .summary = "A size that a check needs is known only after apply",
    .manual = "The sizes that are known are still compared, and the group "
              "counts as unchecked in the report's first line. A deferred "
              "change and a Pulumi secret count too. Raise this rule to an "
              "error to let nothing through unchecked.",
    .check_group = check_unknown,
    .describe = describe_unknown,
};

static void check_no_groups(struct inquiry *inquiry)
{
    const struct plan *plan = inquiry->plan;

    if (!inquiry_setting(inquiry, SETTING_REQUIRE_GROUPS) || plan->errored)
        return;
    for (size_t i = 0; i < plan_listed_count(plan); i++) {
        if (inquiry_covers(inquiry, plan_group(plan, i)))
            return;
    }
    find_in_plan(inquiry);
}

static void describe_no_groups(struct advice *advice)
{
    say(&advice->message,
        "The %s has no node groups, and the policy requires "
        "some.",
        plan_word(advice));
    say(&advice->fix,
        "Check that it is the right one, and made %s. If this workspace has no "
        "groups, set require_groups to false for it.",
        advice->plan->tool->in_full);
}

const struct rule rule_no_groups = {
    .id = "no-groups",
    .severity = SEVERITY_ERROR,
    .summary = "The plan has no node groups, and the policy requires some",
    .manual = "Only with require_groups. It catches a pipeline that checks the "
              "wrong plan.",
    .check_plan = check_no_groups,
    .describe = describe_no_groups,
};

static void check_partial(struct inquiry *inquiry)
{
    const struct plan *plan = inquiry->plan;

    for (size_t i = plan_listed_count(plan); i < plan->groups.count; i++) {
        if (!plan->errored && inquiry_covers(inquiry, plan_group(plan, i))) {
            find_in_plan(inquiry);
            return;
        }
    }
}

static void describe_partial(struct advice *advice)
{
    const struct plan *plan = advice->plan;
    int count = 0;

    say(&advice->message, "The plan leaves out ");
    for (size_t i = plan_listed_count(plan); i < plan->groups.count; i++) {
        const struct node_group *group = plan_group(plan, i);

        if (settings_cover(advice->settings, group) &&
            count++ < MAX_NAMED_GROUPS)
            say(&advice->message, "%s%s", count > 1 ? ", " : "",
                group->address);
    }
    if (count > MAX_NAMED_GROUPS)
        say(&advice->message, " and %d more", count - MAX_NAMED_GROUPS);
    say(&advice->message, ", so edits there were not checked.");
    say(&advice->fix, "Check a full plan too, without -target or "
                      "-refresh-only.");
}

const struct rule rule_partial_plan = {
    .id = "partial-plan",
    .severity = SEVERITY_NOTE,
    .summary = "The plan leaves out node groups that the state holds",
    .manual = "As with -target or -refresh-only. Those groups still count "
              "towards their cluster's nodes.",
    .check_plan = check_partial,
    .describe = describe_partial,
};
