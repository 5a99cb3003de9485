/*
 * A map of the bytes of a piece that are not plain. Making it in one pass is
 * quicker than searching from each quote, where every search must wait for the
 * one before it.
 */
#ifndef CORE_JSON_STOPS_H
#define CORE_JSON_STOPS_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#include "base/macros.h"

/* Small enough for a piece to stay in the processor's first cache. */
#define STOPS_MAX_BYTES (16 * KIB)

struct stops {
    const char *start;
    unsigned char bits[STOPS_MAX_BYTES / 8 + 2 * sizeof(uint64_t)];
};

void stops_map(struct stops *stops, const char *bytes, size_t len);

#define STOPS_REACH 56

/* A bit for each of the next STOPS_REACH bytes or more. Past the end, junk. */
static inline uint64_t stops_ahead(const struct stops *stops, const char *next)
{
    size_t at = (size_t)(next - stops->start);
    uint64_t word;

    memcpy(&word, stops->bits + at / 8, sizeof word);
    return le64toh(word) >> at % 8;
}

/* The first byte from `next` on that is not plain, or the end of the piece. */
static inline const char *stops_find(const struct stops *stops,
                                     const char *next)
{
    for (;; next += STOPS_REACH) {
        uint64_t ahead = stops_ahead(stops, next);

        if (__builtin_expect(ahead != 0, 1))
            return next + (unsigned)__builtin_ctzll(ahead);
    }
}

#endif
