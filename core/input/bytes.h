/* The byte classes of JSON, and finding the end of a run of them quickly. */
#ifndef CORE_INPUT_BYTES_H
#define CORE_INPUT_BYTES_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__SSE2__) && !defined(PORTABLE_SCAN)
#define VECTOR_SCAN 1
#include <emmintrin.h>
#else
#define VECTOR_SCAN 0
#endif

#define VECTOR_BYTES 16

static inline bool is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Whether a byte in a string stands for itself: ASCII that needs no escape. */
static inline bool is_plain(char byte)
{
    return (signed char)byte >= ' ' && byte != '"' && byte != '\\';
}

/* A bit for each of the next VECTOR_BYTES that is not plain. */
#if VECTOR_SCAN
static inline unsigned find_stops(const char *next)
{
    __m128i bytes = _mm_loadu_si128((const void *)next);
    /* Swaps quote and space, so one signed comparison finds all but a
     * backslash. */
    __m128i swapped = _mm_xor_si128(bytes, _mm_set1_epi8('"' ^ ' '));

    return (unsigned)_mm_movemask_epi8(
        _mm_or_si128(_mm_cmplt_epi8(swapped, _mm_set1_epi8(' ' + 1)),
                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
}
#endif

/* The first byte from `next` on that is not plain, or `end`. */
static inline const char *skip_plain(const char *next, const char *end)
{
#if VECTOR_SCAN
    for (; end - next >= VECTOR_BYTES; next += VECTOR_BYTES) {
        unsigned stops = find_stops(next);

        if (stops != 0)
            return next + (unsigned)__builtin_ctz(stops);
    }
#endif
    while (next < end && is_plain(*next))
        next++;
    return next;
}

/* The same with fewer checks: it may read and go VECTOR_BYTES too far. */
static inline const char *skip_plain_near(const char *next, const char *limit)
{
#if VECTOR_SCAN
    do {
        unsigned stops = find_stops(next);

        if (__builtin_expect(stops != 0, 1))
            return next + (unsigned)__builtin_ctz(stops);
        next += VECTOR_BYTES;
    } while (next < limit);
    return next;
#else
    return skip_plain(next, limit);
#endif
}

static inline const char *skip_space(const char *next, const char *end)
{
    while (next < end && is_space(*next))
        next++;
    return next;
}

#endif
