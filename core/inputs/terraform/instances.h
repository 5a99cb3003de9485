/* The plan's resource instances, by their blocks in the wiring. */
#ifndef CORE_INPUTS_TERRAFORM_INSTANCES_H
#define CORE_INPUTS_TERRAFORM_INSTANCES_H

#include "core/inputs/terraform/wiring.h"

#define MAX_MODULE_DEPTH 32

/* A resource instance's place in the wiring. */
struct site {
    const char *address;
    struct block *block;
    /* From the root inwards: each module, and its instance's address. */
    const struct wired_module *scopes[MAX_MODULE_DEPTH + 1];
    size_t prefix_lens[MAX_MODULE_DEPTH + 1];
    size_t depth;
    const char *key;
};

/* A resource that another may be tied to. */
struct target {
    void *resource;
    const char *address;
    struct block *block;
    struct target *next;   /* Of the same block. */
    struct target *plugin; /* Of a cluster. */
};

/* Start from `{ .wiring = wiring }`. */
struct instances {
    struct wiring *wiring;
    struct arena arena;
    struct table by_module; /* From a block and a module instance around it. */
    struct buffer key;
};

void instances_free(struct instances *instances);

/* Walks module.a["x"].module.b.TYPE.NAME[0]. False if no kind's is there. */
bool instances_locate(struct wiring *wiring, const char *address,
                      struct site *site);

/* Tells the change its provider too. NULL if the wiring lacks the address. */
struct target *instances_add(struct instances *instances, const char *address,
                             struct change *change, void *resource);

/* Whether a tie to either of two resources would be judged the same. */
typedef bool likeness(const void *resource, const void *other);

/*
 * The instance of `block` that a tie of the site's takes: the one with the
 * tie's key, or else the only one in the innermost module instance that has
 * both. NULL if that is not shown, or `block` is NULL. Add them all first.
 */
struct target *instances_find(struct instances *instances,
                              const struct block *block,
                              const struct site *from, struct tie *tie,
                              likeness *are_alike);

#endif
