/* The hosts that a run task's token may be sent to. */
#ifndef CLIENTS_TFC_HOSTS_H
#define CLIENTS_TFC_HOSTS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/list.h"

struct tfc_hosts {
    struct list origins;
};

/*
 * Each name is HOST or HOST:PORT. With none, the hosts are HCP Terraform's.
 * Release with tfc_hosts_free(), whatever the result.
 */
MUST_USE bool tfc_hosts_init(struct tfc_hosts *hosts, const char *const *names,
                             size_t count, struct error *err);
void tfc_hosts_free(struct tfc_hosts *hosts);

/* An error names `field` and the host, and never the rest of `url`. */
MUST_USE bool tfc_hosts_allow(const struct tfc_hosts *hosts, const char *url,
                              const char *field, struct error *err);

/*
 * The host of an https URL, as libcurl will read it: in lower case, and with
 * its port unless that is 443. NULL for any other text, and for a URL with a
 * user name. The caller frees it.
 */
char *tfc_origin(const char *url);

#endif
