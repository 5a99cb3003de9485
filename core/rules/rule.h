/* A rule is a check, its wording, and one row in the registry. */
#ifndef CORE_RULES_RULE_H
#define CORE_RULES_RULE_H

#include <stddef.h>

#include "core/rules/severity.h"

struct rule {
    const char *id;
    enum severity severity;
};

/* Rules run, and are listed, in this order. */
extern const struct rule *const all_rules[];
extern const size_t rule_count;

size_t rule_index(const struct rule *rule);

#endif
