/* Counting from any thread, and Prometheus's text format. */
#ifndef SERVER_METRICS_H
#define SERVER_METRICS_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/buffer.h"

#define HISTOGRAM_BOUNDS 14

struct counter {
    atomic_uint_least64_t value;
};

static inline void counter_add(struct counter *counter, uint64_t amount)
{
    atomic_fetch_add_explicit(&counter->value, amount, memory_order_relaxed);
}

static inline int64_t counter_read(const struct counter *counter)
{
    return (int64_t)atomic_load_explicit(&counter->value, memory_order_relaxed);
}

/* Of durations from a millisecond to five minutes. Start from zeroes. */
struct histogram {
    struct counter buckets[HISTOGRAM_BOUNDS + 1];
    struct counter sum_ms;
};

void histogram_observe(struct histogram *histogram, int64_t duration_ms);

struct metrics_writer {
    struct buffer out;
    const char *family;
};

/* Starts the family that later samples belong to. */
void metrics_family(struct metrics_writer *writer, const char *name,
                    const char *type, const char *help);

/* Labels are written as they are, so they must never come from a client. */
PRINTF_LIKE(3, 4)
void metrics_sample(struct metrics_writer *writer, int64_t value,
                    const char *labels_format, ...);
void metrics_histogram(struct metrics_writer *writer,
                       const struct histogram *histogram, const char *label,
                       const char *label_value);

/* Whole families of one sample without labels. */
void metrics_counter(struct metrics_writer *writer, const char *name,
                     const char *help, int64_t value);
void metrics_gauge(struct metrics_writer *writer, const char *name,
                   const char *help, int64_t value);

#endif
