#include "core/judge/waivers.h"

#include "base/text.h"
#include "core/rules/inquiry.h"
#include "core/rules/pattern.h"

static void apply_waivers(const struct judgement *judgement,
                          struct finding *finding)
{
    const struct list *waivers = &judgement->settings->waivers;
    const char *cluster =
        finding->cluster != NULL ? finding->cluster->place.cluster : NULL;

    for (size_t i = 0; i < waivers->count && !finding->waived_because; i++) {
        const struct waiver *waiver = waivers->items[i];

        if (waiver->rule != finding->rule ||
            !pattern_matches(waiver->selects.address, finding->address) ||
            !pattern_matches(waiver->selects.cluster, cluster))
            continue;
        if (waiver->expires != NULL && judgement->now >= waiver->ends_at)
            finding->waiver_expired_on = waiver->expires;
        else
            finding->waived_because = waiver->reason;
    }
}

static void apply_acknowledgements(const struct judgement *judgement,
                                   struct finding *finding)
{
    const struct list *entries = &judgement->plan->acknowledgements;

    if (!finding->rule->can_acknowledge ||
        !judgement->settings->values[SETTING_ACKNOWLEDGEMENTS])
        return;
    for (size_t i = 0; i < entries->count && !finding->waived_because; i++) {
        const struct acknowledgement *entry = entries->items[i];

        if (!text_equal(entry->rule, finding->rule->id) ||
            !pattern_matches(entry->address, finding->address))
            continue;
        if (entry->is_placeholder)
            finding->lacks_reason = true;
        else if (entry->is_new)
            finding->waived_because = entry->reason;
        else
            finding->acknowledged_earlier = true;
    }
}

void waivers_apply(const struct judgement *judgement, struct finding *finding)
{
    apply_waivers(judgement, finding);
    apply_acknowledgements(judgement, finding);
}
