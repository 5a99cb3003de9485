/* What a rule's check works with. It can change nothing, and sees no other. */
#ifndef CORE_RULES_INQUIRY_H
#define CORE_RULES_INQUIRY_H

#include "core/kinds/kind.h"
#include "core/rules/finding.h"
#include "core/rules/settings.h"

/* A group that a finding speaks for, beside its own. */
struct mention {
    size_t finding;
    const struct node_group *group;
};

/* The judge fills this in. A rule reads only the first three. */
struct inquiry {
    const struct plan *plan;
    const struct settings *settings;
    int64_t now;

    const struct rule *rule;
    rule_set self;
    const rule_set
        *answered; /* By group: the rules that a finding stands for. */
    struct arena *arena;
    struct buffer findings, mentions; /* Arrays of those structs. */
    struct waivers *waivers;
    bool (*is_waived)(const struct inquiry *inquiry, const struct rule *rule,
                      const struct cluster *cluster,
                      const struct node_group *group);
};

static inline int32_t inquiry_setting(const struct inquiry *inquiry,
                                      enum setting setting)
{
    return inquiry->settings->values[setting];
}

/* False for an untagged Auto Scaling group, unless the policy wants them all.
 */
static inline bool settings_cover(const struct settings *settings,
                                  const struct node_group *group)
{
    return !group_is_untagged(group) ||
           settings->values[SETTING_ALL_AUTOSCALING_GROUPS];
}

static inline bool inquiry_covers(const struct inquiry *inquiry,
                                  const struct node_group *group)
{
    return settings_cover(inquiry->settings, group);
}

/*
 * Whether the judge has a finding about this group that stands for the running
 * rule. Such a group is not offered to check_group; a sum may leave it out.
 */
static inline bool inquiry_is_answered(const struct inquiry *inquiry,
                                       const struct node_group *group)
{
    return (inquiry->answered[group->index] & inquiry->self) != 0;
}

static inline bool inquiry_rule_is_on(const struct inquiry *inquiry,
                                      const char *id)
{
    return inquiry->settings->severities[rule_index(rule_find(id))] !=
           SEVERITY_OFF;
}

/*
 * Whether a finding of that rule would be waived or acknowledged: about the
 * group, or if that is NULL, about the cluster.
 */
static inline bool inquiry_is_waived(const struct inquiry *inquiry,
                                     const char *id,
                                     const struct cluster *cluster,
                                     const struct node_group *group)
{
    return inquiry->is_waived(inquiry, rule_find(id), cluster, group);
}

/* Each adds a finding of the running rule, valid until the next is added. */
struct finding *find_in_plan(struct inquiry *inquiry);
struct finding *find_in_cluster(struct inquiry *inquiry,
                                const struct cluster *cluster);
struct finding *find_in_group(struct inquiry *inquiry,
                              const struct node_group *group);

/* Adds one if the group has this fault. Its `detail` is the rejection. */
const struct rejection *find_rejection(struct inquiry *inquiry,
                                       const struct node_group *group,
                                       enum fault fault);

/* Has the newest finding speak for this group too. */
void inquiry_mention(struct inquiry *inquiry, const struct node_group *group);

/* A copy that lives as long as the findings, for their `detail`. */
const void *inquiry_keep(struct inquiry *inquiry, const void *detail,
                         size_t bytes);

#endif
