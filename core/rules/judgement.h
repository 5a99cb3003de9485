/* What the rules made of a plan under a policy. */
#ifndef CORE_RULES_JUDGEMENT_H
#define CORE_RULES_JUDGEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/rules/severity.h"

struct cluster;
struct node_group;
struct plan;
struct rule;
struct settings;

/* Holds no words: its rule writes them when a report asks. */
struct finding {
    const struct rule *rule;
    const char *address;            /* NULL if about the whole plan. */
    const struct node_group *group; /* NULL unless about one group. */
    const struct cluster *cluster;  /* NULL if about the whole plan. */
    const void *detail;             /* Whatever else its rule needs. */
    const char *waived_because;     /* NULL unless waived. */
    const char *waiver_expired_on;  /* NULL unless a waiver has lapsed. */
    enum severity severity;
    bool acknowledged_earlier; /* An old acknowledgement covers nothing. */
    bool routine;              /* Shown to people only on request. */
};

struct summary {
    size_t groups, unchecked, errors, warnings, notes, waived;
};

struct judgement {
    const struct plan *plan;
    const struct settings *settings;
    int64_t now;

    bool passed;
    bool would_have_failed; /* Passed only because fail_on is "never". */
    struct summary summary;

    /* Errors, warnings, waived findings, then notes. */
    struct finding *findings;
    size_t finding_count;
};

/*
 * Borrows `plan` and `settings` until judgement_free(), and leaves marks in
 * the plan: judge it once. `now` is in seconds since 1970.
 */
void judge_plan(struct judgement *judgement, struct plan *plan,
                const struct settings *settings, int64_t now);
void judgement_free(struct judgement *judgement);

#endif
