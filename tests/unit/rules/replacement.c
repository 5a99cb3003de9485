#include "tests/unit/kit/cases.h"

#define SHRINKS(when) FIRES("replacement-shrinks", when)
#define HOLDS(when) MISSES("replacement-shrinks", when)

#define BIG                                                                    \
    {                                                                          \
        KEEP("big", "40/40/40"), .machine = "m6i.large"                        \
    }
#define RETYPED(before, type, after, next_type)                                \
    REPLACE_NEW_FIRST("web", before, after), .machine = (type),                \
                                             .next_machine = (next_type)
#define LARGE .machine = "m6i.large"
#define TO_TINY_NODES                                                          \
    .template = { "nodes", ACTION_UPDATE, "m6i.large", "t3.micro",             \
                  "instance_type" }

static struct rule_case cases[] = {
    { SHRINKS("to half"),
      { .groups = { { REPLACE_NEW_FIRST("web", "1/12/20", "1/6/20") }, BIG } },
      .says = { "\n  desired_size = 12" } },
    { SHRINKS("to smaller machines, past the maximum"),
      { .groups = { { RETYPED("1/6/9", "m6i.2xlarge", "1/6/9",
                              "m6i.large") } } },
      .says = { "25 percent", "\n  desired_size = 24\n  max_size = 24" },
      .omits = { "aws eks" } },
    { SHRINKS("to a quarter of the memory"),
      { .groups = { { RETYPED("1/6/9", "r6i.large", "1/6/9",
                              "c6i.large") } } } },
    { SHRINKS("by count, where a type is not known"),
      { .groups = { { RETYPED("1/12/20", "m6i.large", "1/3/20",
                              "m99.huge") } } },
      .says = { "only node counts were compared" } },
    { SHRINKS("a GKE pool gets small machines in place"),
      { .groups = { { UPDATE("web", "-/3/-", "-/3/-"), .type = GKE,
                      .machine = "n2-standard-32",
                      .next_machine = "n2-standard-2",
                      .rolled_by = "machine_type" } } },
      .says = { "because machine_type changes", "\n  node_count = 48" } },
    { SHRINKS("a launch template gets small machines"),
      { .groups = { { UPDATE("web", "1/12/20", "1/12/20"), .version = "1",
                      .next_version = "?", .rolled_by = "launch_template" } },
        TO_TINY_NODES },
      .says = { "instance_type of nodes changes", "(24 vCPUs, 12 GiB)" } },
    { SHRINKS("advice for GKE is per zone"),
      { .groups = { { REPLACE_NEW_FIRST("web", "1/6/9", "1/1/9"), .type = GKE,
                      .zones = 3 } } },
      .says = { "18 nodes", "\n  node_count = 6\n" } },
    { SHRINKS("a scaling group's unset size is its minimum"),
      { .groups = { { REPLACE_NEW_FIRST("web", "1/12/20", "1/?/20"),
                      .type = ASG } } } },
    { SHRINKS("a key is renamed"),
      { .groups = { { DELETE("old", "1/12/20"), LARGE },
                    { CREATE("new", "1/3/20"), LARGE },
                    BIG } },
      .findings = "replacement-shrinks old",
      .says = { "\n  desired_size = 12" } },
    { SHRINKS("its successors together are too small"),
      { .groups = { { DELETE("old", "1/12/20"), LARGE },
                    { CREATE("a", "1/3/20"), LARGE },
                    { CREATE("b", "1/3/20"), LARGE },
                    BIG } },
      .says = { "each new one", "\n  desired_size = 6" } },
    { HOLDS("to over half"),
      { .groups = { { REPLACE_NEW_FIRST("web", "1/12/20", "1/7/20") } } },
      .findings = "scale-down web" },
    { HOLDS("the group is parked"),
      { .groups = { { REPLACE_NEW_FIRST("web", "0/0/20", "0/0/20") } } } },
    { HOLDS("to fewer, larger machines"),
      { .groups = { { RETYPED("1/12/20", "m6i.large", "1/3/20",
                              "m7i.2xlarge") } } } },
    { HOLDS("to another family"),
      { .groups = { { RETYPED("1/12/20", "m6i.large", "1/3/20",
                              "c7g.4xlarge") } } } },
    { HOLDS("to several types of that mean"),
      { .groups = { { RETYPED("1/6/9", "m6i.2xlarge", "1/8/9",
                              "m6i.xlarge,m6i.2xlarge") } } } },
    { HOLDS("to larger machines on AKS"),
      { .groups = { { RETYPED("-/8/-", "Standard_D4s_v5", "-/2/-",
                              "Standard_D16s_v5"),
                      .type = AKS } } } },
    { HOLDS("a new type replaces no node"),
      { .groups = { { UPDATE("web", "1/12/20", "1/12/20"), .type = ASG,
                      .version = "$Latest" } },
        TO_TINY_NODES } },
    { HOLDS("its successors together are enough"),
      { .groups = { { DELETE("old", "1/12/20"), LARGE },
                    { CREATE("a", "1/4/20"), LARGE },
                    { CREATE("b", "1/4/20"), LARGE },
                    BIG } },
      .findings = "capacity-gap old" },
    { HOLDS("the new group has other labels"),
      { .groups = { { DELETE("old", "1/12/20"), LARGE },
                    { CREATE("new", "1/3/20"), LARGE, .placement = 1 },
                    BIG } },
      .findings = "capacity-gap old" },
    { HOLDS("a cluster rule tells the loss"),
      { .groups = { { DELETE("old", "1/12/20"), LARGE },
                    { CREATE("new", "1/3/20"), LARGE } } },
      .findings = "capacity-drop prod, cluster-outage prod" },
};

RULE_CASES(cases)
