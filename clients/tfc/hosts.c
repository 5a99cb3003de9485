#include "clients/tfc/hosts.h"

#include <ctype.h>

#include "base/text.h"
#include "clients/http.h"

static const char *const default_names[] = { "app.terraform.io",
                                             "app.eu.terraform.io" };

static bool has_part(CURLU *url, CURLUPart part)
{
    char *text = NULL;
    bool present = curl_url_get(url, part, &text, 0) == CURLUE_OK;

    curl_free(text);
    return present;
}

char *tfc_origin(const char *url)
{
    CURLU *parts = allocated(curl_url());
    char *scheme = NULL, *host = NULL, *port = NULL;
    struct buffer origin = { 0 };

    if (http_is_header_word(url) &&
        curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
        curl_url_get(parts, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
        curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
        text_equal(scheme, "https") && !has_part(parts, CURLUPART_USER) &&
        !has_part(parts, CURLUPART_ZONEID)) {
        for (const char *c = host; *c != '\0'; c++)
            buffer_add_char(&origin, (char)tolower((unsigned char)*c));
        if (curl_url_get(parts, CURLUPART_PORT, &port, CURLU_NO_DEFAULT_PORT) ==
            CURLUE_OK)
            buffer_printf(&origin, ":%s", port);
    }
    curl_free(port);
    curl_free(host);
    curl_free(scheme);
    curl_url_cleanup(parts);
    return origin.bytes;
}

static bool add_host(struct tfc_hosts *hosts, const char *name,
                     struct error *err)
{
    struct buffer url = { 0 };

    buffer_printf(&url, "https://%s", name);
    char *origin = strpbrk(name, "/?#*") == NULL ? tfc_origin(url.bytes) : NULL;
    buffer_free(&url);
    if (origin == NULL)
        return error_set(err, ERROR_BAD_REQUEST,
                         "--tfc-host takes HOST or HOST:PORT, such as "
                         "tfe.example.com, not \"%s\"",
                         name);
    list_add(&hosts->origins, origin);
    return true;
}

bool tfc_hosts_init(struct tfc_hosts *hosts, const char *const *names,
                    size_t count, struct error *err)
{
    *hosts = (struct tfc_hosts){ 0 };
    if (count == 0) {
        names = default_names;
        count = ARRAY_LEN(default_names);
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_host(hosts, names[i], err))
            return false;
    }
    return true;
}

void tfc_hosts_free(struct tfc_hosts *hosts)
{
    for (size_t i = 0; i < hosts->origins.count; i++)
        free(hosts->origins.items[i]);
    list_free(&hosts->origins);
}

bool tfc_hosts_allow(const struct tfc_hosts *hosts, const char *url,
                     const char *field, struct error *err)
{
    char *origin = tfc_origin(url);
    bool allowed = false;

    if (origin == NULL)
        return error_set(err, ERROR_BAD_REQUEST,
                         "%s is not an https URL without a user name", field);
    for (size_t i = 0; i < hosts->origins.count; i++)
        allowed |= text_equal(origin, hosts->origins.items[i]);
    if (!allowed)
        error_set(err, ERROR_BAD_REQUEST,
                  "%s names %.260s, which is not an allowed host: if it is "
                  "your Terraform Enterprise, add it with --tfc-host",
                  field, origin);
    free(origin);
    return allowed;
}
