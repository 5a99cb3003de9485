#include "clients/http.h"

#include <stdarg.h>

#include "base/alloc.h"
#include "base/version.h"

#if LIBCURL_VERSION_NUM < 0x075700
#error                                                                         \
    "libcurl 7.87 or later is needed, to sign a session token and quit a call"
#endif

#define CONNECT_TIMEOUT_MS 10000L

bool http_init(struct error *err)
{
    /* The authorities are handed to libcurl as an object of OpenSSL's. */
    if (curl_global_sslset(CURLSSLBACKEND_OPENSSL, NULL, NULL) != CURLSSLSET_OK)
        return error_set(err, ERROR_UNREADABLE,
                         "this libcurl was not built with OpenSSL");

    CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (code != CURLE_OK)
        return error_set(err, ERROR_UNREADABLE, "cannot start libcurl: %s",
                         curl_easy_strerror(code));
    return true;
}

void http_cleanup(void)
{
    curl_global_cleanup();
}

CURL *http_handle_new(const struct http_options *options)
{
    CURL *handle = allocated(curl_easy_init());

    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 0L);
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR,
                     options->allow_plain_http ? "http,https" : "https");
    curl_easy_setopt(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(handle, CURLOPT_USERAGENT,
                     "nodebounds/" NODEBOUNDS_VERSION);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, CONNECT_TIMEOUT_MS);
    /* To libcurl, 0 would mean no limit at all. */
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS,
                     options->timeout_ms > 0 ? options->timeout_ms : 1L);
    /* Or breaking a call off would wait for a name server that is silent. */
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
    return handle;
}

/* CURLOPT_MAXFILESIZE does nothing without a Content-Length. */
static size_t collect(char *bytes, size_t size, size_t count, void *context)
{
    struct http_body *body = context;
    size_t len = size * count;

    if (len > body->max_bytes - body->text.len)
        return 0;
    buffer_append(&body->text, bytes, len);
    return len;
}

void http_collect_body(CURL *handle, struct http_body *body)
{
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, body);
}

bool http_is_header_word(const char *text)
{
    const char *next = text;

    while (*next > ' ' && *next <= '~')
        next++;
    return next != text && *next == '\0';
}

void http_add_header(struct curl_slist **headers, const char *format, ...)
{
    struct buffer line = { 0 };
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    *headers = allocated(curl_slist_append(*headers, buffer_text(&line)));
    buffer_free(&line);
}
