/* Functions that pick one of the values that they are given. */
#include "core/hcl/collection.h"
#include "core/hcl/convert.h"
#include "core/hcl/functions.h"
#include "core/hcl/number.h"

static bool is_blank(struct hcl_value value)
{
    return value.type == HCL_NULL ||
           (value.type == HCL_STRING && value.string[0] == '\0');
}

static bool nests(struct hcl_run *run, struct hcl_value value)
{
    for (size_t i = 0; hcl_is_collection(value) && i < value.count; i++) {
        struct hcl_value member = hcl_element(run, value, i);

        if (member.type != HCL_NULL && !hcl_is_primitive(member.type))
            return true;
    }
    return false;
}

/* Beside these, Terraform may pass over a collection that it should pick. */
static bool upsets_choice(const struct call *call, struct hcl_value argument)
{
    bool may_be_untyped_null =
        argument.type == HCL_NULL && (argument.null_type == HCL_NULL ||
                                      argument.null_type == HCL_NOT_UNDERSTOOD);

    return argument.type == HCL_STRING || hcl_failed(argument) ||
           nests(call->run, argument) ||
           (call->count > 2 && may_be_untyped_null);
}

/* Beside a null of a collection's type, Terraform may make something up. */
static struct hcl_value choose_among_blanks(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        struct hcl_value blank = call->arguments[i];

        if (blank.type == HCL_NULL && blank.null_type != HCL_NULL &&
            !hcl_is_primitive(blank.null_type))
            return hcl_not_understood();
    }
    return hcl_error();
}

struct hcl_value call_coalesce(const struct call *call)
{
    size_t first = 0;

    while (first < call->count && is_blank(call->arguments[first]))
        first++;
    if (first == call->count)
        return choose_among_blanks(call);

    struct hcl_value chosen = call->arguments[first];
    for (size_t i = 0; i < call->count; i++) {
        if (i == first)
            continue;
        if (!hcl_is_primitive(call->arguments[first].type) &&
            upsets_choice(call, call->arguments[i]))
            return hcl_not_understood();
        chosen = hcl_unify(call->run, chosen, call->arguments[i]);
    }
    /* A string further on would reconcile a number and a bool. */
    return chosen.type == HCL_ERROR ? hcl_not_understood() : chosen;
}

struct hcl_value call_coalescelist(const struct call *call)
{
    struct hcl_value chosen = hcl_error();

    for (size_t i = call->count; i-- > 0;) {
        struct hcl_value list = call->arguments[i];

        if (list.type != HCL_TUPLE && list.type != HCL_LIST)
            return hcl_not_understood();
        if (list.count > 0)
            chosen = list;
    }
    return chosen;
}

struct hcl_value call_element(const struct call *call)
{
    struct hcl_value list = call->arguments[0];
    int64_t index;

    if (list.type == HCL_SET || list.count == 0)
        return hcl_unfit(list);
    /* Only newer versions count from the end. */
    if (!hcl_is_whole(call->arguments[1], &index) || index < 0)
        return hcl_not_understood();
    return hcl_element(call->run, list, (size_t)index % list.count);
}

/* A map converts the default to the type of its members, needed or not. */
static struct hcl_value default_for_map(struct hcl_run *run,
                                        struct hcl_value map,
                                        struct hcl_value fallback)
{
    struct hcl_value member =
        map.count > 0 ? hcl_element(run, map, 0) : hcl_not_understood();

    if (hcl_is_primitive(member.type) && !map.loose && !member.loose)
        return hcl_convert(run, fallback, member.type);
    /* An object loses the attributes that the members lack. */
    if (map.type == HCL_MAP && member.type == HCL_OBJECT &&
        hcl_is_mapping(fallback) && fallback.count > member.count)
        return hcl_not_understood();
    if (fallback.type == HCL_STRING && member.type != HCL_STRING &&
        (hcl_convert(run, fallback, HCL_NUMBER).type != HCL_ERROR ||
         hcl_convert(run, fallback, HCL_BOOL).type != HCL_ERROR))
        return hcl_not_understood();
    return hcl_unify(run, fallback, hcl_not_understood());
}

struct hcl_value call_lookup(const struct call *call)
{
    struct hcl_value mapping = call->arguments[0];
    struct hcl_value fallback =
        call->count == 3 ? call->arguments[2] : hcl_error();
    size_t position;
    bool found = hcl_find(mapping, call->arguments[1].string, &position);

    if (call->count == 3 && (mapping.type == HCL_MAP || mapping.loose) &&
        (!found || call->run->errors_matter)) {
        fallback = default_for_map(call->run, mapping, fallback);
        if (hcl_failed(fallback))
            return hcl_not_understood();
    }
    return found ? hcl_element(call->run, mapping, position) : fallback;
}

struct hcl_value call_one(const struct call *call)
{
    struct hcl_value list = call->arguments[0], none = hcl_null();

    if (list.count > 1)
        return hcl_error();
    none.loose = list.type != HCL_TUPLE || list.loose;
    return list.count == 1 ? hcl_element(call->run, list, 0) : none;
}
