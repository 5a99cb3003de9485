/* Whether a plan makes it worth knowing which resource refers to which. */
#include "base/text.h"
#include "core/inputs/terraform/wiring.h"

struct stakes {
    bool odd_template; /* One may conflict with a group. */
    bool template_is_judged, template_is_weighed, destroys;
};

bool attachment_has_ties(const struct attachment *attachment)
{
    const struct schedule *schedule = &attachment->after.schedule;

    if (!change_creates(&attachment->change))
        return false;
    if (attachment->type != ATTACHMENT_SCHEDULE)
        return attachment->type == ATTACHMENT_NETWORK_PLUGIN;
    return sizes_hold_unknown(&schedule->sizes) ||
           faults_of_sizes(&schedule->sizes) != 0 ||
           schedule->left_out[SLOT_DESIRED] || schedule->left_out[SLOT_MAX];
}

static bool note_attachment(const struct attachment *each,
                            struct stakes *stakes)
{
    if (each->type == ATTACHMENT_LAUNCH_TEMPLATE && each->after.exists)
        stakes->odd_template |= template_may_conflict(&each->after.template);
    return attachment_has_ties(each);
}

static bool note_group(const struct node_group *group, struct stakes *stakes)
{
    const struct template_link *link = group->after.link;

    stakes->destroys |= change_deletes(&group->change);
    if (link != NULL && (group->setup != NULL || link_comes_later(link))) {
        /* No objection rests on a new template that is named by its number. */
        stakes->template_is_judged |=
            !(link_comes_later(link) && text_equal(link->version, "1") &&
              group->change.action == ACTION_CREATE);
        stakes->template_is_weighed = true;
    }
    return group->setup != NULL && !group->setup->is_routine &&
           group->type->ties != NULL;
}

bool ties_are_needed(const struct plan *plan)
{
    struct stakes stakes = { 0 };

    for (size_t i = 0; i < plan->groups.count; i++) {
        if (note_group(plan_group(plan, i), &stakes))
            return true;
    }
    for (size_t i = 0; i < plan->attachments.count; i++) {
        if (note_attachment(plan->attachments.items[i], &stakes))
            return true;
    }
    return stakes.odd_template &&
           (stakes.template_is_judged ||
            (stakes.template_is_weighed && stakes.destroys));
}
