/* Terraform's conversions between types. Each keeps the value's origin. */
#ifndef CORE_HCL_CONVERT_H
#define CORE_HCL_CONVERT_H

#include "core/hcl/value.h"

/* To a bool, a number or a string. A null stays, and takes the type. */
struct hcl_value hcl_convert(struct hcl_run *run, struct hcl_value value,
                             enum hcl_type type);

/* The same for an operand, where a null is an error. */
struct hcl_value hcl_require(struct hcl_run *run, struct hcl_value value,
                             enum hcl_type type);

/* `value`, once it has been brought to a common type with `other`. */
struct hcl_value hcl_unify(struct hcl_run *run, struct hcl_value value,
                           struct hcl_value other);

/* To a list, a set or a map, whose members all have one type. */
struct hcl_value hcl_collect(struct hcl_run *run, struct hcl_value collection,
                             enum hcl_type type);

/*
 * The two ways to do that. One computes every member, gives a list or a map,
 * and understands only primitives. The other looks at no member, so may make
 * them loose, and is of no use where errors matter.
 */
struct hcl_value hcl_unify_members(struct hcl_run *run,
                                   struct hcl_value collection);
struct hcl_value hcl_retype(struct hcl_run *run, struct hcl_value collection,
                            enum hcl_type type);

/* a == b, which converts nothing. */
struct hcl_value hcl_equal(struct hcl_run *run, struct hcl_value a,
                           struct hcl_value b);

#endif
