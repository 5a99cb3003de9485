/* A place in a policy, which checks what stands there and can name itself. */
#ifndef CORE_JUDGE_CURSOR_H
#define CORE_JUDGE_CURSOR_H

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"

/* The top has only `json` and `err`. Each borrows its parent. */
struct cursor {
    json_t *json; /* NULL if nothing stands there. */
    struct error *err;
    const struct cursor *parent;
    const char *key; /* NULL for an element. */
    size_t index;
};

struct cursor cursor_member(const struct cursor *object, const char *key);
struct cursor cursor_element(const struct cursor *list, size_t index);

/* Sets ERROR_BAD_POLICY, as "waivers[1].rule: ...", and returns false. */
PRINTF_LIKE(2, 3)
bool cursor_refuse(const struct cursor *at, const char *format, ...);

/* Lists of words end with NULL. Without `keys`, any key is allowed. */
MUST_USE bool cursor_object(const struct cursor *at, const char *const *keys);
MUST_USE bool cursor_word(const struct cursor *at, const char *const *words,
                          size_t *index);
MUST_USE bool cursor_number(const struct cursor *at, int32_t least,
                            int32_t most, int32_t *number);

/* Text may not be blank. The second leaves *text alone without the key. */
MUST_USE bool cursor_text(const struct cursor *at, const char **text);
MUST_USE bool cursor_optional_text(const struct cursor *object, const char *key,
                                   const char **text);

#endif
