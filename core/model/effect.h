/* One thing that the apply does to one group. */
#ifndef CORE_MODEL_EFFECT_H
#define CORE_MODEL_EFFECT_H

#include "core/model/capacity.h"

struct node_group;

enum effect_type {
    EFFECT_CREATED,
    EFFECT_RESIZED,
    EFFECT_ROLLED, /* Every node is replaced, and the group stays. */
    EFFECT_DESTROYED,
    EFFECT_REJECTED,
    EFFECT_UNKNOWN,
};

/* Why the provider or the cloud will refuse a change. */
enum fault {
    FAULT_MIN_ABOVE_MAX = 1 << 0,
    FAULT_MIN_ABOVE_DESIRED = 1 << 1,
    FAULT_MAX_BELOW_DESIRED = 1 << 2,
    FAULT_MAX_UNAVAILABLE = 1 << 3,
    FAULT_NAME_TAKEN = 1 << 4,
    FAULT_SETTINGS = 1 << 5,
};

/* A kind's own words for a fault. */
struct refusal {
    const char *because;
    const char *fix;
};

struct rejection {
    enum fault fault;
    const struct refusal *refusal;   /* With FAULT_SETTINGS. */
    const struct node_group *holder; /* With FAULT_NAME_TAKEN. */
};

/* When a destroyed group's replacement exists. */
enum succession {
    SUCCESSOR_NONE,
    SUCCESSOR_FIRST,
    SUCCESSOR_LATER,
};

/* A group's effects are listed in the order in which they happen. */
struct effect {
    struct effect *next;
    enum effect_type type;
    struct capacity before, after; /* Of the group, or of its replacement. */
    union {
        enum succession succession; /* EFFECT_DESTROYED */
        struct rejection rejection; /* EFFECT_REJECTED */
    };
};

#endif
