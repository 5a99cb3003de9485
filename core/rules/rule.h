/* A rule is a check, its wording, and one row in the registry. */
#ifndef CORE_RULES_RULE_H
#define CORE_RULES_RULE_H

#include <stdbool.h>
#include <stddef.h>

#include "core/rules/severity.h"

struct advice;
struct cluster;
struct judge;
struct node_group;

struct rule {
    const char *id;
    enum severity severity;
    const char *summary; /* One line. */
    const char *manual;  /* Paragraphs, one a line. */

    bool is_fixed;         /* No policy may lower or waive it. */
    bool can_acknowledge;  /* With a nodebounds_allow block. */
    bool judges_any_group; /* Also a refused one, or a plain scaling group. */

    /* Any of these. A cluster with a refused group is not offered. */
    void (*check_plan)(struct judge *judge);
    void (*check_cluster)(struct judge *judge, struct cluster *cluster);
    void (*check_group)(struct judge *judge, struct node_group *group);

    void (*describe)(struct advice *advice);
};

#define MAX_RULES 48

/* Rules run, and are listed, in this order. */
extern const struct rule *const all_rules[];
extern const size_t rule_count;

size_t rule_index(const struct rule *rule);

/* NULL if there is none. */
const struct rule *rule_find(const char *id);
const char *rule_nearest(const char *id);

#endif
