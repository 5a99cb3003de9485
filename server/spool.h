/*
 * Output that never makes its writer wait: a thread of its own does the
 * waiting. The descriptor cannot simply be made non-blocking, since other
 * processes share it. Safe to use from any thread.
 */
#ifndef SERVER_SPOOL_H
#define SERVER_SPOOL_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* How much may wait for a reader that has stalled. */
#define SPOOL_MAX_BYTES (1 * MIB)

struct spool;

MUST_USE struct spool *spool_new(int descriptor, struct error *err);

/* Gives the reader a second to take what is left. Use the spool no more. */
void spool_close(struct spool *spool);

/* Copies whole lines, unless more than `room_bytes` would then be waiting. */
bool spool_add(struct spool *spool, const char *lines, size_t len,
               size_t room_bytes);

/* How many lines were dropped, or could not be written. */
int64_t spool_dropped(struct spool *spool);

#endif
