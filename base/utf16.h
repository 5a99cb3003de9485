/* UTF-16, which PowerShell's `>` writes, to UTF-8, in pieces. */
#ifndef BASE_UTF16_H
#define BASE_UTF16_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

struct utf16_decoder {
    bool big_endian;
    bool has_half_unit;
    unsigned char half_unit;
    uint32_t high_surrogate;
};

/*
 * Whether text that starts with these bytes is UTF-16: it has a byte order
 * mark, or starts with an ASCII character. If so, readies `decoder`.
 */
bool utf16_detect(struct utf16_decoder *decoder, const char start[static 2]);

/* A byte order mark comes out as UTF-8's; a lone surrogate as U+FFFD. */
void utf16_decode(struct utf16_decoder *decoder, const char *bytes, size_t len,
                  struct buffer *out);

/*
 * Adds one UTF-16 code unit to `out`. A high surrogate waits in *pending for
 * its other half; utf16_flush() gives up on it.
 */
void utf16_add_unit(uint32_t *pending, uint32_t unit, struct buffer *out);
void utf16_flush(uint32_t *pending, struct buffer *out);

/* Makes a whole file's bytes UTF-8 without a byte order mark. */
void text_make_plain_utf8(struct buffer *text);

#endif
