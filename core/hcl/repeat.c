#include "core/hcl/repeat.h"

#include "base/text.h"
#include "core/hcl/collection.h"
#include "core/hcl/number.h"

#define MAX_LOCALS_FOLLOWED 8

bool hcl_key_suits(struct hcl_run *run, const struct hcl_item *block,
                   const struct hcl_step *key)
{
    if (hcl_attribute(run, block, "for_each") != NULL)
        return key != NULL && key->form == FORM_STRING;
    if (hcl_attribute(run, block, "count") != NULL)
        return key != NULL && key->form == FORM_NUMBER;
    return key == NULL;
}

static bool is_empty_object(const struct hcl_expression *expression)
{
    return expression->form == FORM_OBJECT && expression->first == NULL;
}

/* NULL unless the other branch is `{}`. */
static const struct hcl_expression *
only_full_branch(const struct hcl_expression *conditional)
{
    const struct hcl_expression *first = conditional->first->next;

    if (is_empty_object(first))
        return first->next;
    return is_empty_object(first->next) ? first : NULL;
}

/* NULL unless it is local.NAME. */
static const struct hcl_expression *
local_behind(struct hcl_instance *instance,
             const struct hcl_expression *reference)
{
    struct hcl_step steps[2];

    if (hcl_split_path(reference, steps, 2) != 2 ||
        !text_equal(steps[0].text, "local"))
        return NULL;

    const struct hcl_item *local = hcl_declaration(
        instance->host->run, instance->callee->module, "local", steps[1].text);
    return local != NULL ? local->value : NULL;
}

/*
 * An instance that exists has passed the filters of its for_each, so those need
 * not be understood. This gives the members that are there without them.
 */
static struct hcl_value unfiltered(struct hcl_run *run,
                                   struct hcl_instance *instance,
                                   const struct hcl_expression *node)
{
    for (int i = 0; i < MAX_LOCALS_FOLLOWED && node != NULL; i++) {
        if (node->form == FORM_FOR && !node->loop->groups) {
            struct hcl_loop *loop = hcl_keep(run, node->loop, sizeof *loop);
            struct hcl_expression copy = *node;

            loop->condition = NULL;
            copy.loop = loop;
            return hcl_evaluate(run, &copy, &instance->scope);
        }
        if (node->form != FORM_CONDITIONAL) {
            node = local_behind(instance, node);
        } else if ((node = only_full_branch(node)) != NULL) {
            struct hcl_value members =
                hcl_evaluate(run, node, &instance->scope);

            if (hcl_is_mapping(members))
                return members;
        }
    }
    return hcl_not_understood();
}

static struct hcl_value compute_for_each(struct hcl_run *run,
                                         const void *for_each, void *context)
{
    struct hcl_instance *instance = context;
    struct hcl_value members = hcl_evaluate(run, for_each, &instance->scope);

    if (hcl_failed(members)) {
        members = unfiltered(run, instance, for_each);
        members.loose = true;
    }
    return members;
}

static struct hcl_value compute_each_value(struct hcl_run *run, const void *key,
                                           void *for_each)
{
    struct hcl_value members = hcl_force(run, for_each);

    return members.type == HCL_SET ? hcl_string(key)
                                   : hcl_get(run, members, key);
}

struct hcl_lazy *hcl_pair(struct hcl_run *run, struct hcl_value key,
                          struct hcl_lazy *value)
{
    struct hcl_member members[] = { { "key", hcl_ready(run, key) },
                                    { "value", value } };

    return hcl_ready(
        run,
        HCL_VALUE(HCL_OBJECT, .members = hcl_keep(run, members, sizeof members),
                  .count = ARRAY_LEN(members)));
}

const struct hcl_scope *hcl_repeat_scope(struct hcl_instance *instance,
                                         const struct hcl_item *block,
                                         const struct hcl_step *key)
{
    struct hcl_run *run = instance->host->run;

    if (key == NULL)
        return &instance->scope;
    if (key->form == FORM_NUMBER) {
        struct hcl_builder count = { .run = run };

        hcl_add_value(&count, "index", hcl_parse_number(key->text));
        return hcl_bind(run, &instance->scope, "count",
                        hcl_ready(run, hcl_build(&count, HCL_OBJECT)));
    }

    /* All instances share one evaluation, or the cost would be quadratic. */
    void **slot = hcl_slot(run, block, "for_each", instance->prefix);
    if (*slot == NULL)
        *slot = hcl_later(run, compute_for_each,
                          hcl_attribute(run, block, "for_each"), instance);

    struct hcl_lazy *value =
        hcl_later(run, compute_each_value, key->text, *slot);
    return hcl_bind(run, &instance->scope, "each",
                    hcl_pair(run, hcl_string(key->text), value));
}

static void add_repeat(struct hcl_builder *builder, struct hcl_repeat repeat,
                       enum hcl_form form, struct hcl_value key,
                       hcl_compute *make)
{
    struct hcl_run *run = builder->run;

    if (key.type != HCL_STRING) {
        hcl_abandon(builder, hcl_not_understood());
        return;
    }

    struct hcl_step step = { form, key.string };
    repeat.key = hcl_keep(run, &step, sizeof step);
    hcl_add(builder, form == FORM_STRING ? key.string : NULL,
            hcl_later(run, make, hcl_keep(run, &repeat, sizeof repeat), NULL));
}

struct hcl_value hcl_expand(struct hcl_instance *instance,
                            const struct hcl_item *block, hcl_compute *make)
{
    struct hcl_run *run = instance->host->run;
    const struct hcl_expression *for_each =
        hcl_attribute(run, block, "for_each");
    const struct hcl_expression *count = hcl_attribute(run, block, "count");
    struct hcl_repeat repeat = { instance, block, NULL };
    struct hcl_builder builder = { .run = run };
    int64_t times;

    if (for_each != NULL) {
        struct hcl_value members =
            hcl_evaluate(run, for_each, &instance->scope);

        if (!hcl_is_mapping(members) && members.type != HCL_SET)
            return hcl_not_understood();
        for (size_t i = 0; i < members.count && !builder.failed; i++)
            add_repeat(&builder, repeat, FORM_STRING, hcl_key(run, members, i),
                       make);
        return hcl_build(&builder, HCL_OBJECT);
    }
    if (count == NULL)
        return make(run, &repeat, NULL);
    if (!hcl_is_whole(hcl_evaluate_as(run, count, &instance->scope, HCL_NUMBER),
                      &times))
        return hcl_not_understood();
    for (int64_t i = 0; i < times && !builder.failed; i++)
        add_repeat(&builder, repeat, FORM_NUMBER,
                   hcl_number_to_string(run, hcl_whole(i).number), make);
    return hcl_build(&builder, HCL_TUPLE);
}

void hcl_add_key(struct buffer *address, const struct hcl_step *key)
{
    if (key == NULL)
        return;
    if (key->form == FORM_NUMBER) {
        buffer_printf(address, "[%s]", key->text);
        return;
    }
    buffer_add(address, "[\"");
    for (const char *at = key->text; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\')
            buffer_add_char(address, '\\');
        else if ((*at == '$' || *at == '%') && at[1] == '{')
            buffer_add_char(address, *at);
        buffer_add_char(address, *at);
    }
    buffer_add(address, "\"]");
}
