#include "core/judge/hearing.h"

#include "core/judge/waivers.h"
#include "core/rules/inquiry.h"

/* The budget is asked each time that the findings have grown by this much. */
#define BUDGET_STEP_BYTES (64 * KIB)

struct hearing {
    const struct judge_budget *budget;
    size_t granted_bytes;
    struct error *err;
    struct waivers waivers;
    struct inquiry inquiry;
    /* By index: the rules that a finding already stands for. */
    rule_set *groups, *clusters;
    /* By group: the rules that it is for. A pass over this reads no group. */
    rule_set *concerned;
    rule_set mended_with_group, not_rejections;
    /* By group: a waived finding, by index plus one, that covers others. */
    size_t *excuses;
    rule_set excusing;
};

static rule_set bit_of(const struct rule *rule)
{
    return (rule_set)1 << rule_index(rule);
}

static rule_set set_of(const char *const *ids)
{
    rule_set set = 0;

    for (; ids != NULL && *ids != NULL; ids++)
        set |= bit_of(rule_find(*ids));
    return set;
}

static size_t finding_count(const struct hearing *hearing)
{
    return hearing->inquiry.findings.len / sizeof(struct finding);
}

static bool has_room(struct hearing *hearing)
{
    const struct judge_budget *budget = hearing->budget;
    const struct inquiry *inquiry = &hearing->inquiry;
    /* Ranking the findings makes a second copy. */
    size_t bytes = 2 * inquiry->findings.len + inquiry->arena->used;

    if (finding_count(hearing) > JUDGEMENT_MAX_FINDINGS)
        return error_set(hearing->err, ERROR_TOO_LARGE,
                         "the plan passes the limit of %d findings",
                         JUDGEMENT_MAX_FINDINGS);
    if (budget == NULL || bytes < hearing->granted_bytes + BUDGET_STEP_BYTES)
        return true;
    hearing->granted_bytes = bytes;
    return budget->allows(budget->context, bytes, hearing->err);
}

static bool run_checks(struct hearing *hearing)
{
    struct inquiry *inquiry = &hearing->inquiry;
    const struct rule *rule = inquiry->rule;
    const struct plan *plan = inquiry->plan;

    if (rule->check_plan != NULL)
        rule->check_plan(inquiry);
    for (size_t i = 0; rule->check_cluster && i < plan->clusters.count; i++) {
        const struct cluster *cluster = plan->clusters.items[i];

        if (!(hearing->clusters[i] & inquiry->self))
            rule->check_cluster(inquiry, cluster);
        if (!has_room(hearing))
            return false;
    }
    for (size_t i = 0; rule->check_group && i < plan->groups.count; i++) {
        if (hearing->concerned[i] & ~hearing->groups[i] & inquiry->self)
            rule->check_group(inquiry, plan_group(plan, i));
        if (!has_room(hearing))
            return false;
    }
    return has_room(hearing);
}

static struct finding *finding_at(const struct hearing *hearing, size_t index)
{
    return (struct finding *)hearing->inquiry.findings.bytes + index;
}

/* The rules that the running one lists as those it stands for. */
static rule_set listed_by(const struct inquiry *inquiry)
{
    const int32_t *severities = inquiry->settings->severities;
    rule_set set = set_of(inquiry->rule->stands_for);

    for (size_t i = 0; inquiry->rule->yields_to_stricter && i < rule_count;
         i++) {
        if (severities[i] > severities[rule_index(inquiry->rule)])
            set &= ~((rule_set)1 << i);
    }
    return set;
}

/* A waived or lowered loss is still told. A rejection like that is doubted. */
static rule_set standing_of(const struct hearing *hearing,
                            const struct finding *finding, rule_set listed)
{
    if (!finding->rule->is_rejection)
        return listed;
    if (finding->severity != SEVERITY_ERROR || finding->waived_because != NULL)
        return 0;
    return finding->group != NULL ? hearing->mended_with_group
                                  : hearing->not_rejections;
}

static void speak_for(struct hearing *hearing, size_t index,
                      const struct node_group *group, rule_set listed)
{
    const struct finding *finding = finding_at(hearing, index);

    hearing->groups[group->index] |= standing_of(hearing, finding, listed);
    if (finding->waived_because != NULL &&
        (hearing->inquiry.self & hearing->excusing))
        hearing->excuses[group->index] = index + 1;
}

static bool is_waived(const struct inquiry *inquiry, const struct rule *rule,
                      const struct cluster *cluster,
                      const struct node_group *group)
{
    struct inquiry trial = { .rule = rule };
    struct finding *finding = group != NULL ? find_in_group(&trial, group)
                                            : find_in_cluster(&trial, cluster);
    struct error ignored; /* Past the limit on matching, nothing is waived. */
    bool waived = waivers_apply(inquiry->waivers, finding, &ignored) &&
                  finding->waived_because != NULL;

    buffer_free(&trial.findings);
    return waived;
}

/* Covered, if the rule finds nothing once the waived losses are left out. */
static void inherit_waiver(struct hearing *hearing, struct finding *finding,
                           rule_set *answered)
{
    struct inquiry trial = hearing->inquiry;
    size_t excuse = 0;

    for (const struct member *each = finding->cluster->members; each != NULL;
         each = each->next) {
        size_t index = each->group->index;

        answered[index] =
            hearing->excuses[index] > 0 ? trial.self : hearing->groups[index];
        if (excuse == 0)
            excuse = hearing->excuses[index];
    }
    if (excuse == 0)
        return;
    trial.answered = answered;
    trial.findings = trial.mentions = (struct buffer){ 0 };
    finding->rule->check_cluster(&trial, finding->cluster);
    if (trial.findings.len == 0)
        finding->waived_because =
            finding_at(hearing, excuse - 1)->waived_because;
    buffer_free(&trial.findings);
    buffer_free(&trial.mentions);
}

static bool waive(struct hearing *hearing, size_t first, enum severity severity)
{
    const struct inquiry *inquiry = &hearing->inquiry;
    rule_set *answered =
        inquiry->rule->waived_with != NULL
            ? xcalloc(inquiry->plan->groups.count + 1, sizeof *answered)
            : NULL;
    bool ok = true;

    for (size_t i = first; ok && i < finding_count(hearing); i++) {
        struct finding *finding = finding_at(hearing, i);

        finding->severity = severity;
        ok = waivers_apply(&hearing->waivers, finding, hearing->err);
        if (answered != NULL && finding->waived_because == NULL)
            inherit_waiver(hearing, finding, answered);
    }
    free(answered);
    return ok;
}

/* Lets the findings of the rule that has just run stand for later rules. */
static void let_stand(struct hearing *hearing, size_t first)
{
    struct buffer *kept = &hearing->inquiry.mentions;
    const struct mention *mentions = (struct mention *)kept->bytes;
    rule_set listed = listed_by(&hearing->inquiry);

    for (size_t i = first; i < finding_count(hearing); i++) {
        const struct finding *finding = finding_at(hearing, i);

        if (finding->group != NULL)
            speak_for(hearing, i, finding->group, listed);
        else if (finding->cluster != NULL && !finding->leaves_nodes)
            hearing->clusters[finding->cluster->index] |=
                standing_of(hearing, finding, listed);
    }
    for (size_t i = 0; i < kept->len / sizeof *mentions; i++)
        speak_for(hearing, mentions[i].finding, mentions[i].group, listed);
    buffer_truncate(kept, 0);
}

static void classify_rules(struct hearing *hearing)
{
    for (size_t i = 0; i < rule_count; i++) {
        const struct rule *rule = all_rules[i];

        hearing->excusing |= set_of(rule->waived_with);
        if (!rule->is_rejection)
            hearing->not_rejections |= (rule_set)1 << i;
        if (!rule->is_rejection && !rule->outlasts_rejections)
            hearing->mended_with_group |= (rule_set)1 << i;
    }
}

static void classify_groups(struct hearing *hearing)
{
    const struct inquiry *inquiry = &hearing->inquiry;
    rule_set for_untagged = 0;

    for (size_t i = 0; i < rule_count; i++)
        for_untagged |= (rule_set)all_rules[i]->judges_untagged << i;
    for (size_t i = 0; i < inquiry->plan->groups.count; i++) {
        const struct node_group *group = plan_group(inquiry->plan, i);

        /* A group that the plan leaves out can change through its cluster. */
        if (!group->change.omitted || group->reached_by != NULL)
            hearing->concerned[i] =
                inquiry_covers(inquiry, group) ? ~(rule_set)0 : for_untagged;
    }
}

static bool hear_rule(struct hearing *hearing, size_t index)
{
    struct inquiry *inquiry = &hearing->inquiry;
    enum severity severity =
        (enum severity)inquiry->settings->severities[index];
    size_t first = finding_count(hearing);

    if (severity == SEVERITY_OFF)
        return true;
    inquiry->rule = all_rules[index];
    inquiry->self = (rule_set)1 << index;
    if (!run_checks(hearing))
        return false;
    if (finding_count(hearing) == first)
        return true;
    if (!waive(hearing, first, severity))
        return false;
    let_stand(hearing, first);
    return true;
}

bool hear_rules(struct judgement *judgement, const struct judge_budget *budget,
                struct error *err)
{
    const struct plan *plan = judgement->plan;
    struct hearing hearing = {
        .budget = budget,
        .err = err,
        .inquiry = { plan, judgement->settings, judgement->now,
                     .arena = &judgement->arena },
        .groups = xcalloc(plan->groups.count + 1, sizeof(rule_set)),
        .concerned = xcalloc(plan->groups.count + 1, sizeof(rule_set)),
        .excuses = xcalloc(plan->groups.count + 1, sizeof(size_t)),
        .clusters = xcalloc(plan->clusters.count + 1, sizeof(rule_set)),
    };
    struct inquiry *inquiry = &hearing.inquiry;
    bool ok = true;

    inquiry->answered = hearing.groups;
    inquiry->waivers = &hearing.waivers;
    inquiry->is_waived = is_waived;
    classify_rules(&hearing);
    classify_groups(&hearing);
    waivers_init(&hearing.waivers, judgement);
    for (size_t i = 0; ok && i < rule_count; i++)
        ok = hear_rule(&hearing, i);
    waivers_free(&hearing.waivers);
    judgement->findings = (struct finding *)inquiry->findings.bytes;
    judgement->finding_count = finding_count(&hearing);
    buffer_free(&inquiry->mentions);
    free(hearing.groups);
    free(hearing.concerned);
    free(hearing.clusters);
    free(hearing.excuses);
    return ok;
}
