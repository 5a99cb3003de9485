/* Adds to a rule's words what only the judge knows: how to accept a finding. */
#include "core/judge/judgement.h"
#include "core/rules/advice.h"

static void advise_acknowledging(const struct judgement *judgement,
                                 struct advice *advice)
{
    const struct finding *finding = advice->finding;
    const struct tool *tool = judgement->plan->tool;
    struct buffer *fix = &advice->fix;
    size_t number = judgement->plan->acknowledgements.count +
                    (size_t)(finding - judgement->findings) + 1;

    if (tool->acknowledge == NULL ||
        !judgement->settings->values[SETTING_ACKNOWLEDGEMENTS]) {
        say(fix, "\nIf the loss is meant, waive %s for it in the policy.",
            finding->rule->id);
        return;
    }
    if (finding->acknowledged_earlier)
        say(fix, "\nAn earlier change acknowledged this, which no longer "
                 "counts. If the loss is meant, give that entry a new reason:");
    else
        say(fix, "\nIf the loss is meant, say so in the same change:");
    tool->acknowledge(
        fix, &(struct allowance){ finding->rule->id, finding->address },
        finding->acknowledged_earlier ? 1 : number);
}

void judgement_describe(const struct judgement *judgement,
                        const struct finding *finding, struct advice *advice)
{
    advice->plan = judgement->plan;
    advice->settings = judgement->settings;
    advice->now = judgement->now;
    advice->breaks_policy = judgement->breaks_policy;
    advice_write(advice, finding);
    if (finding->waived_because != NULL)
        return;
    if (finding->waiver_expired_on != NULL)
        say(&advice->message, " Its waiver expired on %s.",
            finding->waiver_expired_on);
    if (finding->rule->can_acknowledge)
        advise_acknowledging(judgement, advice);
}
