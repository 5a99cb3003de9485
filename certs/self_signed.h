/* The certificate that `serve` makes for itself when it is given none. */
#ifndef CERTS_SELF_SIGNED_H
#define CERTS_SELF_SIGNED_H

#include <stdbool.h>

#include "base/error.h"

struct self_signed {
    char *cert_path, *key_path;
};

/*
 * Leaves a pair in `directory` that is good for loopback and for `host`. One
 * that is there stays, unless it is damaged, near its end or for another host.
 * Release `files` with self_signed_free(), whatever the result.
 */
MUST_USE bool self_signed_ensure(struct self_signed *files,
                                 const char *directory, const char *host,
                                 struct error *err);
void self_signed_free(struct self_signed *files);

#endif
