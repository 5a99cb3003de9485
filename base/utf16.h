/* UTF-16 to UTF-8: files from PowerShell's `>`, and JSON's \u escapes. */
#ifndef BASE_UTF16_H
#define BASE_UTF16_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16_LE,
    ENCODING_UTF16_BE
};

/* What the byte order mark says. Without one, text is UTF-8. */
enum encoding encoding_of(const char start[static 2]);

/*
 * Converts the whole characters in `text`, and leaves the rest there for the
 * next call. A byte order mark comes out as UTF-8's. False if it is not UTF-16.
 */
MUST_USE bool utf16_convert(struct buffer *text, enum encoding encoding,
                            struct buffer *out);

/*
 * Adds one code unit to `out`. A high surrogate waits in *pending for its other
 * half; utf16_flush() gives up on it. A lone half comes out as U+FFFD.
 */
void utf16_add_unit(uint32_t *pending, uint32_t unit, struct buffer *out);
void utf16_flush(uint32_t *pending, struct buffer *out);

/*
 * Makes a whole file's bytes UTF-8 without a byte order mark. UTF-16 that is
 * damaged or has no mark stays as it is, NUL bytes and all.
 */
void text_make_plain_utf8(struct buffer *text);

#endif
