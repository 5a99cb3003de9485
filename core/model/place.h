#ifndef CORE_MODEL_PLACE_H
#define CORE_MODEL_PLACE_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Where a cluster is. Here and throughout the model, names are interned, so
 * equal pointers mean equal text, and NULL is unknown.
 */
struct place {
    const char *cloud;
    const char *account;
    const char *region; /* On Azure, the resource group. */
    const char *cluster;
    bool secret; /* Its account or region is sensitive. */
};

/* Whether nothing that is known puts them in two accounts or regions. */
static inline bool places_may_meet(const struct place *a, const struct place *b)
{
    return (a->account == NULL || b->account == NULL ||
            a->account == b->account) &&
           (a->region == NULL || b->region == NULL || a->region == b->region);
}

static inline bool providers_differ(const char *a, const char *b)
{
    return a != NULL && b != NULL && a != b;
}

/* Where a place is not known, another provider likely means another one. */
static inline bool places_may_be_one(const struct place *a,
                                     const char *a_provider,
                                     const struct place *b,
                                     const char *b_provider)
{
    return places_may_meet(a, b) &&
           (!providers_differ(a_provider, b_provider) ||
            (a->account != NULL && a->region != NULL && b->account != NULL &&
             b->region != NULL));
}

#endif
