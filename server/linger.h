/*
 * Closing a socket whose client is still sending resets the connection, and the
 * client loses the answer that it has not yet read. So after an early refusal
 * the rest of the upload is read and thrown away, without being decrypted.
 */
#ifndef SERVER_LINGER_H
#define SERVER_LINGER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct lingerer;

/* Holds up to `capacity` sockets, each for `limit_ms` at most. */
MUST_USE struct lingerer *linger_new(size_t capacity, int64_t limit_ms,
                                     struct error *err);
void linger_free(struct lingerer *linger);

/* Keeps a copy of `socket`, if there is room. Any thread may call it. */
void linger_add(struct lingerer *linger, int socket);

/* Discards and closes for `period_ms`. For one thread only. */
void linger_work(struct lingerer *linger, int period_ms);

#endif
