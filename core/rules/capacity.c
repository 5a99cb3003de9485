#include "core/rules/capacity.h"

double capacity_ratio(const struct kind *kind, const struct group_state *from,
                      const struct group_state *to)
{
    struct buffer from_family = { 0 };
    struct buffer to_family = { 0 };
    double from_weight = 1;
    double to_weight = 1;
    bool is_one_family =
        from->instance_type != NULL && to->instance_type != NULL &&
        from->instance_type != to->instance_type && from->unit == UNIT_NODES &&
        kind->weigh(from->instance_type, &from_family, &from_weight) &&
        kind->weigh(to->instance_type, &to_family, &to_weight) &&
        strcmp(buffer_text(&from_family), buffer_text(&to_family)) == 0;

    buffer_free(&from_family);
    buffer_free(&to_family);
    return is_one_family ? to_weight / from_weight : 1;
}

bool capacity_is_comparable(const struct node_group *group)
{
    return !group->before.exists || !group->after.exists ||
           group->before.unit == group->after.unit;
}

double capacity_lost(const struct node_group *group, struct size nodes,
                     struct size left)
{
    if (!size_is_known(nodes) || !size_is_known(left) ||
        group->change.keeps_old || !capacity_is_comparable(group))
        return 0;

    double ratio =
        group->change.action == ACTION_REPLACE
            ? capacity_ratio(group->kind, &group->before, &group->after)
            : 1;
    double lost = nodes.nodes - left.nodes * ratio;
    return lost > 0 ? lost : 0;
}

double capacity_lost_as_planned(const struct node_group *group)
{
    return capacity_lost(group, group_nodes_before(group),
                         group_nodes_after(group));
}

bool capacity_loss_is_large(const struct inquiry *inquiry, double lost,
                            double had)
{
    /* The margin is for ratios such as 1/3, which a double cannot hold. */
    return lost > 0 &&
           lost * 100 + 1e-6 >=
               had * inquiry_setting(inquiry, SETTING_CAPACITY_LOSS_PERCENT);
}
