/* The server's own metrics: answers by route and status, and their times. */
#include "base/alloc.h"
#include "server/private.h"

/* 0 stands for a request that ended without its answer. */
static const unsigned statuses[] = {
    0,
    HTTP_OK,
    HTTP_BAD_REQUEST,
    HTTP_UNAUTHORIZED,
    HTTP_NOT_FOUND,
    HTTP_METHOD_NOT_ALLOWED,
    HTTP_TOO_LARGE,
    HTTP_UNPROCESSABLE,
    HTTP_UNAVAILABLE,
};

/* One for each route, and a last one for all other paths. */
struct traffic {
    struct counter answers[ARRAY_LEN(statuses)];
    struct histogram durations;
};

struct traffic *traffic_new(size_t route_count)
{
    return xcalloc(route_count + 1, sizeof(struct traffic));
}

void traffic_count(struct traffic *traffic, size_t route_index, unsigned status,
                   int64_t duration_ms)
{
    for (size_t i = 0; i < ARRAY_LEN(statuses); i++) {
        if (statuses[i] == status)
            counter_add(&traffic[route_index].answers[i], 1);
    }
    histogram_observe(&traffic[route_index].durations, duration_ms);
}

static void write_answers(const struct traffic *traffic, const char *route,
                          struct metrics_writer *writer)
{
    for (size_t i = 0; i < ARRAY_LEN(statuses); i++) {
        int64_t count = counter_read(&traffic->answers[i]);

        if (count > 0)
            metrics_sample(writer, count, "route=\"%s\",status=\"%u\"", route,
                           statuses[i]);
    }
}

void server_write_metrics(struct server *server, struct metrics_writer *writer)
{
    const struct route *const *routes = server->options.routes;
    size_t count = server->options.route_count;

    metrics_family(writer, "nodebounds_http_requests_total", "counter",
                   "Requests by route and status; 0 if left unanswered.");
    for (size_t i = 0; i <= count; i++)
        write_answers(&server->traffic[i],
                      i < count ? routes[i]->path : "other", writer);

    metrics_family(writer, "nodebounds_http_request_duration_seconds",
                   "histogram",
                   "From a request's headers to its answer's end.");
    for (size_t i = 0; i < count; i++) {
        if (!routes[i]->is_probe)
            metrics_histogram(writer, &server->traffic[i].durations, "route",
                              routes[i]->path);
    }

    metrics_gauge(writer, "nodebounds_http_connections", "Open connections.",
                  (int64_t)connections_count(server->connections));
    metrics_gauge(writer, "nodebounds_http_requests_in_flight",
                  "Checks and notices that are being read or answered.",
                  (int64_t)server_unfinished_requests(server));
    metrics_counter(writer, "nodebounds_log_dropped_lines_total",
                    "Lines that could not be written to the log.",
                    log_dropped_lines());
    if (server->options.certificates != NULL)
        metrics_gauge(writer, "nodebounds_certificate_expiry_timestamp_seconds",
                      "When the certificate being served expires.",
                      cert_store_expiry(server->options.certificates));
}
