/* What a `variable` block makes of the value that it is given. */
#ifndef CORE_HCL_VARIABLE_H
#define CORE_HCL_VARIABLE_H

#include "core/hcl/evaluate.h"

/*
 * Applies `default`, `nullable`, `type` with its optional(), and `sensitive`.
 * `given` is NULL if nothing is. `constants` is a scope that has no names.
 */
struct hcl_value hcl_assign(struct hcl_run *run,
                            const struct hcl_item *variable,
                            struct hcl_lazy *given,
                            const struct hcl_scope *constants);

/* Marks the present evaluation if this variable or output is to be hidden. */
void hcl_heed_sensitive(struct hcl_run *run, const struct hcl_item *block);

#endif
