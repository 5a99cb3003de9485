/* Turns a file as it was saved, gzipped or not and UTF-16 or not, to UTF-8. */
#ifndef CORE_JSON_DECODER_H
#define CORE_JSON_DECODER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef bool decoder_sink(void *context, const char *bytes, size_t len,
                          struct error *err);

struct decoder;

/* `max_bytes` applies both before and after inflating. */
struct decoder *decoder_new(size_t max_bytes, decoder_sink *sink,
                            void *context);
void decoder_free(struct decoder *decoder);

/* Do not call either again after a failure. */
MUST_USE bool decoder_feed(struct decoder *decoder, const char *bytes,
                           size_t len, struct error *err);
MUST_USE bool decoder_finish(struct decoder *decoder, struct error *err);

#endif
