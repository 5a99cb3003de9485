#include "tests/unit/kit/cases.h"

#define OUTAGE(when) FIRES("cluster-outage", when)
#define NO_OUTAGE(when) MISSES("cluster-outage", when)

#define WEB_IS_AWAY                                                            \
    {                                                                          \
        REPLACE("web", "3/6/9", "3/6/9")                                       \
    }
#define NODE_POOL                                                              \
    {                                                                          \
        KEEP("pool", ""), .type = KARPENTER                                    \
    }

static struct rule_case cases[] = {
    { OUTAGE("the only group is destroyed first"),
      { .groups = { { REPLACE("web", "1/1/1", "1/1/1") } } },
      .findings = "cluster-outage prod",
      .says = { "from 1 node to none", "\n  create_before_destroy = true",
                "\n  node_group_name_prefix = \"web-\"" },
      .omits = { "lifecycle {" } },
    { OUTAGE("half the cluster is"),
      { .groups = { WEB_IS_AWAY, { KEEP("b", "6/6/6") } } },
      .says = { "from 12 nodes to 6 nodes" } },
    { OUTAGE("a delete and a create start together"),
      { .groups = { { DELETE("blue", "1/12/20"), .machine = "m6i.large" },
                    { CREATE("green", "1/3/9"), .machine = "m6i.2xlarge" } } },
      .says = { "remove it in a later one" },
      .omits = { "create_before_destroy" } },
    { OUTAGE("a delete and a resize start together"),
      { .groups = { { DELETE("blue", "3/6/9") },
                    { UPDATE("green", "0/0/9", "3/6/9") } } } },
    { OUTAGE("a delete and larger machines start together"),
      { .groups = { { DELETE("old", "3/3/3"), .machine = "c6i.xlarge" },
                    { UPDATE("web", "1/1/1", "1/1/1"), .machine = "m6i.large",
                      .next_machine = "r6i.4xlarge", .rolled_by = "type" } } },
      .findings = "cluster-outage prod, nodes-roll web" },
    { OUTAGE("another group shrinks meanwhile"),
      { .groups = { { DELETE("old", "1/2/3") },
                    { UPDATE("web", "1/12/20", "1/2/20") },
                    { CREATE("new", "1/12/20") } } },
      .findings = "cluster-outage prod, scale-down web",
      .says = { "from 14 nodes to 2 nodes", "web goes from 12 to 2" } },
    { OUTAGE("the successor's size is not known"),
      { .groups = { { DELETE("blue", "3/6/9") },
                    { CREATE("green", "?/?/?") } } },
      .findings = "cluster-outage prod, size-unknown green" },
    { OUTAGE("the group also comes back smaller"),
      { .groups = { { REPLACE("web", "1/12/20", "1/3/20") } } },
      .findings = "replacement-shrinks web, cluster-outage prod" },
    { OUTAGE("the replacement is then refused"),
      { .groups = { { REPLACE("web", "5/12/20", "5/3/20") } } },
      .findings = "min-above-desired web, cluster-outage prod" },
    { OUTAGE("the cluster itself is replaced"),
      { .groups = { { REPLACE_NEW_FIRST("web", "3/6/9", "3/6/9") } },
        .clusters = { { "prod", .action = ACTION_REPLACE } } },
      .says = { "The cluster itself is replaced" } },
    { OUTAGE("an Auto Mode cluster is replaced"),
      { .clusters = { { "prod", ACTION_REPLACE, .built_in_pool = "system",
                        .next_built_in_pool = "system" } } } },
    { OUTAGE("a cluster that has only Karpenter's nodes is replaced"),
      { .changes = CHANGE("aws_eks_cluster", "prod", "'delete','create'",
                          "'before':{'name':'prod'},'after':{'name':'prod'}"),
        .groups = { NODE_POOL } },
      .says = { "the old one and its nodes." } },
    { OUTAGE("Karpenter has nowhere to run meanwhile"),
      { .groups = { WEB_IS_AWAY, NODE_POOL } } },
    { NO_OUTAGE("under half is away"),
      { .groups = { WEB_IS_AWAY, { KEEP("b", "7/7/7") } } },
      .findings = "capacity-gap web" },
    { NO_OUTAGE("half is away, but two nodes"),
      { .groups = { { REPLACE("web", "2/2/2", "2/2/2") },
                    { KEEP("b", "1/1/1") } } },
      .findings = "capacity-gap web" },
    { NO_OUTAGE("the replacement comes first"),
      { .groups = { { REPLACE_NEW_FIRST("web", "3/6/9", "3/6/9") } } } },
    { NO_OUTAGE("the group is parked"),
      { .groups = { { REPLACE("web", "0/0/9", "0/0/9") } } } },
    { NO_OUTAGE("nothing comes back"),
      { .groups = { { DELETE("web", "3/6/9") } } },
      .findings = "no-nodes-left prod" },
    { NO_OUTAGE("Karpenter keeps a node to run on"),
      { .groups = { WEB_IS_AWAY, NODE_POOL, { KEEP("b", "1/1/1") } } },
      .findings = "capacity-gap web" },
    { NO_OUTAGE("Karpenter runs on Fargate"),
      { .groups = { WEB_IS_AWAY, NODE_POOL }, .fargate_in = "prod" },
      .findings = "capacity-gap web" },
    { NO_OUTAGE("a cluster without nodes is replaced"),
      { .clusters = { { "prod", .action = ACTION_REPLACE } } } },
};

RULE_CASES(cases)
