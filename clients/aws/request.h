/* One call to AWS, and how libcurl is told to send and sign it. */
#ifndef CLIENTS_AWS_REQUEST_H
#define CLIENTS_AWS_REQUEST_H

#include <curl/curl.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "clients/aws/credentials.h"
#include "clients/aws/endpoints.h"

/* Start from `{ 0 }`. Pointers are borrowed until the call has ended. */
struct aws_request {
    struct buffer url;
    struct buffer form; /* POSTed if not empty. */
    bool is_json;       /* `form` holds JSON instead. */

    const struct aws_credentials *signer; /* NULL to send it unsigned. */
    enum aws_service service;
    const char *region;

    const char *authorization; /* That header, for an unsigned request. */
    bool bypasses_proxy;
    bool single_attempt;
};

/* Aims the request at the root of `service` in `region`. */
void aws_request_aim(struct aws_request *request,
                     const struct aws_endpoints *endpoints,
                     enum aws_service service, const char *region);

/* Escapes `value`, but not `name`. */
void aws_request_add_field(struct aws_request *request, const char *name,
                           const char *value);

/* The request and *headers, which the caller frees, must outlive `handle`. */
void aws_request_apply(const struct aws_request *request, CURL *handle,
                       struct curl_slist **headers);

/* Leaves the request as new. */
void aws_request_clear(struct aws_request *request);

#endif
