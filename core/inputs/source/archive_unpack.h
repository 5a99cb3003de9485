/* From an archive's bytes to its tree, under limits on all that can grow. */
#ifndef CORE_INPUTS_SOURCE_ARCHIVE_UNPACK_H
#define CORE_INPUTS_SOURCE_ARCHIVE_UNPACK_H

#include "core/inputs/source/archive_tree.h"

/* Keeps the text of HCL files and of lists of modules, and of no others. */
MUST_USE bool unpack_archive(struct archive_tree *tree, const char *bytes,
                             size_t len, struct error *err);

#endif
