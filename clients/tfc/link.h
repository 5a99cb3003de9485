/* Links from a run's outcomes to lines of its repository. */
#ifndef CLIENTS_TFC_LINK_H
#define CLIENTS_TFC_LINK_H

#include <stddef.h>

/*
 * `commit_url` is a notice's, and may be NULL. `path` starts at the
 * repository's root. The caller frees the result, which is NULL if the host's
 * form of link is not known, or if the platform would refuse the link.
 */
char *tfc_link_to_line(const char *commit_url, const char *path, size_t line);

#endif
