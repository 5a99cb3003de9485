#include "core/rules/judge.h"

#include "base/text.h"
#include "core/policy/pattern.h"

struct finding *report_plan(struct judge *judge)
{
    struct judgement *judgement = judge->judgement;

    if (judgement->finding_count == judge->capacity) {
        judge->capacity = judge->capacity * 2 + 16;
        judgement->findings = xrealloc(
            judgement->findings, judge->capacity * sizeof(struct finding));
    }

    struct finding *finding = &judgement->findings[judgement->finding_count++];
    *finding =
        (struct finding){ .rule = judge->rule, .severity = judge->severity };
    return finding;
}

struct finding *report_cluster(struct judge *judge,
                               const struct cluster *cluster)
{
    struct finding *finding = report_plan(judge);
    const char *name = cluster_shown_name(cluster);

    finding->cluster = cluster;
    finding->address = name != NULL ? name : cluster->members->group->address;
    return finding;
}

struct finding *report_group(struct judge *judge,
                             const struct node_group *group)
{
    struct finding *finding = report_plan(judge);

    finding->cluster = group->cluster;
    finding->group = group;
    finding->address = group->address;
    return finding;
}

void report_refusal(struct judge *judge, struct node_group *group,
                    enum fault fault)
{
    if (!(group->prediction.faults & fault))
        return;
    report_group(judge, group);
    group->refused = true;
    group->cluster->refused = true;
}

const void *judge_keep(struct judge *judge, const void *detail, size_t bytes)
{
    return memcpy(arena_alloc(&judge->plan->arena, bytes), detail, bytes);
}

static void run_rule(struct judge *judge)
{
    const struct rule *rule = judge->rule;
    const struct plan *plan = judge->plan;

    if (rule->check_plan != NULL)
        rule->check_plan(judge);
    for (size_t i = 0; rule->check_cluster && i < plan->clusters.count; i++) {
        struct cluster *cluster = plan->clusters.items[i];

        if (cluster->members != NULL &&
            (rule->judges_any_group || !cluster->refused))
            rule->check_cluster(judge, cluster);
    }
    for (size_t i = 0; rule->check_group && i < plan_listed_count(plan); i++) {
        struct node_group *group = plan_group(plan, i);

        if (rule->judges_any_group ||
            (!group->refused && judge_covers(judge, group)))
            rule->check_group(judge, group);
    }
}

static void apply_waivers(const struct judge *judge, struct finding *finding)
{
    const struct list *waivers = &judge->settings->waivers;
    const char *cluster =
        finding->cluster != NULL ? finding->cluster->place.cluster : NULL;

    for (size_t i = 0; i < waivers->count && !finding->waived_because; i++) {
        const struct waiver *waiver = waivers->items[i];

        if (waiver->rule != finding->rule ||
            !pattern_matches(waiver->selects.address, finding->address) ||
            !pattern_matches(waiver->selects.cluster, cluster))
            continue;
        if (waiver->expires != NULL && judge->now >= waiver->ends_at)
            finding->waiver_expired_on = waiver->expires;
        else
            finding->waived_because = waiver->reason;
    }
}

static void apply_acknowledgements(const struct judge *judge,
                                   struct finding *finding)
{
    const struct list *entries = &judge->plan->acknowledgements;

    if (!finding->rule->can_acknowledge ||
        !judge_setting(judge, SETTING_ACKNOWLEDGEMENTS))
        return;
    for (size_t i = 0; i < entries->count && !finding->waived_because; i++) {
        const struct acknowledgement *entry = entries->items[i];

        if (!text_equal(entry->rule, finding->rule->id) ||
            !pattern_matches(entry->address, finding->address))
            continue;
        if (entry->is_new)
            finding->waived_because = entry->reason;
        else
            finding->acknowledged_earlier = true;
    }
}

enum rank {
    RANK_ERROR,
    RANK_WARNING,
    RANK_WAIVED,
    RANK_NOTE,
    RANK_COUNT
};

static enum rank rank_of(const struct finding *finding)
{
    return finding->waived_because != NULL         ? RANK_WAIVED
           : finding->severity == SEVERITY_ERROR   ? RANK_ERROR
           : finding->severity == SEVERITY_WARNING ? RANK_WARNING
                                                   : RANK_NOTE;
}

/* A counting sort, which keeps the rules' and the plan's order in a rank. */
static void rank_findings(struct judgement *judgement)
{
    size_t counts[RANK_COUNT] = { 0 };
    size_t next[RANK_COUNT] = { 0 };
    struct finding *sorted =
        xcalloc(judgement->finding_count + 1, sizeof *sorted);

    for (size_t i = 0; i < judgement->finding_count; i++)
        counts[rank_of(&judgement->findings[i])]++;
    for (int rank = 1; rank < RANK_COUNT; rank++)
        next[rank] = next[rank - 1] + counts[rank - 1];
    for (size_t i = 0; i < judgement->finding_count; i++)
        sorted[next[rank_of(&judgement->findings[i])]++] =
            judgement->findings[i];
    free(judgement->findings);
    judgement->findings = sorted;
    judgement->summary.errors = counts[RANK_ERROR];
    judgement->summary.warnings = counts[RANK_WARNING];
    judgement->summary.waived = counts[RANK_WAIVED];
    judgement->summary.notes = counts[RANK_NOTE];
}

static void give_verdict(struct judgement *judgement)
{
    struct summary *summary = &judgement->summary;
    int32_t fail_on = judgement->settings->values[SETTING_FAIL_ON];
    bool fails = summary->errors > 0 ||
                 (fail_on == SEVERITY_WARNING && summary->warnings > 0);

    summary->groups = plan_listed_count(judgement->plan);
    for (size_t i = 0; i < summary->groups; i++)
        summary->unchecked +=
            group_outcome(plan_group(judgement->plan, i)) == OUTCOME_UNKNOWN;
    judgement->would_have_failed = fails && fail_on == SEVERITY_OFF;
    judgement->passed = !fails || fail_on == SEVERITY_OFF;
}

void judge_plan(struct judgement *judgement, struct plan *plan,
                const struct settings *settings, int64_t now)
{
    struct judge judge = { plan, settings, now, .judgement = judgement };

    *judgement =
        (struct judgement){ .plan = plan, .settings = settings, .now = now };
    for (size_t i = 0; i < rule_count; i++) {
        judge.rule = all_rules[i];
        judge.severity = (enum severity)settings->severities[i];
        if (judge.severity != SEVERITY_OFF)
            run_rule(&judge);
    }
    for (size_t i = 0; i < judgement->finding_count; i++) {
        apply_waivers(&judge, &judgement->findings[i]);
        apply_acknowledgements(&judge, &judgement->findings[i]);
    }
    rank_findings(judgement);
    give_verdict(judgement);
}

void judgement_free(struct judgement *judgement)
{
    free(judgement->findings);
    *judgement = (struct judgement){ 0 };
}
