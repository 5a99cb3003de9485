#include "core/hcl/convert.h"

#include <stdlib.h>

#include "core/hcl/collection.h"
#include "core/hcl/number.h"

/* A null has a type too. */
static uint8_t type_of(struct hcl_value value)
{
    return value.type == HCL_NULL ? value.null_type : value.type;
}

static struct hcl_value parse_bool(const char *text)
{
    if (strcmp(text, "true") == 0 || strcmp(text, "1") == 0)
        return hcl_bool(true);
    if (strcmp(text, "false") == 0 || strcmp(text, "0") == 0)
        return hcl_bool(false);
    return hcl_error();
}

static struct hcl_value change_type(struct hcl_run *run, struct hcl_value value,
                                    enum hcl_type type)
{
    if (value.type == HCL_NULL) {
        uint8_t was = value.null_type;
        bool fits = was == HCL_NULL || was == type || was == HCL_STRING ||
                    (type == HCL_STRING && hcl_is_primitive(was));

        if (run->errors_matter && (!fits || value.loose))
            return hcl_not_understood();
        return HCL_VALUE(HCL_NULL, .null_type = (uint8_t)type);
    }
    if (value.type == type)
        return value;
    if (value.type == HCL_STRING)
        return type == HCL_NUMBER ? hcl_parse_number(value.string)
                                  : parse_bool(value.string);
    if (type == HCL_STRING && value.type == HCL_NUMBER)
        return hcl_number_to_string(run, value.number);
    if (type == HCL_STRING && value.type == HCL_BOOL)
        return hcl_string(value.truth ? "true" : "false");
    return hcl_unfit(value);
}

struct hcl_value hcl_convert(struct hcl_run *run, struct hcl_value value,
                             enum hcl_type type)
{
    struct hcl_value converted = change_type(run, value, type);

    converted.origin = value.origin;
    converted.marks = value.marks;
    converted.loose = false;
    return converted;
}

struct hcl_value hcl_require(struct hcl_run *run, struct hcl_value value,
                             enum hcl_type type)
{
    return value.type == HCL_NULL ? hcl_error() : hcl_convert(run, value, type);
}

/*
 * For when the common type is not worked out. Terraform found one, or it would
 * have made no plan; but inside try() that proves nothing.
 */
static struct hcl_value unify_blindly(struct hcl_run *run,
                                      struct hcl_value value,
                                      struct hcl_value other)
{
    bool may_become_set =
        value.type == HCL_TUPLE && value.count > 0 &&
        (type_of(other) == HCL_SET || type_of(other) == HCL_UNORDERED ||
         (type_of(other) == HCL_NOT_UNDERSTOOD && value.count > 1));
    bool may_become_list =
        value.type == HCL_SET && (other.loose || (type_of(other) != HCL_SET &&
                                                  type_of(other) != HCL_TUPLE));

    if (run->errors_matter || may_become_list)
        return hcl_not_understood();
    if (may_become_set)
        value.type = HCL_UNORDERED;
    value.loose = value.type != HCL_STRING;
    return value;
}

static bool adds_no_type(struct hcl_value value, struct hcl_value other)
{
    if (other.loose)
        return false;
    if (other.type == HCL_TUPLE && other.count == 0)
        return value.type == HCL_LIST || value.type == HCL_SET;
    if (other.type == HCL_OBJECT && other.count == 0)
        return value.type == HCL_MAP;
    return type_of(other) == HCL_NULL;
}

struct hcl_value hcl_unify(struct hcl_run *run, struct hcl_value value,
                           struct hcl_value other)
{
    uint8_t mine = type_of(value), theirs = type_of(other);

    if (hcl_failed(value) || adds_no_type(value, other))
        return value;
    if (mine == HCL_NULL && !value.loose) {
        value.null_type = theirs == HCL_ERROR ? HCL_NOT_UNDERSTOOD : theirs;
        value.loose = other.loose;
        return value;
    }
    if (!hcl_is_primitive(mine) || !hcl_is_primitive(theirs))
        return unify_blindly(run, value, other);
    if (mine == HCL_STRING || theirs == HCL_STRING)
        return hcl_convert(run, value, HCL_STRING);
    value.loose |= other.loose;
    if (mine == theirs)
        return value;
    /* A number and a bool have no common type, unless one is now a string. */
    return value.loose ? hcl_not_understood() : hcl_error();
}

/* The type that all members convert to, if they are all primitives. */
static uint8_t common_primitive(struct hcl_run *run,
                                struct hcl_value collection)
{
    bool has[HCL_STRING + 1] = { false }, loose = false;

    for (size_t i = 0; i < collection.count; i++) {
        struct hcl_value member = hcl_element(run, collection, i);

        if (!hcl_is_primitive(type_of(member)))
            return HCL_NOT_UNDERSTOOD;
        has[type_of(member)] = true;
        loose |= member.loose;
    }
    if (has[HCL_STRING] || collection.count == 0)
        return HCL_STRING;
    if (loose || (has[HCL_BOOL] && has[HCL_NUMBER]))
        return HCL_NOT_UNDERSTOOD;
    return has[HCL_BOOL] ? HCL_BOOL : HCL_NUMBER;
}

static int compare_members(const void *left, const void *right)
{
    const struct hcl_value *a = &((const struct hcl_member *)left)->lazy->value;
    const struct hcl_value *b =
        &((const struct hcl_member *)right)->lazy->value;

    if (a->type == HCL_STRING)
        return strcmp(a->string, b->string);
    if (a->type == HCL_BOOL)
        return a->truth - b->truth;
    return (a->number.value > b->number.value) -
           (a->number.value < b->number.value);
}

/* `list` holds primitives of one type, all computed. */
static struct hcl_value sort_as_set(struct hcl_run *run, struct hcl_value list)
{
    struct hcl_member *members =
        hcl_keep(run, list.members, list.count * sizeof *members);
    struct hcl_value set = HCL_VALUE(HCL_SET, .members = members);

    for (size_t i = 0; i < list.count; i++) {
        struct hcl_value member = members[i].lazy->value;

        if (member.type == HCL_NULL ||
            (member.type == HCL_NUMBER && member.number.slack > 0))
            return hcl_not_understood();
    }
    qsort(members, list.count, sizeof *members, compare_members);
    for (size_t i = 0; i < list.count; i++) {
        if (i == 0 ||
            compare_members(&members[set.count - 1], &members[i]) != 0)
            members[set.count++] = members[i];
    }
    return set;
}

struct hcl_value hcl_unify_members(struct hcl_run *run,
                                   struct hcl_value collection)
{
    struct hcl_builder builder = { .run = run };
    enum hcl_type common = common_primitive(run, collection);

    if (common == HCL_NOT_UNDERSTOOD)
        return hcl_not_understood();
    for (size_t i = 0; i < collection.count && !builder.failed; i++)
        hcl_add_value(
            &builder, collection.members[i].key,
            hcl_convert(run, hcl_element(run, collection, i), common));
    return hcl_build(&builder, hcl_is_mapping(collection) ? HCL_MAP : HCL_LIST);
}

struct hcl_value hcl_retype(struct hcl_run *run, struct hcl_value collection,
                            enum hcl_type type)
{
    if (run->errors_matter)
        return hcl_not_understood();
    /* The members of the other types have a common type already. */
    collection.loose |= collection.type != HCL_LIST &&
                        collection.type != HCL_SET &&
                        collection.type != HCL_MAP;
    collection.type = (uint8_t)type;
    return collection;
}

static struct hcl_value to_set(struct hcl_run *run, struct hcl_value sequence)
{
    struct hcl_value list = hcl_unify_members(run, sequence);

    if (!hcl_failed(list))
        return sort_as_set(run, list);
    if (sequence.count == 1)
        return hcl_retype(run, sequence, HCL_SET);

    /* A sequence gives the same set each time, which its copy stands for. */
    void **copy = hcl_slot(run, sequence.members, "set", "");
    if (*copy == NULL)
        *copy = hcl_keep(run, sequence.members,
                         sequence.count * sizeof *sequence.members);
    sequence.members = *copy;
    *hcl_order_of(run, sequence) = *copy;
    return hcl_retype(run, sequence, HCL_UNORDERED);
}

struct hcl_value hcl_collect(struct hcl_run *run, struct hcl_value collection,
                             enum hcl_type type)
{
    if (collection.type == HCL_NULL && !run->errors_matter)
        return HCL_VALUE(HCL_NULL, .null_type = (uint8_t)type);
    if (collection.type == HCL_NULL)
        return hcl_not_understood();
    if (type == HCL_MAP ? !hcl_is_mapping(collection)
                        : !hcl_is_any_sequence(collection))
        return hcl_unfit(collection);
    if (type == HCL_SET)
        return to_set(run, collection);
    if (collection.type == HCL_UNORDERED)
        return hcl_retype(run, collection, HCL_UNORDERED);
    return run->errors_matter ? hcl_unify_members(run, collection)
                              : hcl_retype(run, collection, type);
}

static struct hcl_value primitives_equal(struct hcl_run *run,
                                         struct hcl_value a, struct hcl_value b)
{
    int order;

    /* Their types are in doubt, so only different texts settle it. */
    if (a.loose || b.loose) {
        a = hcl_convert(run, a, HCL_STRING);
        b = hcl_convert(run, b, HCL_STRING);
        if (hcl_failed(a) || hcl_failed(b) || strcmp(a.string, b.string) == 0 ||
            strcmp(a.string, "-0") == 0 || strcmp(b.string, "-0") == 0)
            return hcl_not_understood();
        return hcl_bool(false);
    }
    if (a.type != b.type)
        return hcl_bool(false);
    if (a.type == HCL_STRING)
        return hcl_bool(strcmp(a.string, b.string) == 0);
    if (a.type == HCL_BOOL)
        return hcl_bool(a.truth == b.truth);
    return hcl_compare(a.number, b.number, &order) ? hcl_bool(order == 0)
                                                   : hcl_not_understood();
}

static struct hcl_value
collections_equal(struct hcl_run *run, struct hcl_value a, struct hcl_value b)
{
    if (a.count != b.count)
        return hcl_bool(false);
    if (a.loose || b.loose)
        return hcl_not_understood();
    if (a.type != b.type)
        return hcl_bool(false);

    /* Empty lists and nulls are equal only if their types are. */
    bool is_sure = a.count > 0 || a.type == HCL_TUPLE || a.type == HCL_OBJECT;
    for (size_t i = 0; i < a.count; i++) {
        struct hcl_value mine = hcl_element(run, a, i);
        struct hcl_value same = hcl_equal(run, mine, hcl_element(run, b, i));

        if ((same.type == HCL_BOOL && !same.truth) ||
            (hcl_is_mapping(a) &&
             strcmp(a.members[i].key, b.members[i].key) != 0))
            return hcl_bool(false);
        if (hcl_failed(same))
            return same;
        is_sure &= mine.type != HCL_NULL;
    }
    return is_sure ? hcl_bool(true) : hcl_not_understood();
}

struct hcl_value hcl_equal(struct hcl_run *run, struct hcl_value a,
                           struct hcl_value b)
{
    if (hcl_failed(a) || hcl_failed(b))
        return hcl_failed(a) ? a : b;
    if (a.type == HCL_NULL || b.type == HCL_NULL)
        return hcl_bool(a.type == b.type);
    if (a.type == HCL_NAMESPACE || b.type == HCL_NAMESPACE ||
        a.type == HCL_UNORDERED || b.type == HCL_UNORDERED)
        return hcl_not_understood();
    if (hcl_is_primitive(a.type) != hcl_is_primitive(b.type))
        return hcl_bool(false);
    if (hcl_is_primitive(a.type))
        return primitives_equal(run, a, b);
    if (!hcl_enter(run))
        return hcl_not_understood();

    struct hcl_value same = collections_equal(run, a, b);
    hcl_leave(run);
    return same;
}
