/* Asks for POSIX's strerror_r(), the one form that every C library has. */
#undef _GNU_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT: reserved for this very use. */

#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

/* Frees `raw`. */
static bool store(struct error *err, enum error_code code, struct buffer *raw)
{
    struct buffer visible = { 0 };

    text_add_visible(&visible, buffer_text(raw));
    size_t len = utf8_cut(buffer_text(&visible), sizeof err->message - 1);
    memcpy(err->message, buffer_text(&visible), len);
    err->message[len] = '\0';
    err->code = code;

    buffer_free(&visible);
    buffer_free(raw);
    return false;
}

bool error_set(struct error *err, enum error_code code, const char *format, ...)
{
    struct buffer raw = { 0 };
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    return store(err, code, &raw);
}

bool error_errno(struct error *err, const char *format, ...)
{
    char reason[128] = "";
    struct buffer raw = { 0 };
    va_list arguments;

    strerror_r(errno, reason, sizeof reason);
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    buffer_printf(&raw, ": %s", reason);
    return store(err, ERROR_UNREADABLE, &raw);
}

const char *error_code_name(enum error_code code)
{
    static const char *const names[] = {
        [ERROR_UNREADABLE] = "unreadable",
        [ERROR_MALFORMED] = "malformed",
        [ERROR_NOT_A_PLAN] = "not-a-plan",
        [ERROR_OTHER_JSON] = "not-a-plan",
        [ERROR_UNSUPPORTED_VERSION] = "unsupported-version",
        [ERROR_TOO_LARGE] = "limit",
        [ERROR_TOO_DEEP] = "limit",
        [ERROR_BAD_POLICY] = "bad-policy",
        [ERROR_BAD_REQUEST] = "bad-request",
        [ERROR_UNAUTHORIZED] = "unauthorized",
        [ERROR_BUSY] = "busy",
    };

    return names[code];
}
