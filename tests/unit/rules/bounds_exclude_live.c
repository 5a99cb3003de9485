#include "tests/unit/kit/cases.h"

static struct rule_case cases[] = {
    { FIRES("bounds-exclude-live", "an AKS maximum moves below the live size"),
      { .groups = { { UPDATE("web", "1/6/9", "1/6/4"), .type = AKS,
                      .autoscaled = true } } },
      .says = { "maximum of 4 is below the 6 nodes" } },
    { FIRES("bounds-exclude-live", "a scaling group's minimum moves above it"),
      { .groups = { { UPDATE("web", "1/2/9", "4/2/9"), .type = ASG } } },
      .says = { "nothing to do" } },
    { MISSES("bounds-exclude-live", "the bounds still hold it"),
      { .groups = { { UPDATE("web", "1/6/9", "2/6/7"), .type = ASG } } } },
};

RULE_CASES(cases)
