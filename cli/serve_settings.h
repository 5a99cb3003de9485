/* What the flags of `serve` name: secrets, policy, certificate, hosts. */
#ifndef CLI_SERVE_SETTINGS_H
#define CLI_SERVE_SETTINGS_H

#include "certs/self_signed.h"
#include "certs/store.h"
#include "cli/serve_flags.h"
#include "clients/tfc/hosts.h"
#include "gate/gate.h"
#include "server/secrets.h"
#include "server/watch.h"

struct serve_settings {
    struct secrets *tokens, *hmac_keys; /* Either may be NULL. */
    struct tfc_hosts tfc_hosts;
    struct gate *gate;
    struct self_signed self_signed;  /* Zeroes unless it is in use. */
    struct cert_store *certificates; /* NULL for plain HTTP. */

    struct watch watches[4]; /* Of those above that come from files. */
    size_t watch_count;
};

/*
 * Start from `{ 0 }`, and release with serve_settings_free() whatever the
 * result. Borrows `flags`. A self-signed certificate is made out to `host`.
 */
MUST_USE bool serve_settings_load(struct serve_settings *settings,
                                  const struct serve_flags *flags,
                                  const char *host, struct error *err);
void serve_settings_free(struct serve_settings *settings);

#endif
