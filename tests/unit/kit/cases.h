/*
 * Tables of scenes, with what must be found in each. A file of tests/unit/rules
 * ends with RULE_CASES(table), and rules_test.c runs them all.
 */
#ifndef TESTS_UNIT_KIT_CASES_H
#define TESTS_UNIT_KIT_CASES_H

#include "tests/unit/kit/scene.h"
#include "tests/unit/rows.h"

#define CASE_MAX_PHRASES 4

struct rule_case {
    const char *name;
    const char *rule; /* NULL for a case that is about no one rule. */
    bool fires;
    struct scene scene;

    /* As trial_findings() has them. If NULL: none, or only the rule's own. */
    const char *findings;
    /* In the rule's words if it fires, and otherwise in any finding's. */
    const char *says[CASE_MAX_PHRASES], *omits[CASE_MAX_PHRASES];
};

/* Each starts a row, and the scene comes next. */
#define FIRES(id, when) id " fires: " when, .rule = (id), .fires = true
#define MISSES(id, when) id " is silent: " when, .rule = (id), .fires = false
#define CASE(name) name, .fires = false

/* For RUN_ROWS(). */
void test_case(void **state);

struct case_table {
    const char *file;
    struct rule_case *rows;
    size_t count;
    struct case_table *next;
};

extern struct case_table *case_tables;

#define RULE_CASES(rows)                                                       \
    __attribute__((constructor)) static void list_##rows(void)                 \
    {                                                                          \
        static struct case_table table = { __FILE__, rows, ARRAY_LEN(rows),    \
                                           NULL };                             \
                                                                               \
        table.next = case_tables;                                              \
        case_tables = &table;                                                  \
    }

#endif
