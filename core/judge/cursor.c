#include "core/judge/cursor.h"

#include "base/nearest.h"
#include "base/text.h"

struct cursor cursor_member(const struct cursor *object, const char *key)
{
    return (struct cursor){ json_object_get(object->json, key), object->err,
                            object, key, 0 };
}

struct cursor cursor_element(const struct cursor *list, size_t index)
{
    return (struct cursor){ json_array_get(list->json, index), list->err, list,
                            NULL, index };
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the policy's format. */
static void add_place(struct buffer *out, const struct cursor *at)
{
    if (at->parent == NULL)
        return;
    add_place(out, at->parent);
    if (at->key == NULL)
        buffer_printf(out, "[%zu]", at->index);
    else
        buffer_printf(out, "%s%s", out->len > 0 ? "." : "", at->key);
}

bool cursor_refuse(const struct cursor *at, const char *format, ...)
{
    struct buffer message = { 0 };
    va_list arguments;

    add_place(&message, at);
    buffer_add(&message, message.len > 0 ? ": " : "top level: ");
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    error_set(at->err, ERROR_BAD_POLICY, "%s", message.bytes);
    buffer_free(&message);
    return false;
}

static bool find_word(const struct cursor *at, const char *what,
                      const char *typed, const char *const *words,
                      size_t *index)
{
    struct nearest nearest = { .typed = typed };

    for (*index = 0; words[*index] != NULL; ++*index) {
        if (strcmp(words[*index], typed) == 0)
            return true;
        nearest_offer(&nearest, words[*index]);
    }
    return cursor_refuse(at, "unknown %s \"%.80s\"; did you mean \"%s\"?", what,
                         typed, nearest.word);
}

bool cursor_object(const struct cursor *at, const char *const *keys)
{
    const char *key;
    const json_t *ignored;
    size_t index;

    if (!json_is_object(at->json))
        return cursor_refuse(at, "must be an object");
    json_object_foreach (at->json, key, ignored) {
        if (keys != NULL && !find_word(at, "key", key, keys, &index))
            return false;
    }
    return true;
}

bool cursor_word(const struct cursor *at, const char *const *words,
                 size_t *index)
{
    const char *typed;

    return cursor_text(at, &typed) &&
           find_word(at, "value", typed, words, index);
}

bool cursor_number(const struct cursor *at, int32_t least, int32_t most,
                   int32_t *number)
{
    double value = json_number_value(at->json);

    if (at->json == NULL)
        return cursor_refuse(at, "is missing");
    if (!json_is_number(at->json) || value < least || value > most ||
        value != (int32_t)value)
        return cursor_refuse(at, "must be a whole number from %d to %d", least,
                             most);
    *number = (int32_t)value;
    return true;
}

bool cursor_text(const struct cursor *at, const char **text)
{
    *text = json_string_value(at->json);
    if (*text != NULL && (*text)[strspn(*text, " \t\r\n")] != '\0')
        return true;
    cursor_refuse(at, at->json == NULL ? "is missing"
                                       : "must be a string that is not blank");
    return false;
}

bool cursor_optional_text(const struct cursor *object, const char *key,
                          const char **text)
{
    struct cursor at = cursor_member(object, key);

    return at.json == NULL || cursor_text(&at, text);
}
