/* cmocka, and a way to run each row of a table as a test of its own. */
#ifndef TESTS_UNIT_ROWS_H
#define TESTS_UNIT_ROWS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/alloc.h"
#include "base/macros.h"

/* A row starts with its name, and is its test's state. Counts the failures. */
#define RUN_ROWS(rows, test)                                                   \
    run_rows(#rows, rows, ARRAY_LEN(rows), sizeof *(rows), test)

static inline int run_rows(const char *group, void *rows, size_t count,
                           size_t row_bytes, CMUnitTestFunction test)
{
    struct CMUnitTest *tests = xcalloc(count, sizeof *tests);

    for (size_t i = 0; i < count; i++) {
        void *row = (char *)rows + i * row_bytes;

        tests[i] = (struct CMUnitTest){ *(const char **)row, test,
                                        .initial_state = row };
    }
    int failures = _cmocka_run_group_tests(group, tests, count, NULL, NULL);
    free(tests);
    return failures;
}

#endif
