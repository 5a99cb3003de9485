/* A resource that has no nodes, but bears on a group or a cluster. */
#ifndef CORE_MODEL_ATTACHMENT_H
#define CORE_MODEL_ATTACHMENT_H

#include "core/model/change.h"
#include "core/model/place.h"

enum attachment_type {
    ATTACHMENT_AUTOSCALER_TAG,
};

/* An attachment on one side of the apply. */
struct attachment_state {
    struct place place;
    const char *scaling_group; /* The Auto Scaling group that it is for. */
    bool exists : 1;
};

struct attachment {
    enum attachment_type type;
    const char *address;
    struct change change;
    struct attachment_state before, after;
};

#endif
