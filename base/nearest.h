/* Finds the valid word that a mistyped one was likely meant to be. */
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include <stddef.h>

/* Start from `{ .typed = word }`, offer each valid word, and read `word`. */
struct nearest {
    const char *typed;
    const char *word;
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *valid);

#endif
