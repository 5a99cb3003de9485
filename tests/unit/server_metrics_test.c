#include "server/metrics.h"
#include "tests/unit/rows.h"

static const char *lines[] = {
    "t_bucket{a=\"b\",le=\"0.001\"} 1\n", "t_bucket{a=\"b\",le=\"0.005\"} 3\n",
    "t_bucket{a=\"b\",le=\"300\"} 3\n",   "t_bucket{a=\"b\",le=\"+Inf\"} 4\n",
    "t_sum{a=\"b\"} 300.008\n",           "t_count{a=\"b\"} 4\n",
};

static void test_histogram_is_cumulative_and_in_seconds(void **state)
{
    static const int64_t durations_ms[] = { 0, 2, 5, 300001 };
    struct histogram histogram = { 0 };
    struct metrics_writer writer = { 0 };

    for (size_t i = 0; i < ARRAY_LEN(durations_ms); i++)
        histogram_observe(&histogram, durations_ms[i]);
    metrics_family(&writer, "t", "histogram", "Times.");
    metrics_histogram(&writer, &histogram, "a", "b");
    assert_non_null(strstr(writer.out.bytes, *(const char **)*state));
    buffer_free(&writer.out);
}

int main(void)
{
    return RUN_ROWS(lines, test_histogram_is_cumulative_and_in_seconds);
}
