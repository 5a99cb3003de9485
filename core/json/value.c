#include "core/json/value.h"

#include <stdlib.h>
#include <string.h>

#include "core/json/bytes.h"

struct value *value_member(const struct value *object, const char *key,
                           size_t len)
{
    if (!value_is(object, VALUE_OBJECT))
        return NULL;
    for (struct value *each = object->first; each; each = each->next) {
        if (each->key_len == len && memcmp(each->key, key, len) == 0)
            return each;
    }
    return NULL;
}

struct value *value_step(const struct value *object, const char **path)
{
    if (!value_is(object, VALUE_OBJECT))
        return NULL;
    for (struct value *each = object->first; each; each = each->next) {
        const char *key = each->key;
        const char *rest = *path;

        while (*key == *rest && *key != '\0') {
            key++;
            rest++;
        }
        if (*key == '\0' && (*rest == '.' || *rest == '\0')) {
            *path = rest + (*rest == '.');
            return each;
        }
    }
    return NULL;
}

struct value *value_get(const struct value *value, const char *path)
{
    for (;;) {
        struct value *member = value_step(
            value_is(value, VALUE_ARRAY) ? value->first : value, &path);

        if (member == NULL || *path == '\0')
            return member;
        value = member;
    }
}

/* Exact, where strtod() would round 7.0000000000000000001 to a whole number. */
bool whole_number_parse(const char *text, int32_t *number)
{
    const char *end = text;
    const char *point = NULL;
    int64_t result = 0;

    for (; is_digit(*end) || (*end == '.' && point == NULL); end++) {
        if (*end == '.')
            point = end;
    }
    if (!is_digit(*text))
        return false;

    long whole_digits = (point != NULL ? point : end) - text;
    if (*end != '\0') {
        char *rest;
        long exponent = strtol(end + 1, &rest, 10);

        if ((*end | 0x20) != 'e' || *rest != '\0' || exponent < -INT16_MAX ||
            exponent > INT16_MAX)
            return false;
        whole_digits += exponent;
    }
    for (; text < end || whole_digits > 0; whole_digits--) {
        text += text == point;
        int digit = text < end ? *text++ - '0' : 0;

        if (whole_digits > 0)
            result = result * 10 + digit;
        if (result > INT32_MAX || (whole_digits <= 0 && digit != 0))
            return false;
    }
    *number = (int32_t)result;
    return true;
}
