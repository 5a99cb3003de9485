/* EKS's AMI types. What the table lacks is unknown, and is never refused. */
#ifndef CORE_MODEL_AMI_TYPES_H
#define CORE_MODEL_AMI_TYPES_H

#include <stdbool.h>

#include "core/model/machines.h"

enum ami_family {
    AMI_AL2,
    AMI_AL2023,
    AMI_BOTTLEROCKET,
    AMI_WINDOWS,
};

struct ami_type {
    const char *name;
    enum ami_family family;
    enum architecture architecture;
    const char *variant; /* The same in types that differ only in those two. */
};

/* NULL for CUSTOM too. `name` may be NULL. */
const struct ami_type *ami_type_find(const char *name);

/* What EKS takes for a group that names no type and has no image. */
const struct ami_type *ami_type_default(void);

/* The last minor version of Kubernetes 1 that has it, or 0 if none is known. */
int ami_type_last_minor(const struct ami_type *type);

/*
 * Its counterpart for that architecture and minor version, which may be
 * itself. NULL if there is none.
 */
const struct ami_type *ami_type_for(const struct ami_type *type,
                                    enum architecture architecture, int minor);

static inline bool ami_type_has_ended(const struct ami_type *type, int minor)
{
    return ami_type_last_minor(type) > 0 && minor > ami_type_last_minor(type);
}

static inline bool ami_type_is_amazon_linux(const struct ami_type *type)
{
    return type->family == AMI_AL2 || type->family == AMI_AL2023;
}

#endif
