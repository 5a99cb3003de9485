#include "core/kinds/difference.h"

#include "base/text.h"

static bool differs(struct field before, struct field after,
                    struct buffer *part);

static const char *scalar_of(const struct value *value)
{
    if (value_is(value, VALUE_NUMBER))
        return strcmp(value->text, "0") != 0 ? value->text : "";
    if (value_is(value, VALUE_STRING))
        return value->text;
    return value_is(value, VALUE_TRUE) ? "true" : "";
}

static const struct value *member_of(const struct value *object,
                                     const struct value *like)
{
    return value_is(object, VALUE_TRUE)
               ? object
               : value_member(object, like->key, like->key_len);
}

static struct field field_member(struct field object, const struct value *like)
{
    return (struct field){ member_of(object.value, like),
                           member_of(object.unknown, like),
                           member_of(object.sensitive, like) };
}

/* Two maps of this many keys are not compared key by key. */
#define MOST_KEYS 256

/* NOLINTNEXTLINE(misc-no-recursion): the scanner limits the depth. */
static bool members_differ(struct field before, struct field after,
                           const struct value *keys, struct buffer *part)
{
    size_t len = part->len;
    size_t count = 0;

    for (const struct value *each = value_is(keys, VALUE_OBJECT) ? keys->first
                                                                 : NULL;
         each != NULL; each = each->next) {
        if (++count > MOST_KEYS)
            return field_digest(before) != field_digest(after);
        if (!field_is_sensitive(before) && !field_is_sensitive(after))
            buffer_printf(part, ".%s", each->key);
        if (differs(field_member(before, each), field_member(after, each),
                    part))
            return true;
        buffer_truncate(part, len);
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool elements_differ(struct field before, struct field after,
                            struct buffer *part)
{
    before = field_first(before);
    after = field_first(after);
    for (; before.value != NULL && after.value != NULL;
         before = field_next(before), after = field_next(after)) {
        if (differs(before, after, part))
            return true;
    }
    return before.value != NULL || after.value != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool differs(struct field before, struct field after,
                    struct buffer *part)
{
    /* A preview hides a secret on both sides, changed or not. */
    if (value_is(after.value, VALUE_SECRET))
        return false;
    if (field_is_unknown(after))
        return true;
    if (value_is(before.value, VALUE_ARRAY) ||
        value_is(after.value, VALUE_ARRAY))
        return elements_differ(before, after, part);
    if (value_is(before.value, VALUE_OBJECT) ||
        value_is(after.value, VALUE_OBJECT))
        return members_differ(before, after, after.value, part) ||
               members_differ(before, after, before.value, part) ||
               members_differ(before, after, after.unknown, part);
    return strcmp(scalar_of(before.value), scalar_of(after.value)) != 0;
}

bool difference_at(struct plan *plan, struct field before, struct field after,
                   const char *path, struct cause *cause)
{
    struct buffer part = { 0 };
    bool found =
        differs(field_get(before, path), field_get(after, path), &part);

    if (found)
        *cause = (struct cause){
            plan_intern(plan, path),
            plan_intern_part(plan, part.bytes,
                             part.len > 0 ? utf8_cut(part.bytes, 200) : 0),
        };
    buffer_free(&part);
    return found;
}

bool difference_in(struct plan *plan, struct field before, struct field after,
                   const char *const *paths, struct cause *cause)
{
    struct buffer path = { 0 };
    bool found = false;

    for (; !found && paths != NULL && *paths != NULL; paths++) {
        const char *star = strstr(*paths, ".*");

        buffer_truncate(&path, 0);
        buffer_append(&path, *paths,
                      star != NULL ? (size_t)(star - *paths) : strlen(*paths));
        found = difference_at(plan, before, after, path.bytes, cause);
    }
    buffer_free(&path);
    return found;
}
