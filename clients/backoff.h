/* How long to wait before a failed call is tried again. */
#ifndef CLIENTS_BACKOFF_H
#define CLIENTS_BACKOFF_H

#include <stdint.h>

#define BACKOFF_FIRST_MS 250
#define BACKOFF_LONGEST_MS 10000

/*
 * The pause doubles with each of the `failures`, up to the longest. Its second
 * half is random, so that calls that failed together do not return together.
 */
int64_t backoff_ms(unsigned failures);

#endif
