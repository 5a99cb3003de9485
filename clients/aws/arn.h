/*
 * ARNs and names. Whoever wrote the plan chose them, and they go into host
 * names, paths and role ARNs, so nothing leaves here unchecked. Errors do not
 * quote them.
 */
#ifndef CLIENTS_AWS_ARN_H
#define CLIENTS_AWS_ARN_H

#include <stdbool.h>

#include "base/error.h"
#include "clients/aws/endpoints.h"
#include "clients/aws/partition.h"

struct aws_place {
    const struct aws_partition *partition;
    char region[32];
    char account[13];
};

struct aws_group {
    enum aws_service service;
    const char *arn; /* Borrowed. NULL if only the name is known. */
    struct aws_place place;
    char cluster[101]; /* Empty for an Auto Scaling group. */
    char name[256];    /* On EKS, both are safe in a path as they are. */
};

/* `service` is AWS_EKS or AWS_AUTO_SCALING. `arn` may be NULL, which fails. */
MUST_USE bool aws_group_from_arn(struct aws_group *group,
                                 enum aws_service service, const char *arn,
                                 struct error *err);

/* NULL unless `arn` is an IAM role's. */
const struct aws_partition *aws_partition_of_role(const char *arn);

/* Such as "nodebounds", or with its path, "platform/nodebounds". */
bool aws_is_role_name(const char *name);

#endif
