#include "tests/unit/kit/cases.h"

#define FLOOR                                                                  \
    .policy = "{'floors':[{'address':'web*','cluster':'pro*','nodes':3}]}"
#define CEILING .policy = "{'ceilings':[{'nodes':100}]}"

static void move_from_web(struct plan *plan)
{
    plan_group(plan, 0)->change.previous_address = "web";
}

static struct rule_case cases[] = {
    { FIRES("below-floor", "a minimum is lowered past it"),
      { .groups = { { UPDATE("web", "3/6/9", "2/6/9") } }, FLOOR },
      .says = { "add up to 2 instead of 3" } },
    { FIRES("below-floor", "the group moves out of the pattern"),
      { .groups = { { KEEP("main", "3/6/9") } },
        FLOOR,
        .adjust = move_from_web } },
    { FIRES("below-floor", "the group is deleted"),
      { .groups = { { DELETE("web", "3/3/9") }, { KEEP("big", "9/9/9") } },
        FLOOR },
      .findings = "below-floor prod, capacity-gap web" },
    { FIRES("below-floor", "the group that takes over is refused"),
      { .groups = { { UPDATE("web1", "3/6/9", "0/6/9") },
                    { UPDATE("web2", "0/0/9", "3/0/9") } },
        FLOOR },
      .findings = "min-above-desired web2, below-floor prod" },
    { MISSES("below-floor", "a minimum is lowered to it"),
      { .groups = { { UPDATE("web", "5/6/9", "3/6/9") } }, FLOOR } },
    { MISSES("below-floor", "the sum was lower before"),
      { .groups = { { UPDATE("web", "1/6/9", "2/6/9") } }, FLOOR } },
    { MISSES("below-floor", "a sibling takes over"),
      { .groups = { { UPDATE("web1", "3/6/9", "0/6/9") },
                    { UPDATE("web2", "0/6/9", "3/6/9") } },
        FLOOR } },
    { MISSES("below-floor", "it is another cluster's"),
      { .groups = { { UPDATE("web", "3/6/9", "1/6/9"), .cluster = "dev" } },
        FLOOR } },

    { FIRES("above-ceiling", "a maximum is raised past it"),
      { .groups = { { UPDATE("web", "1/2/3", "1/2/101") } }, CEILING } },
    { FIRES("above-ceiling", "a new group passes it"),
      { .groups = { { CREATE("web", "1/2/101") } }, CEILING } },
    { FIRES("above-ceiling", "a GKE pool's zones together pass it"),
      { .groups = { { CREATE("web", "1/2/34"), .type = GKE, .zones = 3 } },
        CEILING },
      .says = { "102" } },
    { MISSES("above-ceiling", "a maximum is raised to it"),
      { .groups = { { UPDATE("web", "1/2/3", "1/2/100") } }, CEILING } },
    { MISSES("above-ceiling", "it was higher before"),
      { .groups = { { UPDATE("web", "1/2/200", "1/2/150") } }, CEILING } },

    { FIRES("above-quota", "a maximum is raised past it"),
      { .groups = { { UPDATE("web", "3/6/9", "3/6/451") } } } },
    { MISSES("above-quota", "a maximum is raised to it"),
      { .groups = { { UPDATE("web", "3/6/9", "3/6/450") } } } },
    { MISSES("above-quota", "it was higher before"),
      { .groups = { { UPDATE("web", "3/6/600", "3/6/500") } } } },
    { MISSES("above-quota", "the policy has a higher one"),
      { .groups = { { UPDATE("web", "3/6/9", "3/6/600") } },
        .policy = "{'node_quota':600}" } },
    { MISSES("above-quota", "a scaling group has none"),
      { .groups = { { UPDATE("web", "1/2/5", "1/2/5000"), .type = ASG } } } },
};

RULE_CASES(cases)
