/* Gives groups and clusters what their attachments say of them. */
#include "core/predict/steps.h"

static void note_tag(struct table *tagged, const struct attachment_state *tag)
{
    if (tag->scaling_group != NULL)
        table_put(tagged, &tag->scaling_group, sizeof tag->scaling_group)
            ->value = tagged;
}

void attachments_join(struct plan *plan)
{
    struct table tagged = { 0 };

    for (size_t i = 0; i < plan->attachments.count; i++) {
        const struct attachment *attachment = plan->attachments.items[i];

        if (attachment->type == ATTACHMENT_AUTOSCALER_TAG) {
            note_tag(&tagged, &attachment->before);
            note_tag(&tagged, &attachment->after);
        }
    }
    for (size_t i = 0; tagged.count > 0 && i < plan->groups.count; i++) {
        struct group_state *state = &plan_group(plan, i)->before;

        if (table_get(&tagged, &state->scaling_group,
                      sizeof state->scaling_group) != NULL) {
            state->autoscaler_tags = true;
            state->untagged = false;
        }
    }
    table_free(&tagged);
}
