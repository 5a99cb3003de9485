#include "core/json/scanner.h"

#include "base/text.h"
#include "base/utf16.h"
#include "core/json/bytes.h"
#include "core/json/skim.h"

/*
 * Each scan_*() reads from `next`, which is before `end`, and returns a token,
 * a fault, or TOKEN_NONE to go on from the new state.
 */

static enum token end_value(struct scanner *scanner, enum token token)
{
    scanner->state = scanner->depth == 0 ? COMPLETE : EXPECT_SEPARATOR;
    if (!scanner->skipping)
        return token;
    scanner->skipping = scanner->depth != scanner->skip_depth;
    return TOKEN_NONE;
}

static void start_text(struct scanner *scanner, enum scanner_state state)
{
    scanner->state = state;
    scanner->clipped = false;
    scanner->partial.len = 0;
}

static bool keeps_text(const struct scanner *scanner)
{
    return !scanner->skipping && !scanner->clipped;
}

/* Takes ASCII or whole characters, so that clipping never splits one. */
static void keep_text(struct scanner *scanner, const char *bytes, size_t len)
{
    if (!keeps_text(scanner) || len == 0)
        return;
    utf16_flush(&scanner->high_surrogate, &scanner->partial);
    if (scanner->partial.len + len > SCANNER_MAX_TEXT) {
        scanner->clipped = true;
        len = scanner->partial.len < SCANNER_MAX_TEXT
                  ? SCANNER_MAX_TEXT - scanner->partial.len
                  : 0;
    }
    buffer_append(&scanner->partial, bytes, len);
}

static void keep_code_unit(struct scanner *scanner, uint32_t unit)
{
    if (scanner->partial.len >= SCANNER_MAX_TEXT)
        scanner->clipped = true;
    if (keeps_text(scanner))
        utf16_add_unit(&scanner->high_surrogate,
                       unit != 0 ? unit : REPLACEMENT_CHARACTER,
                       &scanner->partial);
}

static void publish_partial(struct scanner *scanner)
{
    utf16_flush(&scanner->high_surrogate, &scanner->partial);
    scanner->text = buffer_text(&scanner->partial);
    scanner->len = scanner->partial.len;
}

static enum token end_string(struct scanner *scanner)
{
    if (!scanner->in_key)
        return end_value(scanner, TOKEN_STRING);
    scanner->state = EXPECT_COLON;
    return scanner->skipping ? TOKEN_NONE : TOKEN_KEY;
}

/* Most strings are plain and in one piece, and need no copy. */
static inline enum token open_string(struct scanner *scanner, bool is_key)
{
    const char *start = scanner->next + 1;
    const char *stop = stops_find(&scanner->stops, start);

    scanner->in_key = is_key;
    if (stop == scanner->end || *stop != '"' ||
        (size_t)(stop - start) > SCANNER_MAX_TEXT) {
        scanner->next = start;
        start_text(scanner, IN_STRING);
        return TOKEN_NONE;
    }
    scanner->next = stop + 1;
    scanner->text = start;
    scanner->len = (size_t)(stop - start);
    scanner->clipped = false;
    return end_string(scanner);
}

/* The ranges rule out overlong forms, surrogates and what is past U+10FFFF. */
static enum token open_character(struct scanner *scanner)
{
    unsigned char lead = (unsigned char)*scanner->next;

    if (lead < 0xC2 || lead > 0xF4)
        return TOKEN_NOT_UTF8;
    scanner->bytes_left = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    scanner->lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    scanner->highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    keep_text(scanner, scanner->next++, 1);
    scanner->state = IN_CHARACTER;
    return TOKEN_NONE;
}

static enum token scan_character(struct scanner *scanner)
{
    unsigned char byte = (unsigned char)*scanner->next;

    if (byte < scanner->lowest || byte > scanner->highest)
        return TOKEN_NOT_UTF8;
    if (keeps_text(scanner))
        buffer_add_char(&scanner->partial, *scanner->next);
    scanner->next++;
    scanner->lowest = 0x80;
    scanner->highest = 0xBF;
    if (--scanner->bytes_left == 0)
        scanner->state = IN_STRING;
    return TOKEN_NONE;
}

static enum token scan_string(struct scanner *scanner)
{
    const char *start = scanner->next;

    scanner->next = stops_find(&scanner->stops, start);
    keep_text(scanner, start, (size_t)(scanner->next - start));
    if (scanner->next == scanner->end)
        return TOKEN_NONE;
    if (*scanner->next == '\\') {
        scanner->next++;
        scanner->state = IN_ESCAPE;
        return TOKEN_NONE;
    }
    if (*scanner->next != '"')
        return open_character(scanner);
    scanner->next++;
    publish_partial(scanner);
    return end_string(scanner);
}

static enum token scan_escape(struct scanner *scanner)
{
    static const char written[] = "\"\\/bfnrt";
    static const char meant[] = "\"\\/\b\f\n\r\t";
    const char *found = written;

    while (*found != '\0' && *found != *scanner->next)
        found++;
    if (*found != '\0') {
        keep_text(scanner, meant + (found - written), 1);
        scanner->state = IN_STRING;
    } else if (*scanner->next == 'u') {
        scanner->code_unit = 0;
        scanner->bytes_left = 4;
        scanner->state = IN_UNICODE_ESCAPE;
    } else {
        return TOKEN_MALFORMED;
    }
    scanner->next++;
    return TOKEN_NONE;
}

static enum token scan_unicode_escape(struct scanner *scanner)
{
    char byte = *scanner->next;
    int letter = (byte | 0x20) - 'a';

    if (!is_digit(byte) && (letter < 0 || letter > 5))
        return TOKEN_MALFORMED;
    scanner->code_unit = scanner->code_unit << 4 |
                         (uint32_t)(is_digit(byte) ? byte - '0' : letter + 10);
    scanner->next++;
    if (--scanner->bytes_left == 0) {
        keep_code_unit(scanner, scanner->code_unit);
        scanner->state = IN_STRING;
    }
    return TOKEN_NONE;
}

enum number_part {
    NUMBER_START,
    NUMBER_SIGN,
    NUMBER_ZERO,
    NUMBER_WHOLE,
    NUMBER_POINT,
    NUMBER_FRACTION,
    NUMBER_E,
    NUMBER_EXPONENT_SIGN,
    NUMBER_EXPONENT,
    NUMBER_OVER,
};

static enum number_part next_number_part(enum number_part part, char byte)
{
    bool after_whole = part == NUMBER_ZERO || part == NUMBER_WHOLE;

    if (is_digit(byte)) {
        if (part <= NUMBER_SIGN)
            return byte == '0' ? NUMBER_ZERO : NUMBER_WHOLE;
        if (after_whole)
            return part == NUMBER_ZERO ? NUMBER_OVER : NUMBER_WHOLE;
        return part <= NUMBER_FRACTION ? NUMBER_FRACTION : NUMBER_EXPONENT;
    }
    if (byte == '-' && part == NUMBER_START)
        return NUMBER_SIGN;
    if (byte == '.' && after_whole)
        return NUMBER_POINT;
    if ((byte == 'e' || byte == 'E') &&
        (after_whole || part == NUMBER_FRACTION))
        return NUMBER_E;
    if ((byte == '+' || byte == '-') && part == NUMBER_E)
        return NUMBER_EXPONENT_SIGN;
    return NUMBER_OVER;
}

static enum token scan_number(struct scanner *scanner)
{
    const char *start = scanner->next;
    enum number_part part = scanner->number_part;

    for (; scanner->next < scanner->end; scanner->next++) {
        enum number_part following = next_number_part(part, *scanner->next);

        if (following == NUMBER_OVER)
            break;
        part = following;
    }
    scanner->number_part = part;
    keep_text(scanner, start, (size_t)(scanner->next - start));
    if (scanner->next == scanner->end)
        return TOKEN_NONE;
    if (part != NUMBER_ZERO && part != NUMBER_WHOLE &&
        part != NUMBER_FRACTION && part != NUMBER_EXPONENT)
        return TOKEN_MALFORMED;
    publish_partial(scanner);
    return end_value(scanner, TOKEN_NUMBER);
}

static enum token scan_literal(struct scanner *scanner)
{
    for (; *scanner->literal != '\0'; scanner->literal++, scanner->next++) {
        if (scanner->next == scanner->end)
            return TOKEN_NONE;
        if (*scanner->next != *scanner->literal)
            return TOKEN_MALFORMED;
    }
    return end_value(scanner, scanner->literal_token);
}

static enum token open_literal(struct scanner *scanner, const char *literal,
                               enum token token)
{
    scanner->literal = literal;
    scanner->literal_token = token;
    scanner->state = IN_LITERAL;
    return scan_literal(scanner);
}

static enum token open_container(struct scanner *scanner, bool is_object)
{
    if (scanner->depth == SCANNER_MAX_DEPTH)
        return TOKEN_TOO_DEEP;
    scanner->next++;
    scanner->closers[++scanner->depth] = is_object ? '}' : ']';
    scanner->state = is_object ? EXPECT_FIRST_KEY : EXPECT_FIRST_VALUE;
    if (scanner->skipping)
        return TOKEN_NONE;
    return is_object ? TOKEN_OBJECT : TOKEN_ARRAY;
}

static enum token close_container(struct scanner *scanner)
{
    if (*scanner->next != scanner->closers[scanner->depth])
        return TOKEN_MALFORMED;
    scanner->next++;
    scanner->depth--;
    return end_value(scanner, TOKEN_CLOSE);
}

static enum token scan_value(struct scanner *scanner)
{
    switch (*scanner->next) {
    case '"':
        return open_string(scanner, false);
    case '{':
        return open_container(scanner, true);
    case '[':
        return open_container(scanner, false);
    case 't':
        return open_literal(scanner, "true", TOKEN_TRUE);
    case 'f':
        return open_literal(scanner, "false", TOKEN_FALSE);
    case 'n':
        return open_literal(scanner, "null", TOKEN_NULL);
    default:
        start_text(scanner, IN_NUMBER);
        scanner->number_part = NUMBER_START;
        return scan_number(scanner);
    }
}

static enum token scan_punctuation(struct scanner *scanner, char wanted,
                                   enum scanner_state following)
{
    if (*scanner->next != wanted)
        return TOKEN_MALFORMED;
    scanner->next++;
    scanner->state = following;
    return TOKEN_NONE;
}

static enum token scan(struct scanner *scanner)
{
    char byte = *scanner->next;
    bool in_object = scanner->closers[scanner->depth] == '}';

    if (scanner->state <= EXPECT_SEPARATOR && byte <= ' ' && is_space(byte)) {
        scanner->next = skip_space(scanner->next, scanner->end);
        return TOKEN_NONE;
    }
    switch (scanner->state) {
    case EXPECT_VALUE:
        return scan_value(scanner);
    case EXPECT_FIRST_VALUE:
        return byte == ']' ? close_container(scanner) : scan_value(scanner);
    case EXPECT_KEY:
        return byte == '"' ? open_string(scanner, true) : TOKEN_MALFORMED;
    case EXPECT_FIRST_KEY:
        return byte == '"' ? open_string(scanner, true)
                           : close_container(scanner);
    case EXPECT_COLON:
        return scan_punctuation(scanner, ':', EXPECT_VALUE);
    case EXPECT_SEPARATOR:
        return byte != ','
                   ? close_container(scanner)
                   : scan_punctuation(scanner, ',',
                                      in_object ? EXPECT_KEY : EXPECT_VALUE);
    case IN_STRING:
        return scan_string(scanner);
    case IN_ESCAPE:
        return scan_escape(scanner);
    case IN_UNICODE_ESCAPE:
        return scan_unicode_escape(scanner);
    case IN_CHARACTER:
        return scan_character(scanner);
    case IN_NUMBER:
        return scan_number(scanner);
    default:
        return scan_literal(scanner);
    }
}

/* Saves a turn of the loop between the members of a compact object. */
static inline enum token scan_member(struct scanner *scanner)
{
    const char *next = scanner->next;

    if (scanner->end - next < 2)
        return scan(scanner);
    if (scanner->state == EXPECT_COLON && next[0] == ':' && next[1] > ' ') {
        scanner->next++;
        return scan_value(scanner);
    }
    if (scanner->state == EXPECT_SEPARATOR && next[0] == ',' &&
        next[1] == '"') {
        scanner->next++;
        return open_string(scanner, scanner->closers[scanner->depth] == '}');
    }
    return scan(scanner);
}

enum token scanner_next(struct scanner *scanner)
{
    enum token token = TOKEN_NONE;

    while (token == TOKEN_NONE) {
        if (scanner->skipping)
            skim(scanner);
        if (scanner->next == scanner->end || scanner->state == COMPLETE)
            break;
        token = scan_member(scanner);
    }
    return token;
}

void scanner_free(struct scanner *scanner)
{
    buffer_free(&scanner->partial);
}
