/* The two STS calls that issue credentials. */
#ifndef CLIENTS_AWS_STS_H
#define CLIENTS_AWS_STS_H

#include "clients/aws/reply.h"
#include "clients/aws/request.h"

/* What CloudTrail shows as the caller. */
#define STS_SESSION_NAME "nodebounds"

#define STS_ASSUME_ROLE "AssumeRole"
#define STS_ASSUME_ROLE_WITH_WEB_IDENTITY "AssumeRoleWithWebIdentity"

/* Writes the form. The caller aims the request, and signs or adds a token. */
void sts_write(struct aws_request *request, const char *action,
               const char *role_arn, const char *session_name);

/* On failure `credentials` stay as they were, and `err` names the action. */
MUST_USE bool sts_read(const struct aws_reply *reply, const char *action,
                       const char *role_arn,
                       struct aws_credentials *credentials, struct error *err);

#endif
