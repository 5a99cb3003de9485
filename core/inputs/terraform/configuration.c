#include "core/inputs/terraform/configuration.h"

#include "core/model/limits.h"

size_t configuration_bytes(const struct configuration *configuration)
{
    return configuration->arena.used + table_bytes(&configuration->index);
}

void configuration_free(struct configuration *configuration)
{
    arena_free(&configuration->arena);
    table_free(&configuration->index);
    buffer_free(&configuration->key);
    list_free(&configuration->open_modules);
}

static const struct buffer *make_key(struct configuration *configuration,
                                     const void *owner, enum relation relation,
                                     const char *name, size_t len)
{
    struct buffer *key = &configuration->key;

    buffer_truncate(key, 0);
    buffer_append(key, &owner, sizeof owner);
    buffer_add_char(key, (char)relation);
    buffer_append(key, name, len);
    return key;
}

void *configuration_get(struct configuration *configuration, const void *owner,
                        enum relation relation, const char *name, size_t len)
{
    const struct buffer *key =
        make_key(configuration, owner, relation, name, len);

    return table_get(&configuration->index, key->bytes, key->len);
}

void configuration_put(struct configuration *configuration, const void *owner,
                       enum relation relation, const char *name, size_t len,
                       void *value)
{
    const struct buffer *key =
        make_key(configuration, owner, relation, name, len);

    table_put(&configuration->index, key->bytes, key->len)->value = value;
}

static bool keep_constant(struct configuration *configuration,
                          const struct value *value, struct constant **kept);

/* NOLINTNEXTLINE(misc-no-recursion): the scanner limits the depth. */
static bool keep_member(struct configuration *configuration,
                        const struct value *value, const char *name,
                        struct constant **owner)
{
    struct constant *member;

    if (!keep_constant(configuration, value, &member))
        return false;
    /* To a module that has a default, null is not the same as missing. */
    if (value_is(value, VALUE_NULL) && strcmp(name, "desired_size") == 0)
        member = arena_zeroed(&configuration->arena, sizeof *member);
    if (member == NULL)
        return true;
    if (*owner == NULL)
        *owner = arena_zeroed(&configuration->arena, sizeof **owner);
    configuration_put(configuration, *owner, RELATION_MEMBER, name,
                      strlen(name), member);
    configuration->constant_bytes += INDEX_ENTRY_BYTES + strlen(name);
    return configuration->constant_bytes <= PLAN_MAX_VARIABLE_BYTES;
}

/* Sets *kept to NULL if it holds no number. False once past the cap. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool keep_constant(struct configuration *configuration,
                          const struct value *value, struct constant **kept)
{
    struct buffer position = { 0 };
    long long index = 0;
    int32_t number;
    bool ok = true;

    *kept = NULL;
    /* A number that was given with -var is a string. */
    if ((value_is(value, VALUE_NUMBER) || value_is(value, VALUE_STRING)) &&
        whole_number_parse(value->text, &number)) {
        *kept = arena_alloc(&configuration->arena, sizeof **kept);
        **kept = (struct constant){ number, true };
    }
    for (const struct value *each = value_first(value); ok && each != NULL;
         each = each->next) {
        if (each->key == NULL) {
            buffer_truncate(&position, 0);
            buffer_add_number(&position, index++);
        }
        ok = keep_member(configuration, each,
                         each->key != NULL ? each->key : position.bytes, kept);
    }
    buffer_free(&position);
    return ok;
}

struct expression
configuration_keep_constant(struct configuration *configuration,
                            const struct value *value)
{
    struct constant *kept;

    if ((value_first(value) != NULL &&
         configuration->constant_bytes > PLAN_MAX_VARIABLE_BYTES) ||
        !keep_constant(configuration, value, &kept))
        return (struct expression){ .form = EXPRESSION_OPAQUE };
    return (struct expression){ .form = EXPRESSION_CONSTANT, .constant = kept };
}

struct module *configuration_current_module(struct configuration *configuration)
{
    struct list *open = &configuration->open_modules;
    void **module = &open->items[open->count - 1];

    if (*module == NULL)
        *module = arena_zeroed(&configuration->arena, sizeof(struct module));
    return *module;
}

void configuration_want_variable(struct configuration *configuration,
                                 const char *name)
{
    struct module *module = configuration_current_module(configuration);
    size_t len = strcspn(name, ".[");

    if (configuration->variable_bytes > PLAN_MAX_VARIABLE_BYTES ||
        configuration_get(configuration, module, RELATION_VARIABLE, name, len))
        return;
    configuration->variable_bytes +=
        sizeof(struct variable) + INDEX_ENTRY_BYTES + 2 * len;

    struct variable *variable =
        arena_alloc(&configuration->arena, sizeof *variable);
    *variable = (struct variable){
        .name = arena_text(&configuration->arena, name, len),
        .value.form = EXPRESSION_OPAQUE,
        .next = module->variables,
    };
    module->variables = variable;
    configuration_put(configuration, module, RELATION_VARIABLE, name, len,
                      variable);
}
