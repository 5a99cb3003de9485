/* So many nodes of one machine type. */
#ifndef CORE_MODEL_CAPACITY_H
#define CORE_MODEL_CAPACITY_H

#include "core/model/sizes.h"

struct capacity {
    struct size nodes;
    const char *instance_type;
};

#endif
