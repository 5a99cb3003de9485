/* libcurl, set up the same safe way for every outbound call. */
#ifndef CLIENTS_HTTP_H
#define CLIENTS_HTTP_H

#include <curl/curl.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"
#include "base/error.h"

/* Call these in pairs, which may nest, while no other thread uses libcurl. */
MUST_USE bool http_init(struct error *err);
void http_cleanup(void);

struct http_options {
    bool allow_plain_http;
    long timeout_ms; /* For one whole transfer. */
};

/*
 * Never NULL; release with curl_easy_cleanup(). The handle speaks TLS 1.2 or
 * later, follows no redirect, and honours the proxy variables.
 */
CURL *http_handle_new(const struct http_options *options);

/* Start from `{ .max_bytes = N }`, and release `text` with buffer_free(). */
struct http_body {
    struct buffer text;
    size_t max_bytes;
};

/* Collects the answer in `body`. A longer one ends in CURLE_WRITE_ERROR. */
void http_collect_body(CURL *handle, struct http_body *body);

/*
 * Whether `text` is printable ASCII without spaces, and not empty. libcurl
 * sends a line break in a header as it is, so check what others supplied.
 */
bool http_is_header_word(const char *text);

/* Adds one "Name: value" line. Release with curl_slist_free_all(). */
PRINTF_LIKE(2, 3)
void http_add_header(struct curl_slist **headers, const char *format, ...);

#endif
