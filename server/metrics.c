#include "server/metrics.h"

#include <stdarg.h>

static const int64_t bounds_ms[HISTOGRAM_BOUNDS] = {
    1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10000, 30000, 60000, 300000,
};

void histogram_observe(struct histogram *histogram, int64_t duration_ms)
{
    size_t bucket = 0;

    while (bucket < HISTOGRAM_BOUNDS && duration_ms > bounds_ms[bucket])
        bucket++;
    counter_add(&histogram->buckets[bucket], 1);
    counter_add(&histogram->sum_ms, (uint64_t)duration_ms);
}

void metrics_family(struct metrics_writer *writer, const char *name,
                    const char *type, const char *help)
{
    writer->family = name;
    buffer_printf(&writer->out, "# HELP %s %s\n# TYPE %s %s\n", name, help,
                  name, type);
}

void metrics_sample(struct metrics_writer *writer, int64_t value,
                    const char *labels_format, ...)
{
    va_list arguments;

    buffer_printf(&writer->out, "%s{", writer->family);
    va_start(arguments, labels_format);
    buffer_vprintf(&writer->out, labels_format, arguments);
    va_end(arguments);
    buffer_printf(&writer->out, "} %lld\n", (long long)value);
}

void metrics_histogram(struct metrics_writer *writer,
                       const struct histogram *histogram, const char *label,
                       const char *label_value)
{
    struct buffer *out = &writer->out;
    const char *name = writer->family;
    long long count = 0;

    for (size_t i = 0; i <= HISTOGRAM_BOUNDS; i++) {
        count += counter_read(&histogram->buckets[i]);
        buffer_printf(out, "%s_bucket{%s=\"%s\",le=\"", name, label,
                      label_value);
        if (i < HISTOGRAM_BOUNDS)
            buffer_printf(out, "%g", (double)bounds_ms[i] / 1000);
        else
            buffer_add(out, "+Inf");
        buffer_printf(out, "\"} %lld\n", count);
    }
    buffer_printf(out, "%s_sum{%s=\"%s\"} %.3f\n", name, label, label_value,
                  (double)counter_read(&histogram->sum_ms) / 1000);
    buffer_printf(out, "%s_count{%s=\"%s\"} %lld\n", name, label, label_value,
                  count);
}

void metrics_counter(struct metrics_writer *writer, const char *name,
                     const char *help, int64_t value)
{
    metrics_family(writer, name, "counter", help);
    buffer_printf(&writer->out, "%s %lld\n", name, (long long)value);
}

void metrics_gauge(struct metrics_writer *writer, const char *name,
                   const char *help, int64_t value)
{
    metrics_family(writer, name, "gauge", help);
    buffer_printf(&writer->out, "%s %lld\n", name, (long long)value);
}
