#include "base/text.h"

size_t utf8_encode(uint32_t character, char out[static 4])
{
    static const unsigned char lead[] = { 0, 0x00, 0xC0, 0xE0, 0xF0 };
    size_t len = character < 0x80      ? 1
                 : character < 0x800   ? 2
                 : character < 0x10000 ? 3
                                       : 4;

    for (size_t i = len - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (character & 0x3F));
        character >>= 6;
    }
    out[0] = (char)(lead[len] | character);
    return len;
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

uint32_t utf8_next(const char **text)
{
    static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    const char *start = (*text)++;
    unsigned char lead = (unsigned char)*start;

    if (lead < 0x80)
        return lead;
    if (lead < 0xC0 || lead > 0xF4)
        return REPLACEMENT_CHARACTER;

    size_t len = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t character = lead & (0x7FU >> len);
    for (size_t i = 1; i < len; i++) {
        if (!is_continuation(start[i]))
            return REPLACEMENT_CHARACTER;
        character = character << 6 | ((unsigned char)start[i] & 0x3FU);
    }
    if (character < smallest[len] || character > 0x10FFFF ||
        (character >= 0xD800 && character <= 0xDFFF))
        return REPLACEMENT_CHARACTER;
    *text = start + len;
    return character;
}

size_t utf8_cut(const char *text, size_t max_bytes)
{
    size_t len = strnlen(text, max_bytes);

    while (len > 0 && is_continuation(text[len]))
        len--;
    return len;
}

bool character_is_visible(uint32_t character)
{
    static const uint32_t hidden[][2] = {
        { 0x0000, 0x001F }, { 0x007F, 0x009F }, { 0x061C, 0x061C },
        { 0x200B, 0x200F }, { 0x2028, 0x202E }, { 0x2060, 0x2069 },
        { 0xFEFF, 0xFEFF },
    };

    for (size_t i = 0; i < ARRAY_LEN(hidden) && character >= hidden[i][0];
         i++) {
        if (character <= hidden[i][1])
            return false;
    }
    return true;
}

bool text_is_printable(const char *text)
{
    while (*text != '\0') {
        uint32_t character = utf8_next(&text);

        if (!character_is_visible(character) ||
            character == REPLACEMENT_CHARACTER)
            return false;
    }
    return true;
}

void text_add_visible(struct buffer *out, const char *text)
{
    while (*text != '\0') {
        const char *plain = text;
        char bytes[4];

        while (*text >= ' ' && *text <= '~' && *text != '`')
            text++;
        buffer_append(out, plain, (size_t)(text - plain));
        if (*text == '\0')
            break;

        uint32_t character = utf8_next(&text);
        if (!character_is_visible(character) ||
            (character == '`' && *text == '`'))
            buffer_printf(out, "\\u%04x", character);
        else
            buffer_append(out, bytes, utf8_encode(character, bytes));
    }
}

void text_add_shell_quoted(struct buffer *out, const char *text)
{
    buffer_add_char(out, '\'');
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            buffer_add(out, "'\\''");
        else
            buffer_add_char(out, *text);
    }
    buffer_add_char(out, '\'');
}

void text_add_camel_case(struct buffer *out, const char *snake_case)
{
    for (const char *c = snake_case; *c != '\0'; c++) {
        if (*c == '_' && c[1] >= 'a' && c[1] <= 'z')
            buffer_add_char(out, (char)(*++c - 'a' + 'A'));
        else
            buffer_add_char(out, *c);
    }
}
