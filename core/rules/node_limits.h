#ifndef CORE_RULES_NODE_LIMITS_H
#define CORE_RULES_NODE_LIMITS_H

#include "core/plan/plan.h"
#include "core/policy/settings.h"

/*
 * Whether the group's planned bounds pass a floor or a ceiling. No command may
 * set those: a breach that is already there blocks nobody.
 */
bool bounds_break_policy(const struct settings *settings,
                         const struct node_group *group);

#endif
