/* Why something failed, in words that a user can act on. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#include "base/macros.h"

enum error_code {
    ERROR_UNREADABLE,
    ERROR_MALFORMED,
    ERROR_NOT_A_PLAN,
    ERROR_OTHER_JSON, /* Named "not-a-plan" too, but no attempt at one. */
    ERROR_UNSUPPORTED_VERSION,
    ERROR_TOO_LARGE, /* Named "limit"; HTTP 413. */
    ERROR_TOO_DEEP,  /* Named "limit" too, but HTTP 400. */
    ERROR_BAD_POLICY,
    ERROR_BAD_REQUEST,
    ERROR_UNAUTHORIZED,
    ERROR_BUSY,
};

/*
 * A message about a plan may name an address, so it goes to the plan's sender
 * and only the code goes to the log.
 */
struct error {
    enum error_code code;
    char message[768]; /* One line of UTF-8, safe for a terminal. */
};

/* Both return false, so that a failing function can return their result. */
PRINTF_LIKE(3, 4)
bool error_set(struct error *err, enum error_code code, const char *format,
               ...);

/* ERROR_UNREADABLE, with the system's reason for errno appended. */
PRINTF_LIKE(2, 3) bool error_errno(struct error *err, const char *format, ...);

/* The public name, as in a JSON report. */
const char *error_code_name(enum error_code code);

#endif
