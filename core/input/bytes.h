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

/* The first byte from `next` on that is not plain, or `end`. */
static inline const char *skip_plain(const char *next, const char *end)
{
#if VECTOR_SCAN
    for (; end - next >= VECTOR_BYTES; next += VECTOR_BYTES) {
        __m128i bytes = _mm_loadu_si128((const void *)next);
        /* The comparison is signed, so it also finds bytes above ASCII. */
        __m128i stops = _mm_or_si128(
            _mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')),
            _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                         _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
        unsigned mask = (unsigned)_mm_movemask_epi8(stops);

        if (mask != 0)
            return next + __builtin_ctz(mask);
    }
#endif
    while (next < end && is_plain(*next))
        next++;
    return next;
}

static inline const char *skip_space(const char *next, const char *end)
{
    while (next < end && is_space(*next))
        next++;
    return next;
}

#endif
