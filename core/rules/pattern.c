#include "core/rules/pattern.h"

#include <string.h>

bool pattern_matches(const char *pattern, const char *text)
{
    if (pattern == NULL)
        return true;
    if (text == NULL)
        text = "";

    size_t len = strcspn(pattern, "*");
    if (strncmp(pattern, text, len) != 0)
        return false;
    if (pattern[len] == '\0')
        return text[len] == '\0';

    /* Taking each piece at its first place never spoils a later one. */
    const char *end = text + strlen(text);
    for (;;) {
        text += len;
        pattern += len + 1;
        len = strcspn(pattern, "*");
        if (pattern[len] == '\0')
            return (size_t)(end - text) >= len &&
                   memcmp(end - len, pattern, len) == 0;
        text = memmem(text, (size_t)(end - text), pattern, len);
        if (text == NULL)
            return false;
    }
}
