#include "clients/aws/endpoints.h"

#include <curl/curl.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/text.h"
#include "clients/aws/environment.h"
#include "clients/aws/partition.h"

static const struct {
    const char *name;
    const char *variable;
} services[AWS_SERVICE_COUNT] = {
    [AWS_EKS] = { "eks", "AWS_ENDPOINT_URL_EKS" },
    [AWS_AUTO_SCALING] = { "autoscaling", "AWS_ENDPOINT_URL_AUTO_SCALING" },
    [AWS_STS] = { "sts", "AWS_ENDPOINT_URL_STS" },
};

const char *aws_service_name(enum aws_service service)
{
    return services[service].name;
}

/* A path is added to it and signed unescaped, and errors show its host. */
static bool is_base_url(const char *text)
{
    CURLU *url = allocated(curl_url());
    bool ok = (text_starts_with(text, "https://") ||
               text_starts_with(text, "http://")) &&
              strpbrk(text, "@?#% ") == NULL &&
              curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK;

    curl_url_cleanup(url);
    return ok;
}

static bool is_true(const char *variable)
{
    const char *value = aws_variable(variable);

    return value != NULL && strcasecmp(value, "true") == 0;
}

bool aws_endpoints_load(struct aws_endpoints *endpoints, struct error *err)
{
    endpoints->fips = is_true("AWS_USE_FIPS_ENDPOINT");
    if (is_true("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"))
        return true;

    for (size_t i = 0; i < AWS_SERVICE_COUNT; i++) {
        const char *variable = aws_variable(services[i].variable) != NULL
                                   ? services[i].variable
                                   : "AWS_ENDPOINT_URL";
        const char *url = aws_variable(variable);

        if (url == NULL)
            continue;
        if (!is_base_url(url))
            return error_set(err, ERROR_BAD_REQUEST,
                             "%s must be an https:// or http:// URL with no "
                             "user, query or %% escape",
                             variable);
        endpoints->overrides[i] = xstrdup(url);
    }
    return true;
}

void aws_endpoints_free(struct aws_endpoints *endpoints)
{
    for (size_t i = 0; i < AWS_SERVICE_COUNT; i++)
        free(endpoints->overrides[i]);
}

/* In GovCloud, the ordinary endpoints are the FIPS ones. */
static void add_own_url(enum aws_service service, const char *region, bool fips,
                        struct buffer *url)
{
    const struct aws_partition *partition = aws_partition_of_region(region);
    const char *name = services[service].name;

    if (!fips || text_equal(partition->name, "aws-us-gov"))
        buffer_printf(url, "https://%s", name);
    else if (service == AWS_EKS && text_equal(partition->name, "aws"))
        buffer_printf(url, "https://fips.%s", name);
    else
        buffer_printf(url, "https://%s-fips", name);
    buffer_printf(url, ".%s.%s", region, partition->domain);
}

void aws_endpoints_add_url(const struct aws_endpoints *endpoints,
                           enum aws_service service, const char *region,
                           struct buffer *url)
{
    if (endpoints->overrides[service] != NULL)
        buffer_add(url, endpoints->overrides[service]);
    else
        add_own_url(service, region, endpoints->fips, url);
    if (url->bytes[url->len - 1] != '/')
        buffer_add_char(url, '/');
}
