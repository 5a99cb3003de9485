/* One table of every group in many plans. */
#ifndef CORE_REPORT_AUDIT_H
#define CORE_REPORT_AUDIT_H

#include "base/buffer.h"
#include "base/error.h"
#include "core/judge/judgement.h"

#define AUDIT_COLUMNS 9

/* Start from `{ 0 }`. It borrows nothing. */
struct audit {
    struct buffer cells; /* Each ends in a NUL. */
    size_t cell_count;
    size_t widths[AUDIT_COLUMNS];
};

void audit_add(struct audit *audit, const char *input,
               const struct judgement *judgement);
void audit_add_error(struct audit *audit, const char *input,
                     const struct error *err);
void audit_write(const struct audit *audit, struct buffer *out);
void audit_free(struct audit *audit);

#endif
