/*
 * Which instance of a repeated resource an expression takes. A plan lists its
 * references, and none of its operators.
 */
#include "base/text.h"
#include "core/inputs/terraform/wiring.h"

const char own_key[] = "[each.key]";

static const struct value *next_reference(const struct value *each)
{
    const char *previous = each->text;

    for (each = each->next;
         value_text(each) != NULL && reference_repeats(each->text, previous);
         each = each->next)
        previous = each->text;
    return each;
}

static bool is_own_key(const struct value *reference)
{
    return text_equal(value_text(reference), "each.key") ||
           text_equal(value_text(reference), "count.index");
}

/* TYPE.NAME and no more. Whether that is a resource is seen when it is tied. */
static bool is_whole(const struct value *reference)
{
    const char *text = value_text(reference);

    return text != NULL && !is_own_key(reference) &&
           !text_starts_with(text, "each.") &&
           *address_skip_step(address_skip_name(text)) == '\0';
}

/* As x[each.key] and x[count.index] do, and each.value of `for_each = x`. */
static bool takes_own_key(const struct value *first,
                          const struct value *resource)
{
    const struct value *second = next_reference(first);
    const struct value *for_each =
        value_first(value_get(resource, "for_each_expression.references"));

    if (second == NULL)
        return text_starts_with(first->text, "each.value.") &&
               is_whole(for_each) && for_each->next == NULL;
    return is_whole(first) && is_own_key(second) && second->next == NULL;
}

/* NULL unless all the references have the same one. */
static const char *written_key(struct wiring *wiring, const struct value *each)
{
    const char *found = NULL;

    for (; value_text(each) != NULL; each = next_reference(each)) {
        const char *start = address_skip_step(address_skip_name(each->text));
        size_t len = (size_t)(address_skip_key(start) - start);
        const char *key =
            len > 0 ? wiring_intern(wiring, "", start, len)->key : NULL;

        if (key == NULL || (found != NULL && found != key))
            return NULL;
        found = key;
    }
    return found;
}

const char *tie_key_of(struct wiring *wiring, const struct value *resource,
                       const char *const *paths, size_t count)
{
    const struct value *expressions = value_get(resource, "expressions");
    const char *found = NULL;

    for (size_t i = 0; i < count && paths[i] != NULL; i++) {
        const struct value *first = value_first(
            value_get(value_get(expressions, paths[i]), "references"));

        if (value_text(first) == NULL)
            continue;

        const char *key = takes_own_key(first, resource)
                              ? own_key
                              : written_key(wiring, first);
        if (key == NULL || (found != NULL && found != key))
            return NULL;
        found = key;
    }
    return found;
}
