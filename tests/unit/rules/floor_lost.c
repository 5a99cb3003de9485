#include "tests/unit/kit/cases.h"

#define WEB_LETS_GO                                                            \
    {                                                                          \
        UPDATE("web", "3/6/9", "0/6/9"), .machine = "m6i.large"                \
    }

static struct rule_case cases[] = {
    { FIRES("floor-lost", "no minimum is left"),
      { .groups = { WEB_LETS_GO } },
      .says = { "No group" } },
    { FIRES("floor-lost", "two thirds lose theirs"),
      { .groups = { WEB_LETS_GO, { KEEP("b", "3/3/3") } } } },
    { FIRES("floor-lost", "the many that keep theirs are small"),
      { .groups = { WEB_LETS_GO,
                    { KEEP("b", "7/7/7"), .machine = "t3.nano" } } } },
    { MISSES("floor-lost", "under two thirds lose theirs"),
      { .groups = { WEB_LETS_GO, { KEEP("b", "4/4/4") } } } },
    { MISSES("floor-lost", "another minimum rises"),
      { .groups = { WEB_LETS_GO, { UPDATE("b", "1/2/3", "2/2/3") } } } },
    { MISSES("floor-lost", "another minimum may rise"),
      { .groups = { WEB_LETS_GO, { UPDATE("b", "0/2/3", "?/2/3") } } },
      .findings = "size-unknown b" },
    { MISSES("floor-lost", "there was none"),
      { .groups = { { UPDATE("web", "0/6/9", "0/6/12") } } } },
};

RULE_CASES(cases)
