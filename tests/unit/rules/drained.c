#include "tests/unit/kit/cases.h"

#define MANIFEST(version, kind)                                                \
    "{'manifest':{'apiVersion':'" version "','kind':'" kind                    \
    "','metadata':{'name':'default'}}}"
#define REPLACED(manifest)                                                     \
    CHANGE(KARPENTER, "pool", "'delete','create'",                             \
           "'before':" manifest ",'after':" manifest)

static struct rule_case cases[] = {
    { FIRES("pool-drained", "a NodePool is replaced"),
      { .changes = REPLACED(MANIFEST("karpenter.sh/v1", "NodePool")) },
      .findings = "pool-drained kubernetes_manifest.pool" },
    { MISSES("pool-drained", "another product's NodePool is replaced"),
      { .changes = REPLACED(MANIFEST("other.io/v1", "NodePool")) } },
    { FIRES("pool-drained", "deleted and created under one name"),
      { .groups = { { DELETE("old", ""), .type = KARPENTER },
                    { CREATE("new", ""), .type = KARPENTER,
                      .next_name = "old" } } },
      .findings = "pool-drained old" },
    { MISSES("pool-drained", "a NodePool is only deleted"),
      { .groups = { { DELETE("old", ""), .type = KARPENTER } } },
      .findings = "capacity-gap old" },
    { FIRES("pool-drained", "Auto Mode is switched off"),
      { .clusters = { { "prod", ACTION_UPDATE, .built_in_pool = "system" } } },
      .findings = "pool-drained prod",
      .says = { "Auto Mode" } },
    { MISSES("pool-drained", "Auto Mode keeps its pool"),
      { .clusters = { { "prod", ACTION_UPDATE, .built_in_pool = "system",
                        .next_built_in_pool = "system" } } } },
};

RULE_CASES(cases)
