/* nodebounds health: a probe for a container that has no curl. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "clients/http.h"
#include "server/listener.h"

#define TIMEOUT_MS 2000

static const char usage[] =
    "Usage: nodebounds health [OPTION]...\n"
    "\n"
    "Asks the server on this machine whether it is alive. Exits 0 if so, and 1 "
    "if\n"
    "not. Like the server, it reads NODEBOUNDS_LISTEN.";

static CURLcode get(const struct listen_address *address, bool tls,
                    const char *path, long *status)
{
    CURL *handle = http_handle_new(&(struct http_options){
        .allow_plain_http = true, .timeout_ms = TIMEOUT_MS });
    struct buffer url = { 0 };

    listen_address_write_url(address, tls, &url);
    buffer_add(&url, path);
    curl_easy_setopt(handle, CURLOPT_URL, url.bytes);
    curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    /* The certificate is for a public name, and the probe sends no secret. */
    curl_easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(handle, CURLOPT_SSL_VERIFYHOST, 0L);
    CURLcode code = curl_easy_perform(handle);
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, status);

    curl_easy_cleanup(handle);
    buffer_free(&url);
    return code;
}

static bool probe(const struct listen_address *address, const char *path)
{
    long status = 0;
    /* Plain first: a TLS port hangs up on it at once, and not the reverse. */
    CURLcode code = get(address, false, path, &status);

    if (code != CURLE_OK)
        code = get(address, true, path, &status);
    if (code != CURLE_OK)
        printf("no answer from %s port %u: %s\n", address->host, address->port,
               curl_easy_strerror(code));
    else
        printf("%s answered %ld\n", path, status);
    return code == CURLE_OK && status == 200;
}

int command_health(int argc, char **argv)
{
    const char *listen = LISTEN_DEFAULT;
    bool ready = false;
    const struct option_spec options[] = {
        { "listen", "HOST:PORT", "The server's address (" LISTEN_DEFAULT ")",
          .text = &listen },
        { "ready", NULL, "Fail while it is shutting down, too",
          .flag = &ready },
    };
    const struct command_line line = { usage, options, ARRAY_LEN(options),
                                       .reads_environment = true };
    struct listen_address address;
    struct error err;

    enum options_result parsed = options_parse(&line, argc, argv, &err);
    if (parsed == OPTIONS_HELP_SHOWN)
        return EXIT_PASS;
    if (parsed == OPTIONS_WRONG ||
        !listen_address_parse(listen, &address, &err) || !http_init(&err))
        return command_fail(&err);

    bool healthy = probe(&address, ready ? "/readyz" : "/healthz");
    http_cleanup();
    return healthy ? EXIT_PASS : EXIT_FAIL;
}
