/* Times as seconds since 1970, UTC. Reads no clock. */
#ifndef BASE_TIMESTAMP_H
#define BASE_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

#define SECONDS_PER_DAY 86400

/* RFC 3339, such as 2027-01-31T09:07:01Z, with any fraction and offset. */
MUST_USE bool timestamp_parse(const char *text, int64_t *seconds);

/* The start of a day written exactly as 2027-01-31. */
MUST_USE bool timestamp_parse_date(const char *text, int64_t *seconds);

#endif
