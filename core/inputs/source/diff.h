/* The change under review, as `git diff` prints it. */
#ifndef CORE_INPUTS_SOURCE_DIFF_H
#define CORE_INPUTS_SOURCE_DIFF_H

#include "base/buffer.h"
#include "base/list.h"
#include "base/table.h"
#include "core/hcl/run.h"

/*
 * What the diff does to one file. A file that is renamed and edited has two:
 * one that renames it, and one with hunks for its new path.
 */
struct patch {
    const char *path;     /* The new one, or for a deletion the old. */
    const char *old_path; /* Only if it renames. */
    const char *hunks;    /* At the first @@. NULL if it renames. */
    bool creates, deletes;
    bool has_top; /* Its path may start with a folder such as `new/`. */
};

/* Start from `{ 0 }`, which changes nothing. */
struct diff {
    struct list patches;
    struct arena arena;
};

/* Borrows the text. False if that is neither empty nor a diff. */
MUST_USE bool diff_read(struct diff *diff, const char *text);
void diff_free(struct diff *diff);

/*
 * False unless `text` has all the lines that the hunks leave. Then `before`
 * gets the file as it was. The work is charged to `run`.
 */
bool patch_undo(const struct patch *patch, struct hcl_run *run,
                const char *text, struct buffer *before);

/* Puts into `names` the first word of each line that the hunks remove. */
void patch_list_removed(const struct patch *patch, struct table *names);

#endif
