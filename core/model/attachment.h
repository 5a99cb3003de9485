/* A resource that has no nodes, but bears on a group or a cluster. */
#ifndef CORE_MODEL_ATTACHMENT_H
#define CORE_MODEL_ATTACHMENT_H

#include "core/model/change.h"
#include "core/model/place.h"
#include "core/model/sizes.h"

enum attachment_type {
    ATTACHMENT_AUTOSCALER_TAG,
    ATTACHMENT_LAUNCH_TEMPLATE,
    ATTACHMENT_SERVERLESS, /* Lets a cluster run pods without nodes. */
};

struct launch_template {
    const char *id, *name;
    const char *machine_type;
    struct size latest_version, default_version;
    bool updates_default;
};

/* An attachment on one side of the apply. */
struct attachment_state {
    struct place place;
    bool exists;
    union {
        const char *scaling_group; /* That a tag is for. */
        struct launch_template template;
    };
};

struct attachment {
    enum attachment_type type;
    const char *address;
    struct change change;
    struct cause changed; /* By an update. */
    struct attachment_state before, after;
};

/* How a group names its launch template. */
struct template_link {
    const char *id, *name;
    const char *version; /* A number, $Latest, $Default, or NULL if unknown. */

    /* From predict/. Either is NULL where the plan does not show it. */
    const struct attachment *template;
    const struct launch_template *content; /* Of that very version. */
};

#endif
