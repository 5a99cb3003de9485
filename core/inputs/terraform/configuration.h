/*
 * What a plan's `configuration` and `variables` say about sizes. It is how an
 * edit that ignore_changes swallows can still be seen.
 */
#ifndef CORE_INPUTS_TERRAFORM_CONFIGURATION_H
#define CORE_INPUTS_TERRAFORM_CONFIGURATION_H

#include "base/buffer.h"
#include "core/inputs/common_modules.h"
#include "core/json/value.h"
#include "core/model/plan.h"

/* A value with all but numbers and null sizes left out. See `index`. */
struct constant {
    int32_t number;
    bool is_number;
};

enum expression_form {
    EXPRESSION_ABSENT,
    EXPRESSION_OPAQUE,
    EXPRESSION_CONSTANT,
    EXPRESSION_REFERENCE,
};

struct expression {
    enum expression_form form;
    union {
        const struct constant *constant;
        const char *reference; /* The only one that it has. */
    };
};

/* Kept only if a size may come from it. */
struct variable {
    const char *name;
    struct expression value; /* In the calling module's terms. */
    struct variable *next;
    bool sensitive;
};

/* Kept only if there is a node group in it or under it. */
struct module {
    struct expression for_each;
    struct variable *variables;
    uint8_t common;          /* Which of the common modules it is, if any. */
    bool has_group_defaults; /* The EKS module, before version 21. */
};

struct configured_resource {
    struct expression sizes[SLOT_COUNT];
    struct expression for_each;
    const char *provider;
    bool alternative[SLOT_COUNT];
};

enum relation {
    RELATION_CALL,     /* Module to module. */
    RELATION_RESOURCE, /* Module to configured_resource. */
    RELATION_VARIABLE, /* Module to variable. */
    RELATION_MEMBER,   /* Constant to constant; NULL has the root's values. */
};

struct configuration {
    struct arena arena;
    struct table index; /* From an owner, a relation and a name. */
    struct buffer key;
    struct module *root;
    struct list open_modules; /* NULL for one with nothing to keep so far. */
    size_t constant_bytes, variable_bytes; /* Each is capped. */
};

/* What the index spends on an entry, beside its name. */
#define INDEX_ENTRY_BYTES 64

/* Start from `{ 0 }`. */
size_t configuration_bytes(const struct configuration *configuration);
void configuration_free(struct configuration *configuration);

void *configuration_get(struct configuration *configuration, const void *owner,
                        enum relation relation, const char *name, size_t len);

void configuration_put(struct configuration *configuration, const void *owner,
                       enum relation relation, const char *name, size_t len,
                       void *value);

/* Opaque once past the cap. */
struct expression
configuration_keep_constant(struct configuration *configuration,
                            const struct value *value);

/* The innermost that is being read, which is kept from now on. */
struct module *
configuration_current_module(struct configuration *configuration);

/* Has the end of the current module give this variable its value. */
void configuration_want_variable(struct configuration *configuration,
                                 const char *name);

/* Of a resource in the configuration. NULL if it does not say. */
const char *configuration_provider(struct plan *plan,
                                   const struct value *resource);

/*
 * Fills in the group's `code` and provider. False if the configuration
 * does not have its resource.
 */
bool configuration_follow(struct configuration *configuration,
                          struct node_group *group);

#endif
