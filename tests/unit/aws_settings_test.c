/* What the environment makes of URLs. They are compared, never called. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "clients/aws/source.h"

#define ALL "AWS_ENDPOINT_URL="
#define FIPS "AWS_USE_FIPS_ENDPOINT=true"
#define FULL "AWS_CONTAINER_CREDENTIALS_FULL_URI="
#define RELATIVE "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI="
#define TOKEN_FILE "AWS_WEB_IDENTITY_TOKEN_FILE=token"
#define ROLE(partition)                                                        \
    "AWS_ROLE_ARN=arn:" partition ":iam::123456789012:role/a"

static void set_environment(const char *const settings[static 3])
{
    clearenv();
    for (size_t i = 0; i < 3 && settings[i] != NULL; i++)
        putenv((char *)settings[i]);
}

static const struct endpoint_case {
    const char *settings[3];
    enum aws_service service;
    const char *region;
    const char *url; /* NULL if the settings are refused. */
} endpoint_cases[] = {
    { { NULL }, AWS_EKS, "eu-west-1", "https://eks.eu-west-1.amazonaws.com/" },
    { { NULL },
      AWS_AUTO_SCALING,
      "cn-north-1",
      "https://autoscaling.cn-north-1.amazonaws.com.cn/" },
    { { NULL },
      AWS_STS,
      "us-gov-west-1",
      "https://sts.us-gov-west-1.amazonaws.com/" },
    { { ALL }, AWS_STS, "us-east-1", "https://sts.us-east-1.amazonaws.com/" },
    { { ALL "http://a.test:1" }, AWS_STS, "us-east-1", "http://a.test:1/" },
    { { ALL "https://a.test/b/" }, AWS_EKS, "us-east-1", "https://a.test/b/" },
    { { ALL "https://a.test", "AWS_ENDPOINT_URL_AUTO_SCALING=https://b.test" },
      AWS_AUTO_SCALING,
      "us-east-1",
      "https://b.test/" },
    { { "AWS_ENDPOINT_URL_EKS=https://b.test" },
      AWS_STS,
      "us-east-1",
      "https://sts.us-east-1.amazonaws.com/" },
    { { ALL "https://a.test", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=True" },
      AWS_EKS,
      "us-east-1",
      "https://eks.us-east-1.amazonaws.com/" },
    { { FIPS },
      AWS_EKS,
      "us-east-1",
      "https://fips.eks.us-east-1.amazonaws.com/" },
    { { FIPS },
      AWS_AUTO_SCALING,
      "us-east-1",
      "https://autoscaling-fips.us-east-1.amazonaws.com/" },
    { { FIPS },
      AWS_STS,
      "us-west-2",
      "https://sts-fips.us-west-2.amazonaws.com/" },
    { { FIPS },
      AWS_EKS,
      "us-gov-west-1",
      "https://eks.us-gov-west-1.amazonaws.com/" },
    { { FIPS },
      AWS_EKS,
      "eusc-de-east-1",
      "https://eks-fips.eusc-de-east-1.amazonaws.eu/" },
    { { NULL },
      AWS_EKS,
      "eusc-de-east-1",
      "https://eks.eusc-de-east-1.amazonaws.eu/" },
    { { FIPS, ALL "https://a.test" }, AWS_EKS, "us-east-1", "https://a.test/" },
    { .settings = { ALL "a.test" } },
    { .settings = { ALL "file:///tmp" } },
    { .settings = { ALL "https://" } },
    { .settings = { ALL "https://user:secret@a.test" } },
    { .settings = { ALL "https://a.test/?b" } },
    { .settings = { ALL "https://a.test/b%20c" } },
};

static void test_endpoints(void **state)
{
    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(endpoint_cases); i++) {
        const struct endpoint_case *c = &endpoint_cases[i];
        struct aws_endpoints endpoints = { 0 };
        struct buffer url = { 0 };
        struct error err;

        set_environment(c->settings);
        if (aws_endpoints_load(&endpoints, &err) != (c->url != NULL))
            fail_msg("wrong verdict on %s", c->settings[0]);
        if (c->url != NULL) {
            aws_endpoints_add_url(&endpoints, c->service, c->region, &url);
            assert_string_equal(buffer_text(&url), c->url);
        }
        buffer_free(&url);
        aws_endpoints_free(&endpoints);
    }
}

static const struct source_case {
    const char *settings[3];
    const char *url; /* "" for none; NULL if the settings are refused. */
} source_cases[] = {
    { { NULL }, "" },
    { { "AWS_ACCESS_KEY_ID=a", "AWS_SECRET_ACCESS_KEY=b", RELATIVE "/c" }, "" },
    { { "AWS_ACCESS_KEY_ID=a", RELATIVE "/c" }, NULL },

    { { TOKEN_FILE, ROLE("aws"), "AWS_REGION=eu-west-1" },
      "https://sts.eu-west-1.amazonaws.com/" },
    { { TOKEN_FILE, ROLE("aws"), "AWS_DEFAULT_REGION=eu-west-2" },
      "https://sts.eu-west-2.amazonaws.com/" },
    { { TOKEN_FILE, ROLE("aws"), RELATIVE "/c" },
      "https://sts.us-east-1.amazonaws.com/" },
    { { TOKEN_FILE, ROLE("aws-cn"), "AWS_REGION=eu-west-1" },
      "https://sts.cn-north-1.amazonaws.com.cn/" },
    { { TOKEN_FILE }, NULL },

    { { RELATIVE "/v2/c", FULL "https://a.test" },
      "http://169.254.170.2/v2/c" },
    { { RELATIVE "@a.test/" }, NULL },
    { { FULL "http://169.254.170.23/v1" }, "http://169.254.170.23/v1" },
    { { FULL "http://[fd00:ec2::23]/v1" }, "http://[fd00:ec2::23]/v1" },
    { { FULL "http://127.0.0.2:1/c" }, "http://127.0.0.2:1/c" },
    { { FULL "http://[::1]:1/c" }, "http://[::1]:1/c" },
    { { FULL "https://a.test/c" }, "https://a.test/c" },
    { { FULL "http://a.test/c" }, NULL },
    { { FULL "http://169.254.170.24/" }, NULL },
    { { FULL "http://127.0.0.1.a.test/" }, NULL },
    { { FULL "http://127.0.0.1@a.test/" }, NULL },
    { { FULL "https://user:secret@a.test/" }, NULL },
    { { FULL "ftp://127.0.0.1/" }, NULL },
};

static void test_credential_sources(void **state)
{
    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(source_cases); i++) {
        const struct source_case *c = &source_cases[i];
        const struct aws_endpoints endpoints = { 0 };
        struct aws_source source = { 0 };
        struct error err;

        set_environment(c->settings);
        if (aws_source_load(&source, &endpoints, &err) != (c->url != NULL))
            fail_msg("wrong verdict on %s", c->settings[0]);
        if (c->url != NULL)
            assert_string_equal(source.url != NULL ? source.url : "", c->url);
        aws_source_free(&source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_endpoints),
        cmocka_unit_test(test_credential_sources),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
