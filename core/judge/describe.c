/* Adds to a rule's words what only the judge knows: how to accept a finding. */
#include "core/judge/judgement.h"
#include "core/rules/advice.h"

/* One block covers this many findings, so that no fix grows without end. */
#define BLOCK_ENTRIES 100

static void add_block(const struct judgement *judgement, struct advice *advice)
{
    const struct finding *each = advice->finding;
    const struct finding *end = judgement->findings + judgement->finding_count;
    struct allowance allowances[BLOCK_ENTRIES];
    size_t count = 0;

    for (; each < end && count < BLOCK_ENTRIES; each++) {
        if (each->allowance > 0)
            allowances[count++] =
                (struct allowance){ each->rule->id, each->address };
    }
    say(&advice->fix,
        "\nIf %s meant, say so in the same change, with your reason in place "
        "of " PLACEHOLDER_REASON ":",
        count > 1 ? "the losses are" : "the loss is");
    judgement->plan->tool->acknowledge(&advice->fix, allowances, count,
                                       judgement->plan->last_block_number + 1 +
                                           (advice->finding->allowance - 1) /
                                               BLOCK_ENTRIES);
}

static void advise_acknowledging(const struct judgement *judgement,
                                 struct advice *advice)
{
    const struct finding *finding = advice->finding;
    struct buffer *fix = &advice->fix;

    if (judgement->plan->tool->acknowledge == NULL ||
        !judgement->settings->values[SETTING_ACKNOWLEDGEMENTS]) {
        say(fix, "\nIf the loss is meant, waive %s for it in the policy.",
            finding->rule->id);
        return;
    }
    if (finding->lacks_reason) {
        say(fix, "\nIts acknowledgement does not count while the reason "
                 "is " PLACEHOLDER_REASON
                 ". If the loss is meant, write the real reason there.");
        return;
    }
    if (finding->acknowledged_earlier)
        say(fix,
            "\nAn earlier change acknowledged this, which no longer counts.");
    if ((finding->allowance - 1) % BLOCK_ENTRIES == 0)
        add_block(judgement, advice);
    else
        say(fix, "\nIf the loss is meant, the block under an earlier finding "
                 "acknowledges this one too.");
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
