/* Functions of numbers and strings. */
#include <ctype.h>

#include "base/text.h"
#include "core/hcl/collection.h"
#include "core/hcl/convert.h"
#include "core/hcl/functions.h"
#include "core/hcl/number.h"

struct hcl_value call_abs(const struct call *call)
{
    struct hcl_value value = call->arguments[0];

    if (value.number.value <= 0)
        value.number.value = 0 - value.number.value;
    return value;
}

struct hcl_value call_ceil(const struct call *call)
{
    return hcl_round(call->arguments[0].number, true);
}

struct hcl_value call_floor(const struct call *call)
{
    return hcl_round(call->arguments[0].number, false);
}

/* `sign` is 1 for the greatest, and -1 for the least. */
static struct hcl_value extreme(const struct call *call, int sign)
{
    struct hcl_value best = call->arguments[0];

    for (size_t i = 1; i < call->count; i++) {
        int order;

        if (!hcl_compare(call->arguments[i].number, best.number, &order))
            return hcl_not_understood();
        if (order == sign)
            best = call->arguments[i];
    }
    return best;
}

struct hcl_value call_max(const struct call *call)
{
    return extreme(call, 1);
}

struct hcl_value call_min(const struct call *call)
{
    return extreme(call, -1);
}

struct hcl_value call_sum(const struct call *call)
{
    struct hcl_value list = call->arguments[0], total = hcl_error();

    for (size_t i = 0; i < list.count; i++) {
        struct hcl_value term =
            hcl_require(call->run, hcl_element(call->run, list, i), HCL_NUMBER);

        total = i == 0 || hcl_failed(term)
                    ? term
                    : hcl_calculate('+', total.number, term.number);
        if (hcl_failed(total))
            break;
    }
    return total;
}

struct hcl_value call_tobool(const struct call *call)
{
    return hcl_convert(call->run, call->arguments[0], HCL_BOOL);
}

struct hcl_value call_tonumber(const struct call *call)
{
    return hcl_convert(call->run, call->arguments[0], HCL_NUMBER);
}

struct hcl_value call_tostring(const struct call *call)
{
    return hcl_convert(call->run, call->arguments[0], HCL_STRING);
}

struct hcl_value call_sensitive(const struct call *call)
{
    call->run->marks |= HCL_SENSITIVE;
    return call->arguments[0];
}

/* The mark stays: a number that is left out does less harm than a leak. */
struct hcl_value call_nonsensitive(const struct call *call)
{
    return call->arguments[0];
}

bool hcl_is_ascii(const char *text)
{
    while (*text != '\0' && *text != '\r' && (unsigned char)*text < 0x80)
        text++;
    return *text == '\0';
}

static struct hcl_value change_case(const struct call *call, int (*change)(int))
{
    struct buffer text = { 0 };

    if (!hcl_is_ascii(call->arguments[0].string) ||
        !hcl_append(call->run, &text, call->arguments[0].string))
        return hcl_not_understood();
    for (size_t i = 0; i < text.len; i++)
        text.bytes[i] = (char)change(text.bytes[i]);
    return hcl_finish_string(call->run, &text);
}

struct hcl_value call_lower(const struct call *call)
{
    return change_case(call, tolower);
}

struct hcl_value call_upper(const struct call *call)
{
    return change_case(call, toupper);
}

struct hcl_value call_startswith(const struct call *call)
{
    return hcl_bool(
        text_starts_with(call->arguments[0].string, call->arguments[1].string));
}

struct hcl_value call_endswith(const struct call *call)
{
    const char *text = call->arguments[0].string,
               *end = call->arguments[1].string;

    return hcl_bool(strlen(text) >= strlen(end) &&
                    strcmp(text + strlen(text) - strlen(end), end) == 0);
}

struct hcl_value hcl_join(struct hcl_run *run, struct hcl_value sequence,
                          const char *separator)
{
    struct buffer text = { 0 };

    if (hcl_failed(sequence))
        return sequence;
    for (size_t i = 0; i < sequence.count; i++) {
        struct hcl_value part =
            hcl_require(run, hcl_element(run, sequence, i), HCL_STRING);

        if (hcl_failed(part)) {
            buffer_free(&text);
            return part;
        }
        hcl_append(run, &text, i > 0 ? separator : "");
        hcl_append(run, &text, part.string);
    }
    return hcl_finish_string(run, &text);
}

struct hcl_value call_join(const struct call *call)
{
    return hcl_join(call->run, call->arguments[1], call->arguments[0].string);
}

struct hcl_value call_split(const struct call *call)
{
    struct hcl_builder parts = { .run = call->run };
    const char *separator = call->arguments[0].string;
    const char *at = call->arguments[1].string;

    if (*separator == '\0')
        return hcl_not_understood();
    while (at != NULL && !parts.failed) {
        const char *end = strstr(at, separator);
        size_t len = end != NULL ? (size_t)(end - at) : strlen(at);

        hcl_add_value(&parts, NULL,
                      hcl_string(arena_text(&call->run->arena, at, len)));
        at = end != NULL ? end + strlen(separator) : NULL;
    }
    return hcl_build(&parts, HCL_LIST);
}

/* Only %s, %d and %v, without flags; and of numbers only small whole ones. */
static struct hcl_value format_one(struct hcl_run *run, char verb,
                                   struct hcl_value value)
{
    int64_t whole;

    if (verb == 'd')
        value = hcl_require(run, value, HCL_NUMBER);
    if (hcl_is_whole(value, &whole) && whole > 0 && whole < 100000)
        return hcl_convert(run, value, HCL_STRING);
    return value.type == HCL_STRING ? value : hcl_not_understood();
}

struct hcl_value call_format(const struct call *call)
{
    struct hcl_builder parts = { .run = call->run };
    const char *at = call->arguments[0].string;
    size_t used = 1;

    while (*at != '\0' && !parts.failed) {
        size_t len = strcspn(at, "%");
        struct hcl_value part = hcl_not_understood();

        if (len > 0)
            part = hcl_string(arena_text(&call->run->arena, at, len));
        else if (at[1] == '%')
            part = hcl_string("%");
        else if (strspn(at + 1, "sdv") > 0 && used < call->count)
            part = format_one(call->run, at[1], call->arguments[used++]);
        hcl_add_value(&parts, NULL, part);
        at += len > 0 ? len : strnlen(at, 2);
    }
    if (used < call->count)
        hcl_abandon(&parts, hcl_not_understood());
    return hcl_join(call->run, hcl_build(&parts, HCL_TUPLE), "");
}
