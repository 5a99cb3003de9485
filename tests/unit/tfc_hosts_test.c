#include "clients/tfc/hosts.h"
#include "tests/unit/rows.h"

#include <string.h>

static struct url_case {
    const char *url;
    const char *host; /* As given to --tfc-host; NULL for the defaults. */
    bool allowed;
} urls[] = {
    { "https://app.terraform.io/api?code=SECRET", NULL, true },
    { "https://app.eu.terraform.io/api", NULL, true },
    { "HTTPS://App.Terraform.IO:443/api", NULL, true },
    { "http://app.terraform.io/SECRET", NULL, false },
    { "app.terraform.io/SECRET", NULL, false },
    { "file:///SECRET", NULL, false },
    { "https://app.terraform.io:8443/SECRET", NULL, false },
    { "https://app.terraform.io./SECRET", NULL, false },
    { "https://app.terraform.io.example/SECRET", NULL, false },
    { "https://xapp.terraform.io/SECRET", NULL, false },
    { "https://app.terraform.io@other.example/SECRET", NULL, false },
    { "https://app.terraform.io\\@other.example/SECRET", NULL, false },
    { "https://other.example#@app.terraform.io/SECRET", NULL, false },
    { "https://other.example/https://app.terraform.io/", NULL, false },
    { "https://user:SECRET@app.terraform.io/", NULL, false },
    { "https://:SECRET@app.terraform.io/", NULL, false },
    { "https://app.terraform.io/a b", NULL, false },
    { "https://app.terraform.io/\r\nSECRET: 1", NULL, false },
    { "https://tfe.example/a", "TFE.example", true },
    { "https://tfe.example/b", "tfe.example:443", true },
    { "https://tfe.example:8443/c", "tfe.example:8443", true },
    { "https://tfe.example/d", "tfe.example:8443", false },
    { "https://app.terraform.io/replaced", "tfe.example", false },
    { "https://[::1]:8443/", "[::1]:8443", true },
    { "https://[::1%25eth0]:8443/", "[::1]:8443", false },
};

static void test_url(void **state)
{
    const struct url_case *c = *state;
    struct tfc_hosts hosts;
    struct error err = { 0 };

    assert_true(tfc_hosts_init(&hosts, &c->host, c->host != NULL, &err));
    assert_int_equal(tfc_hosts_allow(&hosts, c->url, "url", &err), c->allowed);
    assert_null(strstr(err.message, "SECRET"));
    tfc_hosts_free(&hosts);
}

static const char *wrong_names[] = {
    "https://tfe.example", "tfe.example/", "*.example", "me@tfe.example",
    "tfe.example:port",    "tfe example",  ":443",
};

static void test_wrong_name(void **state)
{
    struct tfc_hosts hosts;
    struct error err;

    assert_false(tfc_hosts_init(&hosts, *state, 1, &err));
    assert_non_null(strstr(err.message, "--tfc-host takes"));
    tfc_hosts_free(&hosts);
}

int main(void)
{
    return RUN_ROWS(urls, test_url) + RUN_ROWS(wrong_names, test_wrong_name);
}
