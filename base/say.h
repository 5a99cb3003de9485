/* Formatting that keeps other people's text from steering its reader. */
#ifndef BASE_SAY_H
#define BASE_SAY_H

#include "base/buffer.h"

/*
 * As buffer_printf(), but what each %s brings goes through text_add_visible().
 * The format is the caller's own, and is added as it is.
 */
PRINTF_LIKE(2, 3) void say(struct buffer *out, const char *format, ...);

#endif
