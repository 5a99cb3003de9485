#ifndef CORE_HCL_OPERATORS_H
#define CORE_HCL_OPERATORS_H

#include "core/hcl/evaluate.h"

/* Evaluates a node of FORM_OPERATOR. */
struct hcl_value hcl_operate(struct hcl_run *run,
                             const struct hcl_expression *node,
                             const struct hcl_scope *scope);

#endif
