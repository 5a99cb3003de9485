#ifndef CORE_RULES_PATTERN_H
#define CORE_RULES_PATTERN_H

#include <stdbool.h>

/*
 * Only `*` is special, because addresses hold brackets and quotes. A NULL
 * pattern matches anything, and NULL text is empty.
 */
bool pattern_matches(const char *pattern, const char *text);

#endif
