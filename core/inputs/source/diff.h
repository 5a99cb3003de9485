/* The change under review, as `git diff` prints it. */
#ifndef CORE_INPUTS_SOURCE_DIFF_H
#define CORE_INPUTS_SOURCE_DIFF_H

#include "base/buffer.h"
#include "base/table.h"
#include "core/inputs/source/bundle.h"

/* Start from `{ 0 }`, which changes nothing. It borrows from the bundle. */
struct diff {
    struct table by_name; /* A file's last part, to the patches of that name. */
    struct arena arena;
    const char *prefix;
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
 */
enum diff_effect diff_undo(const struct diff *diff,
                           const struct bundle_file *file,
                           struct buffer *before);

#endif
