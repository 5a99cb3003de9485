/* Where each service is: at AWS's own name, or where the environment says. */
#ifndef CLIENTS_AWS_ENDPOINTS_H
#define CLIENTS_AWS_ENDPOINTS_H

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"

enum aws_service {
    AWS_EKS,
    AWS_AUTO_SCALING,
    AWS_STS,
    AWS_SERVICE_COUNT,
};

/* As in host names, ARNs and signatures. */
const char *aws_service_name(enum aws_service service);

struct aws_endpoints {
    char *overrides[AWS_SERVICE_COUNT];
    bool fips; /* For the services without an override. */
};

/*
 * Reads AWS_USE_FIPS_ENDPOINT, AWS_ENDPOINT_URL and its per-service forms into
 * a zeroed `endpoints`. Call aws_endpoints_free() whatever the result.
 */
MUST_USE bool aws_endpoints_load(struct aws_endpoints *endpoints,
                                 struct error *err);
void aws_endpoints_free(struct aws_endpoints *endpoints);

/* Adds a URL that ends in a slash. `region` must belong to a partition. */
void aws_endpoints_add_url(const struct aws_endpoints *endpoints,
                           enum aws_service service, const char *region,
                           struct buffer *url);

#endif
