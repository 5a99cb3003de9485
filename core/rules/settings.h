/* What a policy comes to for one workspace. */
#ifndef CORE_RULES_SETTINGS_H
#define CORE_RULES_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/list.h"
#include "core/rules/rule.h"

/* Patterns may be NULL, which matches anything. */
struct selector {
    const char *address;
    const char *cluster;
};

/* A floor or a ceiling. */
struct node_limit {
    struct selector selects;
    int32_t nodes;
};

struct waiver {
    struct selector selects;
    const struct rule *rule;
    const char *reason;
    const char *expires; /* Its last day, or NULL. */
    int64_t ends_at;
};

enum setting {
    SETTING_FAIL_ON, /* A severity; SEVERITY_OFF is never. */
    SETTING_MAX_PLAN_AGE_MINUTES,
    SETTING_CAPACITY_LOSS_PERCENT,
    SETTING_LIVE_TOLERANCE_NODES,
    SETTING_NODE_QUOTA,
    SETTING_ALL_AUTOSCALING_GROUPS,
    SETTING_REQUIRE_GROUPS,
    SETTING_ACKNOWLEDGEMENTS,
    SETTING_COUNT,
};

#define SETTING_UNSET (-1)

/* The lists borrow their items from the policy. */
struct settings {
    int32_t values[SETTING_COUNT];
    int32_t severities[MAX_RULES]; /* By rule_index(). */
    struct list floors, ceilings, waivers;
};

/* Both are released with settings_free(). */
void settings_init_defaults(struct settings *settings);
void settings_init_unset(struct settings *settings);
void settings_free(struct settings *settings);

/* Values that `layer` sets win, and its lists are added. */
void settings_apply(struct settings *settings, const struct settings *layer);

/* Reads error, warning or never. */
bool fail_on_parse(const char *word, int32_t *severity);

#endif
