/* Paths as text, with `/` between their parts. Asks no file system. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>

#include "base/alloc.h"

/*
 * `path` as seen from where `folder` is seen, with no empty part, no `.`, and
 * `..` only at its start. An absolute `path` stands alone, and what is left of
 * nothing is ".". The caller frees the result, here and below.
 */
NEVER_NULL char *path_join(const char *folder, const char *path);

/* The folder that holds `path`: "." for a bare name. */
NEVER_NULL char *path_folder(const char *path);

/* The way from `folder` to `path`. Both are absolute, and from path_join(). */
NEVER_NULL char *path_relative(const char *folder, const char *path);

/* What follows the last `/`. Borrowed from `path`. */
const char *path_name(const char *path);

/* Whether a result of path_join() lies outside the place that it starts at. */
bool path_leaves(const char *path);

#endif
