/* The scanner's fast lane through values that no one wants. */
#ifndef CORE_JSON_SKIM_H
#define CORE_JSON_SKIM_H

#include "core/json/scanner.h"

/*
 * Advances a skipping scanner over what is common and plainly valid. Anything
 * else, faults and the last bytes of a piece included, it leaves where it is,
 * with the scanner in the state to read it.
 */
void skim(struct scanner *scanner);

#endif
