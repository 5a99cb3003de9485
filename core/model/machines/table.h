/* What the clouds' tables share. */
#ifndef CORE_MODEL_MACHINES_TABLE_H
#define CORE_MODEL_MACHINES_TABLE_H

#include <stddef.h>

#include "base/macros.h"
#include "core/model/machines.h"

#define UNKNOWN_MACHINE ((struct machine){ 0 })

/* No real name comes near it, and none that is longer is looked up. */
#define MAX_TYPE_BYTES 63

/* Types that do not follow their family's rule. */
struct odd_type {
    const char *names;
    struct machine machine;
};

/*
 * A row starts with its names, which spaces separate. Returns the first row
 * with the name that is the first `len` bytes of `name`, or NULL.
 */
#define FIND_ROW(rows, name, len)                                              \
    machine_row(rows, ARRAY_LEN(rows), sizeof *(rows), name, len)
const void *machine_row(const void *rows, size_t count, size_t row_bytes,
                        const char *name, size_t len);

/* Reads the digits at *text and moves past them. 0 if none, or too many. */
double machine_number(const char **text);

struct machine ec2_machine(const char *type);
struct machine google_machine(const char *type);
struct machine azure_machine(const char *type);

#endif
