#include "core/judge/hearing.h"

#include "core/judge/waivers.h"
#include "core/rules/inquiry.h"

struct hearing {
    struct judgement *judgement;
    struct inquiry inquiry;
    /* By index: the rules that a finding already stands for. */
    rule_set *groups, *clusters;
    rule_set not_rejections;
};

static rule_set set_of(const char *const *ids)
{
    rule_set set = 0;

    for (; ids != NULL && *ids != NULL; ids++)
        set |= (rule_set)1 << rule_index(rule_find(*ids));
    return set;
}

static void run_checks(struct hearing *hearing)
{
    struct inquiry *inquiry = &hearing->inquiry;
    const struct rule *rule = inquiry->rule;
    const struct plan *plan = inquiry->plan;

    if (rule->check_plan != NULL)
        rule->check_plan(inquiry);
    for (size_t i = 0; rule->check_cluster && i < plan->clusters.count; i++) {
        const struct cluster *cluster = plan->clusters.items[i];

        if (cluster->members != NULL && !(hearing->clusters[i] & inquiry->self))
            rule->check_cluster(inquiry, cluster);
    }
    for (size_t i = 0; rule->check_group && i < plan_listed_count(plan); i++) {
        const struct node_group *group = plan_group(plan, i);

        if (!inquiry_is_answered(inquiry, group) &&
            (rule->judges_untagged || inquiry_covers(inquiry, group)))
            rule->check_group(inquiry, group);
    }
}

/* A waived or lowered loss is still told. A rejection like that is doubted. */
static rule_set standing_of(const struct hearing *hearing,
                            const struct finding *finding, rule_set listed)
{
    if (!finding->rule->is_rejection)
        return listed;
    return finding->severity == SEVERITY_ERROR && !finding->waived_because
               ? hearing->not_rejections
               : 0;
}

/* Settles the findings of the rule that has just run, from the `first` on. */
static void settle(struct hearing *hearing, size_t first,
                   enum severity severity)
{
    struct inquiry *inquiry = &hearing->inquiry;
    struct finding *findings = (struct finding *)inquiry->findings.bytes;
    const struct mention *mentions = (struct mention *)inquiry->mentions.bytes;
    size_t count = inquiry->findings.len / sizeof *findings;
    rule_set listed = count > first ? set_of(inquiry->rule->stands_for) : 0;

    for (size_t i = first; i < count; i++) {
        struct finding *finding = &findings[i];

        finding->severity = severity;
        waivers_apply(hearing->judgement, finding);

        rule_set standing = standing_of(hearing, finding, listed);
        if (finding->group != NULL)
            hearing->groups[finding->group->index] |= standing;
        if (finding->cluster != NULL &&
            (finding->group == NULL || finding->rule->is_rejection))
            hearing->clusters[finding->cluster->index] |= standing;
    }
    for (size_t i = 0; i < inquiry->mentions.len / sizeof *mentions; i++)
        hearing->groups[mentions[i].group->index] |=
            standing_of(hearing, &findings[mentions[i].finding], listed);
    buffer_truncate(&inquiry->mentions, 0);
}

void hear_rules(struct judgement *judgement)
{
    const struct plan *plan = judgement->plan;
    struct hearing hearing = {
        .judgement = judgement,
        .inquiry = { plan, judgement->settings, judgement->now,
                     .arena = &judgement->arena },
        .groups = xcalloc(plan->groups.count + 1, sizeof(rule_set)),
        .clusters = xcalloc(plan->clusters.count + 1, sizeof(rule_set)),
    };
    struct inquiry *inquiry = &hearing.inquiry;

    inquiry->answered = hearing.groups;
    for (size_t i = 0; i < rule_count; i++)
        hearing.not_rejections |= (rule_set)!all_rules[i]->is_rejection << i;
    for (size_t i = 0; i < rule_count; i++) {
        enum severity severity =
            (enum severity)inquiry->settings->severities[i];
        size_t first = inquiry->findings.len / sizeof(struct finding);

        if (severity == SEVERITY_OFF)
            continue;
        inquiry->rule = all_rules[i];
        inquiry->self = (rule_set)1 << i;
        run_checks(&hearing);
        settle(&hearing, first, severity);
    }
    judgement->findings = (struct finding *)inquiry->findings.bytes;
    judgement->finding_count = inquiry->findings.len / sizeof(struct finding);
    buffer_free(&inquiry->mentions);
    free(hearing.groups);
    free(hearing.clusters);
}
