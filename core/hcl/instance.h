/* Instances of modules, and what var, local, module and data mean in them. */
#ifndef CORE_HCL_INSTANCE_H
#define CORE_HCL_INSTANCE_H

#include "core/hcl/evaluate.h"
#include "core/hcl/module.h"

/* A module at its place in the tree of calls. */
struct hcl_callee {
    const struct hcl_module *module; /* NULL if it is not to be had. */
    const char *key;                 /* The names of the calls, with dots. */
    const char *folder;
    bool is_foreign; /* Its lines are not the user's: the call stands in. */
};

/* What the code cannot say for itself. */
struct hcl_host {
    struct hcl_run *run;

    /* Fills in the rest of `callee` from its key. Asked once for each. */
    void (*load)(struct hcl_host *host, const struct hcl_callee *caller,
                 const struct hcl_item *call, struct hcl_callee *callee);

    /* What a root variable is given, or NULL to leave it to its default. */
    struct hcl_lazy *(*input)(struct hcl_host *host,
                              const struct hcl_item *variable);

    /* An instance of a resource or data source, by its whole address. */
    struct hcl_value (*resource)(struct hcl_host *host, const char *address);
};

struct hcl_instance {
    struct hcl_host *host;
    const struct hcl_callee *callee;
    const char *prefix; /* Of the addresses in it, as `module.a["b"].` */
    struct hcl_scope scope, constants;

    const struct hcl_item *call; /* NULL for the root. */
    const struct hcl_scope *call_scope;
    struct hcl_place call_place; /* The nearest that is the user's. */
};

NEVER_NULL struct hcl_instance *hcl_root(struct hcl_host *host,
                                         const struct hcl_callee *root);

/* NULL if there is no such call. `key` is NULL without count or for_each. */
struct hcl_instance *hcl_child(struct hcl_instance *parent, const char *name,
                               const struct hcl_step *key);

#endif
