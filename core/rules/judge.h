/* What a rule's check works with. */
#ifndef CORE_RULES_JUDGE_H
#define CORE_RULES_JUDGE_H

#include "core/kinds/kind.h"
#include "core/policy/settings.h"
#include "core/rules/judgement.h"

struct judge {
    struct plan *plan;
    const struct settings *settings;
    int64_t now;

    const struct rule *rule; /* The one that is running. */
    enum severity severity;
    struct judgement *judgement;
    size_t capacity;
};

static inline int32_t judge_setting(const struct judge *judge,
                                    enum setting setting)
{
    return judge->settings->values[setting];
}

/* False for a plain Auto Scaling group, unless the policy wants them all. */
static inline bool settings_cover(const struct settings *settings,
                                  const struct node_group *group)
{
    return !group_is_plain(group) ||
           settings->values[SETTING_ALL_AUTOSCALING_GROUPS];
}

static inline bool judge_covers(const struct judge *judge,
                                const struct node_group *group)
{
    return settings_cover(judge->settings, group);
}

/* Each adds a finding of the running rule, valid until the next is added. */
struct finding *report_plan(struct judge *judge);
struct finding *report_cluster(struct judge *judge,
                               const struct cluster *cluster);
struct finding *report_group(struct judge *judge,
                             const struct node_group *group);

/* The same, and stops the group and its cluster from being judged further. */
void report_refusal(struct judge *judge, struct node_group *group,
                    enum fault fault);

/* A copy that lives as long as the findings, for their `detail`. */
const void *judge_keep(struct judge *judge, const void *detail, size_t bytes);

#endif
