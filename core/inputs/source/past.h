/* The source as it was before the diff. */
#ifndef CORE_INPUTS_SOURCE_PAST_H
#define CORE_INPUTS_SOURCE_PAST_H

#include "core/inputs/source/bundle.h"
#include "core/inputs/source/diff.h"

struct past {
    struct bundle *bundle; /* It has no list of modules. */

    /* A file that the diff certainly names, but whose lines are others. */
    const char *misfit;

    const struct bundle *present;
    struct hcl_run run;   /* Only its budget is used. */
    struct table by_name; /* Patches, by the last part of their path. */
    struct table
        by_folder; /* Deletions and renames, by the folder they left. */
    struct table removed_names, deleted_names; /* From var files. */
};

/*
 * False if the old code cannot be had. Close it anyway, and do not move it.
 * Folders are put back as they are asked for.
 */
MUST_USE bool past_open(struct past *past, const struct bundle *present,
                        const struct diff *diff);
void past_close(struct past *past);

/*
 * Whether some var file, of any root module, loses a line that sets the
 * variable; and whether one that set it is deleted and could not be put back.
 */
bool past_removes(const struct past *past, const char *variable);
bool past_lacks(const struct past *past, const char *variable);

#endif
