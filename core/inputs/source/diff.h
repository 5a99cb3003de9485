/* The change under review, as `git diff` prints it. */
#ifndef CORE_INPUTS_SOURCE_DIFF_H
#define CORE_INPUTS_SOURCE_DIFF_H

#include "base/buffer.h"
#include "base/table.h"
#include "core/hcl/run.h"
#include "core/inputs/source/bundle.h"

/* Start from `{ 0 }`, which changes nothing. It borrows from the bundle. */
struct diff {
    struct table by_name; /* A file's last part, to the patches of that name. */
    struct arena arena;
    const char *prefix;
    bool prefix_is_exact;

    /* Files that a diff deletes are in no source, so cannot be put back. */
    struct table unset; /* The names on the lines that var files lose. */
    bool deletes_override;
};

enum diff_effect {
    DIFF_LEAVES,
    DIFF_EDITS,
    DIFF_CREATES,
};

/* False if the text is neither empty nor a diff. */
MUST_USE bool diff_read(struct diff *diff, const struct bundle *bundle);
void diff_free(struct diff *diff);

/*
 * A patch is of this file if its path ends in the file's, and the file has all
 * the lines that the patch leaves. Then `before` gets the file as it was.
 * The search is charged to `run`.
 */
enum diff_effect diff_undo(const struct diff *diff, struct hcl_run *run,
                           const struct bundle_file *file,
                           struct buffer *before);

/* Whether some var file, of any root module, may have set it before. */
bool diff_unsets(const struct diff *diff, const char *variable);

#endif
