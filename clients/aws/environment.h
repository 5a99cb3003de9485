#ifndef CLIENTS_AWS_ENVIRONMENT_H
#define CLIENTS_AWS_ENVIRONMENT_H

#include <stdlib.h>

/* NULL if unset or empty: CI systems set what they lack to "". */
static inline const char *aws_variable(const char *name)
{
    const char *value = getenv(name);

    return value != NULL && *value != '\0' ? value : NULL;
}

#endif
