/*
 * The certificate being served. A reload changes it for new connections and
 * leaves open ones theirs. Safe to use from any thread.
 */
#ifndef CERTS_STORE_H
#define CERTS_STORE_H

#include <gnutls/gnutls.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

struct cert_store;
struct certificate;

/* Borrows the paths, of PEM files. cert_store_free() accepts NULL. */
MUST_USE struct cert_store *
cert_store_new(const char *cert_path, const char *key_path, struct error *err);
void cert_store_free(struct cert_store *store);

/*
 * Reads the files again. If they are not a matching pair, or would put an
 * expired certificate in place of a valid one, nothing changes.
 */
MUST_USE bool cert_store_reload(struct cert_store *store, struct error *err);

/* In seconds since 1970. */
int64_t cert_store_expiry(struct cert_store *store);

/*
 * Has `session` serve the current certificate. Release the result when the
 * session has ended; certificate_release() accepts NULL.
 */
struct certificate *cert_store_attach(struct cert_store *store,
                                      gnutls_session_t session);
void certificate_release(struct certificate *certificate);

#endif
