#include "tests/unit/kit/cases.h"

#define UNREAD "awscc_eks_nodegroup"
#define GROUPS_REQUIRED "{'require_groups':true}"

static struct rule_case cases[] = {
    { FIRES("plan-errored", "the plan says so"),
      { .json = "{'format_version':'1.2','planned_values':{},'errored':true}" },
      .says = { "failed partway" } },
    { FIRES("plan-errored", "only its cluster's change is left"),
      { .json =
            "{'format_version':'1.2','planned_values':{'root_module':{'"
            "resources':[{'address':'" EKS ".a','mode':'managed','type':'" EKS
            "'}]}},'resource_changes':[{'address':'aws_eks_cluster.a','type':'"
            "aws_eks_cluster','change':{'actions':['create'],'after':{'name':'"
            "prod'}}}]}" },
      .says = { "incomplete" } },
    { FIRES("plan-errored", "its changes were cut out"),
      { .json = "{'format_version':'1.2','planned_values':{'root_module':{'"
                "resources':[{'address':'" EKS
                ".a','mode':'managed','type':'" EKS "'}]}}}" },
      .says = { "incomplete" } },
    { MISSES("plan-errored", "the plan is only empty"),
      { .json =
            "{'format_version':'1.2','planned_values':{},'errored':false}" } },

    { FIRES("group-unread", "such a group changes"),
      { .changes =
            CHANGE(UNREAD, "a", "'update'", "'before':{},'after':{}") } },
    { FIRES("group-unread", "a stricter size-unknown is told too"),
      { .groups = { { DELETE("a", ""), .type = UNREAD } },
        .policy = "{'rules':{'size-unknown':'error'}}" },
      .findings = "size-unknown a, group-unread a" },
    { MISSES("group-unread", "it stays as it is"),
      { .changes = CHANGE(UNREAD, "a", "'no-op'", "'before':{},'after':{}") } },

    { FIRES("size-unknown", "a bound is not known yet"),
      { .groups = { { UPDATE("web", "3/6/9", "?/6/9") } } },
      .says = { "does not give min_size," } },
    { FIRES("size-unknown", "the sizes are missing"),
      { .groups = { { CREATE("web", "-/-/-") } } } },
    { FIRES("size-unknown", "the change is deferred"),
      { .groups = { { CREATE("web", "1/2/3"), .change.deferred = true } } },
      .says = { "deferred" } },
    { FIRES("size-unknown", "in a scaling group without Kubernetes tags"),
      { .groups = { { UPDATE("web", "1/2/3", "?/2/3"), .type = ASG,
                      .untagged = true } } } },
    { FIRES("size-unknown", "Auto Mode's pools are not known yet"),
      { .changes = CHANGE(
            "aws_eks_cluster", "prod", "'update'",
            "'before':{'name':'prod','compute_config':[{'enabled':true}]},"
            "'after':{'name':'prod'},'after_unknown':{'compute_config':"
            "true}") },
      .findings = "size-unknown prod",
      .says = { "the pools that Auto Mode will have" } },
    { MISSES("size-unknown", "the known sizes are already refused"),
      { .groups = { { UPDATE("web", "3/6/9", "7/6/?") } } },
      .findings = "min-above-desired web" },
    { MISSES("size-unknown", "a fixed pool has no bounds"),
      { .groups = { { UPDATE("web", "-/2/-", "-/3/-"), .type = GKE } } } },
    { MISSES("size-unknown", "a NodePool has no sizes"),
      { .groups = { { UPDATE("pool", "", ""), .type = KARPENTER } } } },

    { FIRES("no-groups", "the plan is empty"), { .policy = GROUPS_REQUIRED } },
    { FIRES("no-groups", "its only group is not for Kubernetes"),
      { .groups = { { KEEP("web", "1/1/1"), .type = ASG, .untagged = true } },
        .policy = GROUPS_REQUIRED } },
    { MISSES("no-groups", "it has one"),
      { .groups = { { KEEP("web", "1/1/1") } }, .policy = GROUPS_REQUIRED } },
    { MISSES("no-groups", "the policy does not ask"), { .policy = "{}" } },

    { FIRES("partial-plan", "-target leaves a group out"),
      { .groups = { { KEEP("system", "2/2/4") },
                    { KEEP("web", "3/6/9"), .change.omitted = true } } },
      .findings = "partial-plan",
      .says = { "leaves out web," } },
    { MISSES("partial-plan", "that group is not for Kubernetes"),
      { .groups = { { KEEP("web", "3/6/9"), .change.omitted = true, .type = ASG,
                      .untagged = true } } } },
};

RULE_CASES(cases)
