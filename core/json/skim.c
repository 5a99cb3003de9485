#include "core/json/skim.h"

#include <string.h>

#include "core/json/bytes.h"

/* Enough to read "false" and the byte after it without looking at the end. */
#define LOOKAHEAD 8

/* Past a number that is only digits, or NULL. */
static const char *past_integer(const char *next, const char *limit)
{
    if (*next++ != '0') {
        while (next < limit && is_digit(*next))
            next++;
    }
    return is_digit(*next) || *next == '.' || (*next | 0x20) == 'e' ? NULL
                                                                    : next;
}

static bool is_short_escape(char byte)
{
    return byte == '"' || byte == 'n' || byte == '\\' || byte == 't' ||
           byte == 'r';
}

/* The string's closing quote, or else the first byte that needs more care. */
static inline const char *skip_string(const struct stops *stops,
                                      const char *next, const char *limit)
{
    next = stops_find(stops, next);
    while (next < limit && *next == '\\' && is_short_escape(next[1]))
        next = stops_find(stops, next + 2);
    return next;
}

/* Past a comma and a key that no one wants, or NULL. */
static inline const char *past_unwanted_key(const struct scanner *scanner,
                                            const char *next, const char *limit)
{
    if (scanner->wanted_keys == EVERY_KEY || next >= limit || *next++ != ',')
        return NULL;
    if (*next != '"')
        next = skip_space(next, limit);
    if (*next != '"')
        return NULL;

    const char *key = next + 1;
    next = stops_find(&scanner->stops, key);
    if (next >= limit || *next != '"')
        return NULL;

    unsigned class = key_class(key, (size_t)(next - key));
    return (scanner->wanted_keys >> class & 1) != 0 ? NULL : next + 1;
}

/* What one word of stops covers, and a literal after that. */
#define MEMBER_BYTES (64 + LOOKAHEAD)

#define STARTS_WITH(at, text) (memcmp(at, text, sizeof(text) - 1) == 0)

/*
 * Most members are a short key and a short value, without white space. This
 * takes a run of those from the quote at *at, and returns the state after it.
 */
static inline enum scanner_state
skim_members(const struct stops *stops, const char **at, const char *limit)
{
    const char *next = *at;

    for (; limit - next > MEMBER_BYTES; next++) {
        uint64_t ahead = stops_ahead(stops, next + 1);

        if (ahead == 0 ||
            !STARTS_WITH(next + 1 + __builtin_ctzll(ahead), "\":"))
            break;

        const char *key = next + 1;
        *at = next = key + __builtin_ctzll(ahead) + 2;
        if (*next == '"') {
            /* Drops the key's closing quote and the value's opening one. */
            ahead &= ahead - 1;
            ahead &= ahead - 1;
            if (ahead == 0 || key[__builtin_ctzll(ahead)] != '"')
                return EXPECT_VALUE;
            next = key + __builtin_ctzll(ahead) + 1;
        } else if (STARTS_WITH(next, "null") || STARTS_WITH(next, "true")) {
            next += 4;
        } else if (STARTS_WITH(next, "false")) {
            next += 5;
        } else if (STARTS_WITH(next, "[]") || STARTS_WITH(next, "{}")) {
            next += 2;
        } else {
            return EXPECT_VALUE;
        }
        *at = next;
        if (!STARTS_WITH(next, ",\""))
            return EXPECT_SEPARATOR;
    }
    *at = next;
    return EXPECT_KEY;
}

/*
 * Nearly every byte of a large plan passes through here. The states are labels
 * and not cases, so that each has branches of its own for the processor to
 * predict: the shape of a plan repeats.
 */
void skim(struct scanner *scanner)
{
    if (scanner->end - scanner->next <= LOOKAHEAD)
        return;

    const char *const limit = scanner->end - LOOKAHEAD;
    const char *next = scanner->next;
    char *const last = scanner->closers + SCANNER_MAX_DEPTH;
    char *const outermost = scanner->closers + scanner->skip_depth;
    char *closer = scanner->closers + scanner->depth;
    enum scanner_state state = scanner->state;

    switch (state) {
    case EXPECT_COLON:
        goto colon;
    case EXPECT_VALUE:
        goto value;
    case EXPECT_SEPARATOR:
        goto separator;
    case EXPECT_KEY:
        goto key;
    case IN_STRING:
        if (scanner->in_key)
            return;
        goto string;
    default:
        return;
    }

key:
    state = EXPECT_KEY;
    if (*next != '"')
        next = skip_space(next, limit);
    if (next >= limit || *next != '"')
        goto out;
    /* At the limit of nesting, even an empty container is too deep. */
    if (closer != last) {
        state = skim_members(&scanner->stops, &next, limit);
        if (state == EXPECT_VALUE)
            goto value;
        if (state == EXPECT_SEPARATOR)
            goto separator;
    }
    next = stops_find(&scanner->stops, next + 1);
    if (next >= limit || *next != '"') {
        scanner->in_key = true;
        state = IN_STRING;
        goto out;
    }
    next++;

colon:
    state = EXPECT_COLON;
    if (*next != ':')
        goto out;
    next++;

value:
    state = EXPECT_VALUE;
    if (next >= limit)
        goto out;
    if (*next == '"') {
        next++;
        goto string;
    }
    if (*next == '{' || *next == '[') {
        /* In ASCII, each closing bracket is two after its opening one. */
        char closing = (char)(*next + 2);

        if (closer == last)
            goto out;
        next = skip_space(next + 1, limit);
        if (*next != closing) {
            *++closer = closing;
            state = closing == '}' ? EXPECT_FIRST_KEY : EXPECT_FIRST_VALUE;
            if (next >= limit)
                goto out;
            if (closing == '}')
                goto key;
            goto value;
        }
        next++;
    } else if (STARTS_WITH(next, "null") || STARTS_WITH(next, "true")) {
        next += 4;
    } else if (STARTS_WITH(next, "false")) {
        next += 5;
    } else if (is_digit(*next)) {
        const char *past = past_integer(next, limit);

        if (past == NULL)
            goto out;
        next = past;
    } else if (is_space(*next)) {
        next = skip_space(next, limit);
        goto value;
    } else {
        goto out;
    }
    goto separator;

string:
    next = skip_string(&scanner->stops, next, limit);
    if (next >= limit || *next != '"') {
        scanner->in_key = false;
        state = IN_STRING;
        goto out;
    }
    next++;

separator:
    state = EXPECT_SEPARATOR;
    if (closer == outermost) {
        const char *past = past_unwanted_key(scanner, next, limit);

        if (past != NULL) {
            next = past;
            goto colon;
        }
        scanner->skipping = false;
        goto out;
    }
    if (next >= limit)
        goto out;
    if (*next == ',') {
        next++;
        if (*closer == '}')
            goto key;
        goto value;
    }
    if (*next == *closer) {
        next++;
        closer--;
        goto separator;
    }
    if (is_space(*next)) {
        next = skip_space(next, limit);
        goto separator;
    }

out:
    scanner->next = next;
    scanner->depth = (size_t)(closer - scanner->closers);
    scanner->state = scanner->depth == 0 ? COMPLETE : state;
}
