/*
 * A validating JSON scanner that is fed in pieces and keeps no more than one
 * token. It reads one object or array, and stops after its last byte.
 */
#ifndef CORE_JSON_SCANNER_H
#define CORE_JSON_SCANNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "core/json/stops.h"

#define SCANNER_MAX_DEPTH 512
#define SCANNER_MAX_TEXT (64 * KIB)

#define KEY_CLASSES 64
#define EVERY_KEY UINT64_MAX

enum token {
    TOKEN_NONE, /* The piece is used up, or the document is complete. */
    TOKEN_MALFORMED,
    TOKEN_NOT_UTF8,
    TOKEN_TOO_DEEP,
    TOKEN_KEY,
    TOKEN_CLOSE,
    TOKEN_OBJECT,
    TOKEN_ARRAY,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_TRUE,
    TOKEN_FALSE,
    TOKEN_NULL,
};

enum scanner_state {
    EXPECT_VALUE,
    EXPECT_FIRST_VALUE,
    EXPECT_KEY,
    EXPECT_FIRST_KEY,
    EXPECT_COLON,
    EXPECT_SEPARATOR,
    IN_STRING,
    IN_ESCAPE,
    IN_UNICODE_ESCAPE,
    IN_CHARACTER,
    IN_NUMBER,
    IN_LITERAL,
    COMPLETE,
};

/* Start from `{ 0 }`; release with scanner_free(). */
struct scanner {
    /* The piece that is being read. After a fault, `next` is at its cause. */
    const char *next, *end;

    /*
     * A key, string or number, valid until the next call and without a NUL at
     * the end. It is UTF-8, with U+FFFD for \u0000 and for lone surrogates.
     */
    const char *text;
    size_t len;
    bool clipped; /* Cut short at about SCANNER_MAX_TEXT. */

    /* The rest belongs to scanner.c and skim.c. */
    enum scanner_state state;
    size_t depth;
    bool skipping;
    size_t skip_depth; /* Skipping ends with a value at this depth. */
    uint64_t wanted_keys;
    bool in_key;
    struct buffer partial; /* A token with escapes, or in several pieces. */
    const char *literal;   /* What remains of true, false or null. */
    enum token literal_token;
    unsigned number_part;
    unsigned bytes_left;           /* Of a character or a \u escape. */
    unsigned char lowest, highest; /* For the next byte of a character. */
    uint32_t code_unit, high_surrogate;
    struct stops stops;
    char closers[SCANNER_MAX_DEPTH + 1]; /* By depth: '}' or ']'. */
};

/* Borrows up to STOPS_MAX_BYTES until scanner_next() returns TOKEN_NONE. */
static inline void scanner_feed(struct scanner *scanner, const char *bytes,
                                size_t len)
{
    scanner->next = bytes;
    scanner->end = bytes + len;
    stops_map(&scanner->stops, bytes, len);
}

/* Do not call it again after a fault. */
enum token scanner_next(struct scanner *scanner);

/* Sorts keys into KEY_CLASSES, so that a set of them fits in one word. */
static inline unsigned key_class(const char *key, size_t len)
{
    return len == 0 ? 0
                    : (unsigned)(len * 7 + (unsigned char)key[0] +
                                 (size_t)(unsigned char)key[len - 1] * 3) %
                          KEY_CLASSES;
}

/*
 * After TOKEN_KEY: validates its value, but gives no tokens for it. It may do
 * the same with the members after it whose class is not in `wanted_keys`.
 */
static inline void scanner_skip_value(struct scanner *scanner,
                                      uint64_t wanted_keys)
{
    scanner->wanted_keys = wanted_keys;
    scanner->skipping = true;
    scanner->skip_depth = scanner->depth;
}

/* Likewise for the rest of the open container, its TOKEN_CLOSE included. */
static inline void scanner_skip_container(struct scanner *scanner)
{
    scanner->wanted_keys = EVERY_KEY;
    scanner->skipping = true;
    scanner->skip_depth = scanner->depth - 1;
}

void scanner_free(struct scanner *scanner);

#endif
