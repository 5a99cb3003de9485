/*
 * The credentials to sign with in each account, cached, and renewed before they
 * expire. Safe to use from several threads at once.
 */
#ifndef CLIENTS_AWS_KEYRING_H
#define CLIENTS_AWS_KEYRING_H

#include <stddef.h>

#include "clients/aws/arn.h"
#include "clients/aws/session.h"

struct aws_keyring;

/*
 * Reads the environment and calls no one. With a `role`, which is copied, that
 * role is assumed in each account. `endpoints` must outlive the keyring.
 * aws_keyring_free() accepts NULL.
 */
MUST_USE struct aws_keyring *
aws_keyring_new(const char *role, const struct aws_endpoints *endpoints,
                struct error *err);
void aws_keyring_free(struct aws_keyring *keyring);

/* Start from `{ .place = ... }`, whose region is the one where STS is asked. */
struct aws_account {
    struct aws_place place;
    struct aws_credentials credentials; /* The caller clears them. */
    struct error failure;               /* Why there are none. */
};

/* Gives every account credentials or a failure. */
void aws_keyring_unlock(struct aws_keyring *keyring,
                        struct aws_session *session,
                        struct aws_account *accounts, size_t count);

/*
 * Tell the keyring how a signed call went. Once AWS has refused credentials,
 * all are renewed at their next use, whatever their dates say.
 */
void aws_keyring_observe(struct aws_keyring *keyring,
                         const struct aws_reply *reply);

#endif
