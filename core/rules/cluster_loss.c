/* Applies that succeed, and take nodes from a cluster as a whole. */
#include "core/rules/capacity.h"
#include "core/rules/wording.h"

#define LEAST_DROP_NODES 3

struct totals {
    struct size before, after;
    bool weighed; /* Instance sizes made a difference. */
};

/* The plan neither tells its size nor changes it. */
static bool stays_unseen(const struct node_group *group)
{
    return group->before.exists &&
           !size_is_known(group->before.sizes.desired) &&
           !size_is_known(group->prediction.result.desired) &&
           !group_is_created(group);
}

/* Unknown is not zero: such a group has at least its minimum, or one node. */
static struct size member_before(const struct member *member)
{
    const struct node_group *group = member->group;
    struct size nodes = member->before ? group_nodes_before(group) : size_of(0);

    return !size_is_known(nodes) || (stays_unseen(group) && nodes.nodes == 0)
               ? size_of(stays_unseen(group))
               : nodes;
}

/* Where the size is not known yet, the maximum is the most that it can be. */
static struct size member_after(const struct member *member)
{
    const struct node_group *group = member->group;
    struct size nodes = group_nodes_after(group);

    if (stays_unseen(group))
        return member_before(member);
    if (!member->after)
        return group->change.keeps_old ? group_nodes_before(group) : size_of(0);
    return size_is_known(nodes) || group->change.keeps_old
               ? nodes
               : group->prediction.result.max;
}

/* Unknown names match nothing, so such a group has no cluster to judge. */
static bool add_up(const struct cluster *cluster, struct totals *totals)
{
    *totals = (struct totals){ size_of(0), size_of(0), false };
    if (cluster->place.cluster == NULL)
        return false;
    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        totals->before = size_plus(totals->before, member_before(each));
        totals->after = size_plus(totals->after, member_after(each));
    }
    return totals->before.nodes > 0 && size_is_known(totals->after);
}

static bool loses_nodes(const struct member *member)
{
    return size_above(member_before(member), member_after(member)) ||
           (member->before && capacity_lost_as_planned(member->group) > 0);
}

static void report_loss(struct inquiry *inquiry, const struct cluster *cluster,
                        const struct totals *totals)
{
    find_in_cluster(inquiry, cluster)->detail =
        inquiry_keep(inquiry, totals, sizeof *totals);
    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        if (loses_nodes(each))
            inquiry_mention(inquiry, each->group);
    }
}

static void say_losers(struct advice *advice)
{
    const struct member *each = advice->finding->cluster->members;
    int count = 0;

    for (; each != NULL; each = each->next) {
        if (!loses_nodes(each) || count++ >= MAX_NAMED_GROUPS)
            continue;
        say(&advice->message, "%s%s%s ", count > 1 ? "; " : ": ",
            each->group->change.deposed
                ? "the leftover of an earlier replacement of "
                : "",
            each->group->address);
        if (each->group->change.action == ACTION_DELETE || !each->after)
            say(&advice->message, "is destroyed with %s",
                SIZE(member_before(each)));
        else
            say(&advice->message, "goes from %s to %s",
                SIZE(member_before(each)), SIZE(member_after(each)));
    }
    if (count > MAX_NAMED_GROUPS)
        say(&advice->message, "; and %d more", count - MAX_NAMED_GROUPS);
    say(&advice->message, ".");
}

static void say_if_incomplete(struct advice *advice)
{
    if (advice->plan->tool->if_incomplete != NULL)
        say(&advice->fix, "%s\n", advice->plan->tool->if_incomplete);
}

static void check_teardown(struct inquiry *inquiry,
                           const struct cluster *cluster)
{
    struct totals totals;

    if (!(inquiry->plan->destroys || (cluster->deleted && !cluster->created)) ||
        !add_up(cluster, &totals))
        return;
    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        if (each->group->change.action != ACTION_DELETE &&
            member_before(each).nodes + (int64_t)member_after(each).nodes > 0)
            return;
    }
    report_loss(inquiry, cluster, &totals);
}

static void describe_teardown(struct advice *advice)
{
    const struct totals *totals = advice->finding->detail;

    say(&advice->message, "This tears the cluster down, with its %s.",
        NODES(advice, totals->before));
    say(&advice->fix, "Make sure that this is the cluster you mean.");
}

const struct rule rule_teardown = {
    .id = "teardown",
    .stands_for =
        RULE_IDS("no-nodes-left", "capacity-drop", "below-floor", "floor-lost",
                 "scale-down", "capacity-gap", "bounds-exclude-live"),
    .severity = SEVERITY_WARNING,
    .summary = "A cluster's groups all go, under -destroy or with the cluster",
    .manual = "Destroying a cluster is plainly meant, so this stands for "
              "no-nodes-left, capacity-drop and floors. Replacing a cluster is "
              "not a teardown. Raise it to an error for production workspaces.",
    .check_cluster = check_teardown,
    .describe = describe_teardown,
};

static void check_no_nodes(struct inquiry *inquiry,
                           const struct cluster *cluster)
{
    struct totals totals;

    if (add_up(cluster, &totals) && totals.after.nodes == 0)
        report_loss(inquiry, cluster, &totals);
}

static void describe_no_nodes(struct advice *advice)
{
    const struct totals *totals = advice->finding->detail;

    say(&advice->message, "The cluster's groups go from %s to none",
        NODES(advice, totals->before));
    say_losers(advice);
    say_if_incomplete(advice);
    say(&advice->fix,
        "Keep a group running, or add its successor first. Karpenter's "
        "controller may run on these nodes, and cannot start others without "
        "them. Running on Fargate or Auto Mode, or on groups managed "
        "elsewhere, is a reason to go ahead.");
}

const struct rule rule_no_nodes_left = {
    .id = "no-nodes-left",
    .stands_for = RULE_IDS("capacity-drop", "scale-down", "capacity-gap",
                           "bounds-exclude-live"),
    .severity = SEVERITY_ERROR,
    .summary = "A cluster's groups go from some nodes to none",
    .manual = "Nothing is left to run an autoscaler, or Karpenter's "
              "controller. Only the groups in this state are seen, so Fargate, "
              "Auto Mode or groups managed elsewhere are a reason to "
              "acknowledge it.",
    .can_acknowledge = true,
    .check_cluster = check_no_nodes,
    .describe = describe_no_nodes,
};

/* Nodes that groups lose, or that groups gain, and what they run on. */
struct flow {
    double nodes;
    const struct group_state *sample;
    bool is_mixed;
};

static void add_flow(struct flow *flow, double nodes,
                     const struct group_state *state)
{
    flow->nodes += nodes;
    flow->is_mixed |= flow->sample != NULL &&
                      flow->sample->instance_type != state->instance_type;
    flow->sample = state;
}

static bool has_one_unit(const struct cluster *cluster)
{
    uint8_t unit = group_identity(cluster->members->group)->unit;

    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        if (group_identity(each->group)->unit != unit)
            return false;
    }
    return true;
}

struct balance {
    struct flow lost, gained;
    double explained; /* Lost too, but another finding says so. */
    bool weighed;
};

/*
 * A capacity unit is at most one node. So beside nodes, units may count towards
 * what a cluster has and gains, but not towards what it loses.
 */
static void add_change(const struct inquiry *inquiry, struct balance *balance,
                       const struct member *member, bool one_unit)
{
    const struct node_group *group = member->group;
    double ratio =
        group->change.action == ACTION_REPLACE && member->before
            ? capacity_ratio(group->kind, &group->before, &group->after)
            : 1;
    double change =
        member_after(member).nodes * ratio - member_before(member).nodes;

    balance->weighed |= ratio != 1;
    if (change > 0)
        add_flow(&balance->gained, change,
                 ratio != 1 ? &group->before : &group->after);
    else if (inquiry_is_answered(inquiry, group))
        balance->explained -= change;
    else if (change < 0 && capacity_is_comparable(group) &&
             (one_unit || group->before.unit == UNIT_NODES))
        add_flow(&balance->lost, -change, &group->before);
}

static void check_drop(struct inquiry *inquiry, const struct cluster *cluster)
{
    struct balance balance = { 0 };
    const struct flow *lost = &balance.lost;
    const struct flow *gained = &balance.gained;
    bool one_unit = has_one_unit(cluster);
    struct totals totals;
    double ratio = 1;

    if (!add_up(cluster, &totals))
        return;
    for (const struct member *each = cluster->members; each != NULL;
         each = each->next)
        add_change(inquiry, &balance, each, one_unit);
    if (lost->sample && gained->sample && !lost->is_mixed && !gained->is_mixed)
        ratio = capacity_ratio(cluster->members->group->kind, lost->sample,
                               gained->sample);
    totals.weighed = balance.weighed || ratio != 1;

    double net = lost->nodes - gained->nodes * ratio;
    if (net >= LEAST_DROP_NODES &&
        capacity_loss_is_large(inquiry, net,
                               totals.before.nodes - balance.explained))
        report_loss(inquiry, cluster, &totals);
}

static void describe_drop(struct advice *advice)
{
    const struct totals *totals = advice->finding->detail;
    const struct node_group *group = advice->finding->cluster->members->group;

    say(&advice->message, "The cluster's groups go from %s to %s%s",
        nodes_phrase(group, totals->before).text, SIZE(totals->after),
        totals->weighed ? " of another instance size" : "");
    say_losers(advice);
    say_if_incomplete(advice);
    say(&advice->fix,
        "Shrink in smaller steps, or start the new groups at the size of the "
        "old. Where an autoscaler owns a size, put it in %s. %s",
        ignore_word(advice), group->kind->when_shrinking);
}

const struct rule rule_capacity_drop = {
    .id = "capacity-drop",
    .stands_for = RULE_IDS("scale-down", "capacity-gap", "bounds-exclude-live"),
    .severity = SEVERITY_ERROR,
    .summary = "A cluster's groups lose half their nodes, and at least 3",
    .manual = "Gains in one group make up for losses in another, weighed by "
              "instance size where each side is one type of the same family. "
              "A loss that desired-reset, replacement-shrinks or "
              "max-removes-nodes reports is not counted again. "
              "capacity_loss_percent sets the share.",
    .can_acknowledge = true,
    .check_cluster = check_drop,
    .describe = describe_drop,
};

static void check_floor_lost(struct inquiry *inquiry,
                             const struct cluster *cluster)
{
    bool had_floor = false;
    bool keeps_groups = false;

    if (cluster->place.cluster == NULL)
        return;
    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        const struct node_group *group = each->group;
        struct size floor = sizes_floor(&group->prediction.result);

        had_floor |=
            each->before && sizes_floor(&group->before.sizes).nodes > 0;
        if (!each->after || group->change.action == ACTION_DELETE)
            continue;
        if (!size_equal(floor, size_of(0)) || floor.secret)
            return;
        keeps_groups = true;
    }
    if (had_floor && keeps_groups)
        find_in_cluster(inquiry, cluster);
}

static void describe_floor_lost(struct advice *advice)
{
    say(&advice->message, "No group of the cluster keeps a minimum above 0, so "
                          "nothing holds its last node.");
    say_if_incomplete(advice);
    say(&advice->fix, "Give the group that serves a minimum of at least 1.");
}

const struct rule rule_floor_lost = {
    .id = "floor-lost",
    .severity = SEVERITY_WARNING,
    .summary = "A cluster keeps groups, but none with a minimum above 0",
    .manual = "This is the usual slip in a blue/green switch: the old group's "
              "minimum goes to 0, and the new one's is not raised.",
    .check_cluster = check_floor_lost,
    .describe = describe_floor_lost,
};
