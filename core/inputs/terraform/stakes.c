/* Whether a plan makes it worth knowing which resource refers to which. */
#include "base/text.h"
#include "core/inputs/terraform/wiring.h"

static bool lacks_template(const struct node_group *group)
{
    const struct template_link *link = group->after.link;

    return link != NULL && link->id == NULL && link->name == NULL;
}

struct stakes {
    bool odd_template; /* One has an image, a machine type or bare user data. */
    bool template_is_judged, template_is_weighed, destroys;
};

static bool note_attachment(const struct attachment *each,
                            struct stakes *stakes)
{
    const struct launch_template *template = &each->after.template;

    if (each->type == ATTACHMENT_LAUNCH_TEMPLATE && each->after.exists)
        stakes->odd_template |= template->image == SENT ||
                                template->machine_type != NULL ||
                                template->lacks_mime;
    return change_creates(&each->change) &&
           (each->type == ATTACHMENT_SCHEDULE ||
            each->type == ATTACHMENT_NETWORK_PLUGIN);
}

static bool note_group(const struct node_group *group, struct stakes *stakes)
{
    const struct template_link *link = group->after.link;

    stakes->destroys |= change_deletes(&group->change);
    if (link != NULL && (group->setup != NULL || lacks_template(group))) {
        /* No objection rests on a new template that is named by its number. */
        stakes->template_is_judged |=
            !(lacks_template(group) && text_equal(link->version, "1") &&
              group->change.action == ACTION_CREATE);
        stakes->template_is_weighed = true;
    }
    return group->setup != NULL && !group->setup->is_routine;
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
