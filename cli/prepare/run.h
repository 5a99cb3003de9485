/* Grows a plan's groups together, and says what was done and what was not. */
#ifndef CLI_PREPARE_RUN_H
#define CLI_PREPARE_RUN_H

#include "cli/prepare/growth.h"

struct growth_run {
    struct eks *eks;
    bool may_write;
    long timeout_seconds;
    const char *plan_again; /* In the tool's words. */

    struct growth *growths;
    size_t count;
};

/* Prints as it goes, and returns the exit code. */
int grow_groups(const struct growth_run *run);

#endif
