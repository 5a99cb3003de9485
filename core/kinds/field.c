#include "core/kinds/field.h"

/* Stands for every element of a list that is marked as a whole. */
static const struct value inherited_mark = {
    .type = VALUE_TRUE,
    .next = (struct value *)&inherited_mark,
};

static bool covers_contents(const struct value *value)
{
    return value->type == VALUE_TRUE || value->type >= VALUE_UNKNOWN;
}

static const struct value *descend(const struct value *value, const char *path)
{
    while (value != NULL) {
        if (value->type == VALUE_ARRAY)
            value = value->first;
        if (value == NULL || covers_contents(value))
            return value;
        value = value_step(value, &path);
        if (*path == '\0')
            break;
    }
    return value;
}

struct field field_get(struct field field, const char *path)
{
    return (struct field){ descend(field.value, path),
                           descend(field.unknown, path),
                           descend(field.sensitive, path) };
}

static const struct value *first_mark(const struct value *mark)
{
    return value_is(mark, VALUE_TRUE) ? &inherited_mark : value_first(mark);
}

struct field field_first(struct field list)
{
    return (struct field){
        value_is(list.value, VALUE_ARRAY) ? list.value->first : NULL,
        first_mark(list.unknown),
        first_mark(list.sensitive),
    };
}

static const struct value *next(const struct value *value)
{
    return value != NULL ? value->next : NULL;
}

struct field field_next(struct field element)
{
    return (struct field){ next(element.value), next(element.unknown),
                           next(element.sensitive) };
}
