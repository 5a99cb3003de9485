#include "tests/unit/kit/cases.h"

static void script_sets_7(struct plan *plan)
{
    static const struct resize_script script = {
        "terraform_data.resize", .desired = { .nodes = 7, .state = SIZE_KNOWN }
    };
    static struct group_source source = { .script = &script };

    plan_group(plan, 0)->source = &source;
}

static void lose_source(struct plan *plan)
{
    plan->source.state = SOURCE_UNREADABLE;
    plan->source.problem = "it is encrypted";
}

static void lose_a_size(struct plan *plan)
{
    static struct group_source source = { .unread_because = "of a file" };

    plan_group(plan, 0)->source = &source;
}

static struct rule_case cases[] = {
    { FIRES("resize-by-script", "the group has grown past the script's size"),
      { .groups = { { KEEP("web", "3/15/20") } }, .adjust = script_sets_7 },
      .says = { "terraform_data.resize", "to 7 nodes", "15 nodes or more" } },
    { MISSES("resize-by-script", "it grows the group"),
      { .groups = { { KEEP("web", "3/6/20") } }, .adjust = script_sets_7 } },
    { FIRES("source-unread", "the source could not be had"),
      { .groups = { { KEEP("web", "3/6/9") } }, .adjust = lose_source },
      .says = { "it is encrypted" } },
    { FIRES("source-unread", "a size could not be followed"),
      { .groups = { { KEEP("web", "3/6/9") } }, .adjust = lose_a_size },
      .findings = "source-unread web",
      .says = { "of a file" } },
    { MISSES("source-unread", "no source was given"),
      { .groups = { { KEEP("web", "3/6/9") } } } },
};

RULE_CASES(cases)
