/* A module from text, with no world around it, and its values as JSON. */
#ifndef TESTS_UNIT_HCL_SANDBOX_H
#define TESTS_UNIT_HCL_SANDBOX_H

#include "core/hcl/instance.h"

struct sandbox {
    struct hcl_host host;
    struct hcl_run run;
    struct hcl_callee callee;
    struct hcl_instance *root;
    struct error err;
    struct buffer shown;
    const struct hcl_file *child; /* What every module call loads. */
};

/* False, with `err` filled in, if the files do not load. Close it anyway. */
bool sandbox_open(struct sandbox *sandbox, const struct hcl_file *files,
                  size_t count, bool as_opentofu);
void sandbox_close(struct sandbox *sandbox);

struct hcl_value sandbox_evaluate(struct sandbox *sandbox, const char *text);

/*
 * JSON, valid until the next call. Beside values it has the strings "<error>"
 * and "<not understood>", and "<loose>5" for a 5 that may be a string.
 */
const char *sandbox_show(struct sandbox *sandbox, struct hcl_value value);

#endif
