/* One set of AWS credentials. Errors never quote any part of one. */
#ifndef CLIENTS_AWS_CREDENTIALS_H
#define CLIENTS_AWS_CREDENTIALS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Start from `{ 0 }`, which holds none. */
struct aws_credentials {
    char *key_id;
    char *secret;
    char *session_token; /* NULL for long-term keys. */
    int64_t expires;     /* Seconds since 1970; INT64_MAX if not known. */
};

/* False if a part is NULL where it is needed, or cannot go in a header. */
MUST_USE bool aws_credentials_set(struct aws_credentials *credentials,
                                  const char *key_id, const char *secret,
                                  const char *session_token);

/*
 * Likewise for those that a service issued, which have a session token and an
 * RFC 3339 `expiration` that is still to come.
 */
MUST_USE bool aws_credentials_accept(struct aws_credentials *credentials,
                                     const char *key_id, const char *secret,
                                     const char *session_token,
                                     const char *expiration, struct error *err);

/* `from` must hold some. */
void aws_credentials_copy(struct aws_credentials *to,
                          const struct aws_credentials *from);

/* Wipes them, and leaves `credentials` holding none. */
void aws_credentials_clear(struct aws_credentials *credentials);

static inline bool aws_credentials_held(const struct aws_credentials *held)
{
    return held->key_id != NULL;
}

#endif
