/*
 * Where this process's own credentials come from: the first that is set of the
 * environment, a web identity and a container endpoint. Never instance
 * metadata, which would lend a node's role to whoever sends a plan.
 */
#ifndef CLIENTS_AWS_SOURCE_H
#define CLIENTS_AWS_SOURCE_H

#include <stdbool.h>

#include "clients/aws/session.h"

enum aws_source_kind {
    AWS_SOURCE_NONE,
    AWS_SOURCE_ENVIRONMENT,
    AWS_SOURCE_WEB_IDENTITY,
    AWS_SOURCE_CONTAINER,
};

struct aws_source {
    enum aws_source_kind kind;
    struct aws_credentials fixed; /* The environment's. */
    char *url;                    /* STS, or the container endpoint. */
    char *token_file;             /* Read at every use: it is rotated. */
    char *token;
    char *role_arn;
    char *session_name;
};

/*
 * Reads the environment into a zeroed `source`, and calls no one. Having no
 * source is not an error; having half of one is. Call aws_source_free()
 * whatever the result.
 */
MUST_USE bool aws_source_load(struct aws_source *source,
                              const struct aws_endpoints *endpoints,
                              struct error *err);
void aws_source_free(struct aws_source *source);

/*
 * Replaces `credentials`, or leaves them as they were. If they hold some, there
 * is one attempt only, so that the look-up has time left to use those.
 */
MUST_USE bool aws_source_fetch(const struct aws_source *source,
                               struct aws_session *session,
                               struct aws_credentials *credentials,
                               struct error *err);

#endif
