#include "core/model/course.h"

static struct capacity lesser(struct capacity a, struct capacity b)
{
    return capacity_share_lost(a, b) > 0 ? b : a;
}

struct capacity course_left(const struct course *course)
{
    return course->dips ? course->lowest : course->after;
}

static void settle_lowest(struct course *course)
{
    course->lowest = course->is_away
                         ? capacity_none()
                         : lesser(course->before, course_left(course));
}

bool group_is_left_alone(const struct node_group *group)
{
    return group->change.action == ACTION_NONE && group->effects == NULL;
}

struct course group_course(const struct node_group *group)
{
    /* The effects of any other group start from what the plan read. */
    struct size nodes = group_is_left_alone(group) && group_live(group) != NULL
                            ? group->live->sizes.desired
                            : group_nodes_before(group);
    struct course course = {
        .before = capacity_of(nodes, group->before.machine),
    };

    course.after = course.before;
    for (const struct effect *each = group->effects; each; each = each->next) {
        course.after = each->after;
        course.is_away |= each->type == EFFECT_DESTROYED &&
                          each->destruction.succession != SUCCESSOR_FIRST;
    }

    const struct effect *roll = group_effect(group, EFFECT_ROLLED);
    if (roll != NULL && roll->roll.ends_first &&
        capacity_share_lost(course.before, roll->after) > 0 &&
        capacity_share_lost(course.after, roll->after) > 0) {
        course.dips = true;
        course.lowest = roll->after;
    }
    settle_lowest(&course);
    return course;
}

/* The plan neither tells its size nor changes it. */
static bool stays_unseen(const struct node_group *group)
{
    return group->before.exists &&
           !size_is_known(group->before.sizes.desired) &&
           !size_is_known(group->prediction.result.desired) &&
           !group_is_created(group);
}

static void guess_unknown(const struct node_group *group, struct course *course)
{
    if (stays_unseen(group)) {
        if (course->before.nodes.nodes == 0)
            course->before = capacity_of(size_of(1), group->before.machine);
        course->after = course->before;
        course->is_guessed = true;
    }
    if (!size_is_known(course->before.nodes)) {
        course->before = capacity_none();
        course->is_guessed = true;
    }
    if (!size_is_known(course->after.nodes) && !group->change.keeps_old) {
        course->after =
            capacity_of(group->prediction.result.max, group->after.machine);
        course->is_guessed = true;
    }
}

struct course member_course(const struct member *member)
{
    const struct node_group *group = member->group;
    struct course course = group_course(group);
    bool is_destroyed = group_effect(group, EFFECT_DESTROYED) != NULL;

    guess_unknown(group, &course);
    if (!member->after) {
        course.after = is_destroyed ? capacity_none() : course.before;
        course.is_away = is_destroyed;
    } else if (!member->before) {
        course.before = capacity_none();
        if (group_effect(group, EFFECT_REJECTED) != NULL)
            course.after = capacity_none();
    }
    course.is_away &= course.before.nodes.nodes > 0;
    settle_lowest(&course);
    return course;
}

static bool has_one_unit(const struct cluster *cluster)
{
    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        if (group_identity(each->group)->unit !=
            group_identity(cluster->members->group)->unit)
            return false;
    }
    return true;
}

/*
 * A capacity unit is at most one node. So beside nodes, units may count towards
 * what a cluster has and gains, but not towards what it loses.
 */
static bool loss_counts(const struct node_group *group, bool one_unit)
{
    return (!group->after.exists || group->before.unit == group->after.unit) &&
           (one_unit || group->before.unit == UNIT_NODES);
}

/* Where the machine changes, none of the old nodes is left. */
static struct size nodes_lost(const struct node_group *group,
                              const struct course *course)
{
    if (capacity_share_lost(course->before, course->after) == 0)
        return size_of(0);
    return group->before.machine_type != group->after.machine_type &&
                   (group_effect(group, EFFECT_DESTROYED) ||
                    group_effect(group, EFFECT_ROLLED))
               ? course->before.nodes
               : size_minus(course->before.nodes, course->after.nodes);
}

struct course cluster_course(const struct cluster *cluster,
                             course_filter *filter, const void *context)
{
    struct course sum = { capacity_none(),          capacity_none(),
                          capacity_none(),          .nodes_lost = size_of(0),
                          .nodes_away = size_of(0), .nodes_shed = size_of(0) };
    struct capacity staying = capacity_none(), stayed = capacity_none();
    struct capacity left = capacity_none();
    bool one_unit = has_one_unit(cluster);

    for (const struct member *each = cluster->members; each != NULL;
         each = each->next) {
        const struct node_group *group = each->group;
        struct course course = member_course(each);

        if (!loss_counts(group, one_unit) && course.after.nodes.nodes > 0 &&
            size_above(course.before.nodes, course.after.nodes))
            course.before = course.after;
        if (filter != NULL)
            filter(context, each, &course);
        sum.before = capacity_plus(sum.before, course.before);
        sum.after = capacity_plus(sum.after, course.after);
        left = capacity_plus(left, course_left(&course));
        sum.is_guessed |= course.is_guessed;
        sum.is_away |= course.is_away;
        sum.dips |= course.dips;

        struct size lost = loss_counts(group, one_unit)
                               ? nodes_lost(group, &course)
                               : size_of(0);
        sum.nodes_lost = size_plus(sum.nodes_lost, lost);
        if (course.is_away) {
            sum.nodes_away = size_plus(sum.nodes_away, course.before.nodes);
        } else if (each->before && group->before.exists) {
            staying = capacity_plus(staying, course.before);
            stayed = capacity_plus(stayed, course_left(&course));
            sum.nodes_shed = size_plus(sum.nodes_shed, lost);
        }
    }
    sum.lowest = cluster->deleted ? capacity_none()
                 : sum.is_away    ? lesser(staying, stayed)
                                  : lesser(sum.before, left);
    return sum;
}
