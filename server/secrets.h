/*
 * Bearer tokens or HMAC keys, one a line. Any one of them is accepted, so they
 * can be rotated. Safe to use from any thread.
 */
#ifndef SERVER_SECRETS_H
#define SERVER_SECRETS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

struct secrets;

/*
 * Both fail unless there is at least one secret. `path` is borrowed; `origin`
 * names the text in an error. secrets_free() accepts NULL.
 */
MUST_USE struct secrets *secrets_from_file(const char *path, struct error *err);
MUST_USE struct secrets *secrets_from_text(const char *text, const char *origin,
                                           struct error *err);
void secrets_free(struct secrets *secrets);

/* Reads the file again. On failure the secrets stay as they were. */
MUST_USE bool secrets_reload(struct secrets *secrets, struct error *err);

/* The time that these take tells nothing of how close a guess was. */
bool secrets_match_token(struct secrets *secrets, const char *token);
bool secrets_match_signature(struct secrets *secrets, const char *body,
                             size_t len, const char *hmac_sha512_hex);

#endif
