/* The credential endpoint of ECS tasks and EKS Pod Identity. */
#ifndef CLIENTS_AWS_CONTAINER_H
#define CLIENTS_AWS_CONTAINER_H

#include <stdbool.h>

#include "clients/aws/credentials.h"
#include "clients/aws/reply.h"

/*
 * Sets *url, which the caller frees, from the environment; NULL if it names no
 * endpoint. Plain HTTP is allowed only to loopback and to the agents' own
 * addresses.
 */
MUST_USE bool container_find_url(char **url, struct error *err);

/* On failure `credentials` stay as they were. */
MUST_USE bool container_read(const struct aws_reply *reply,
                             struct aws_credentials *credentials,
                             struct error *err);

#endif
