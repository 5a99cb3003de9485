/* The small tree that the picker makes of the fields that a shape names. */
#ifndef CORE_JSON_VALUE_H
#define CORE_JSON_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum value_type {
    VALUE_OBJECT,
    VALUE_ARRAY,
    VALUE_STRING,
    VALUE_NUMBER,
    VALUE_TRUE,
    VALUE_FALSE,
    VALUE_NULL,
    /* Not JSON's: for a reader to put in place of a placeholder string. */
    VALUE_UNKNOWN,
    VALUE_SECRET,
};

struct value {
    const char *key;    /* NULL in an array. */
    struct value *next; /* In its object or array. */
    union {
        struct value *first; /* Of an object or array. */
        const char *text;    /* Of a string or number. */
    };
    uint32_t key_len;
    uint8_t type;
    bool clipped; /* Its text was longer than the scanner keeps. */
};

/* All of these accept NULL, for a value that is not there. */

static inline bool value_is(const struct value *value, enum value_type type)
{
    return value != NULL && value->type == type;
}

static inline bool value_is_set(const struct value *value)
{
    return value != NULL && value->type != VALUE_NULL;
}

static inline const char *value_text(const struct value *value)
{
    return value_is(value, VALUE_STRING) ? value->text : NULL;
}

/* The first member or element. */
static inline struct value *value_first(const struct value *value)
{
    return value != NULL && value->type <= VALUE_ARRAY ? value->first : NULL;
}

/*
 * These are inline because most paths are literals, whose lengths and letters
 * the compiler can then build into the search.
 */

static inline struct value *value_member(const struct value *object,
                                         const char *key, size_t len)
{
    struct value *each = value_is(object, VALUE_OBJECT) ? object->first : NULL;

    while (each != NULL &&
           (each->key_len != len || memcmp(each->key, key, len) != 0))
        each = each->next;
    return each;
}

/* The length of the first key of a path. */
static inline size_t path_key_len(const char *path)
{
    const char *dot = strchr(path, '.');

    return dot != NULL ? (size_t)(dot - path) : strlen(path);
}

struct value *value_get_nested(const struct value *value, const char *path);

/*
 * Follows keys joined by dots. An array on the way stands for its first
 * element, as Terraform writes a single block as a list of one.
 */
static inline struct value *value_get(const struct value *value,
                                      const char *path)
{
    size_t len = path_key_len(path);
    struct value *member = value_member(
        value_is(value, VALUE_ARRAY) ? value->first : value, path, len);

    return path[len] == '\0' ? member
                             : value_get_nested(member, path + len + 1);
}

/* Whether `text` is a whole number from 0 to INT32_MAX, as 7, 7.0 or 0.7e1. */
bool whole_number_parse(const char *text, int32_t *number);

#endif
