#include "base/utf16.h"

#include "base/text.h"

bool utf16_detect(struct utf16_decoder *decoder, const char start[static 2])
{
    unsigned char first = (unsigned char)start[0];
    unsigned char second = (unsigned char)start[1];
    bool little = (first == 0xFF && second == 0xFE) || (first && !second);
    bool big = (first == 0xFE && second == 0xFF) || (!first && second);

    *decoder = (struct utf16_decoder){ .big_endian = big };
    return little || big;
}

static void add_character(struct buffer *out, uint32_t character)
{
    char bytes[4];

    buffer_append(out, bytes, utf8_encode(character, bytes));
}

void utf16_flush(uint32_t *pending, struct buffer *out)
{
    if (*pending != 0)
        add_character(out, REPLACEMENT_CHARACTER);
    *pending = 0;
}

void utf16_add_unit(uint32_t *pending, uint32_t unit, struct buffer *out)
{
    bool is_high = unit >= 0xD800 && unit <= 0xDBFF;
    bool is_low = unit >= 0xDC00 && unit <= 0xDFFF;

    if (is_low && *pending != 0) {
        add_character(out,
                      0x10000 + ((*pending - 0xD800) << 10) + (unit - 0xDC00));
        *pending = 0;
        return;
    }
    utf16_flush(pending, out);
    if (is_high)
        *pending = unit;
    else
        add_character(out, is_low ? REPLACEMENT_CHARACTER : unit);
}

void utf16_decode(struct utf16_decoder *decoder, const char *bytes, size_t len,
                  struct buffer *out)
{
    for (size_t i = 0; i < len; i++) {
        uint32_t byte = (unsigned char)bytes[i];
        uint32_t half = decoder->half_unit;

        decoder->half_unit = (unsigned char)byte;
        decoder->has_half_unit = !decoder->has_half_unit;
        if (!decoder->has_half_unit)
            utf16_add_unit(
                &decoder->high_surrogate,
                decoder->big_endian ? half << 8 | byte : byte << 8 | half, out);
    }
}

void text_make_plain_utf8(struct buffer *text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    struct utf16_decoder decoder;

    if (text->len >= 2 && utf16_detect(&decoder, text->bytes)) {
        struct buffer decoded = { 0 };

        utf16_decode(&decoder, text->bytes, text->len, &decoded);
        buffer_free(text);
        *text = decoded;
    }
    if (text_starts_with(text->bytes, mark)) {
        text->len -= strlen(mark);
        memmove(text->bytes, text->bytes + strlen(mark), text->len + 1);
    }
}
