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

#endif
