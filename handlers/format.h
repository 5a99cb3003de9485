/* Which format a client wants its report, or its refusal, in. */
#ifndef HANDLERS_FORMAT_H
#define HANDLERS_FORMAT_H

#include "core/report/report.h"
#include "server/request.h"

/* By the `format` parameter, else by Accept. On failure, by Accept alone. */
bool format_choose(const struct request *request, enum report_format *format,
                   struct error *err);

/* JSON, unless `accept`, which may be NULL, prefers another format's type. */
enum report_format format_from_accept(const char *accept);

/* The server's `write_error`. */
const char *format_write_error(const struct request *request,
                               const struct error *err, struct buffer *out);

#endif
