/*
 * Arithmetic that agrees with Terraform's or gives up. Whole numbers and
 * fractions such as 2.5 are exact. Others carry their slack, and a result that
 * turns on it is not understood: ceil(1 / 3 * 3) may be 1 or 2.
 */
#ifndef CORE_HCL_NUMBER_H
#define CORE_HCL_NUMBER_H

#include "core/hcl/value.h"

struct hcl_value hcl_whole(int64_t whole);

/* An error unless all of `text` is a number. */
struct hcl_value hcl_parse_number(const char *text);

/* `symbol` is one of + - * / %. */
struct hcl_value hcl_calculate(char symbol, struct hcl_number a,
                               struct hcl_number b);

/* Sets *order as strcmp() would return it. False if too close to tell. */
bool hcl_compare(struct hcl_number a, struct hcl_number b, int *order);

struct hcl_value hcl_round(struct hcl_number number, bool upwards);

/* True only for a number that is certainly whole. */
bool hcl_is_whole(struct hcl_value value, int64_t *whole);

struct hcl_value hcl_number_to_string(struct hcl_run *run,
                                      struct hcl_number number);

#endif
