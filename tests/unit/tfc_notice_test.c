#include "clients/tfc/notice.h"
#include "tests/unit/rows.h"

#include "base/buffer.h"

#define TOKEN "\"access_token\":\"SECRET\""
#define CALLBACK "\"task_result_callback_url\":\"https://tfe.example/SECRET\""
#define WITH(fields) "{" TOKEN "," CALLBACK "," fields "}"

static bool parse(const char *body, struct tfc_notice *notice,
                  struct error *err)
{
    struct tfc_hosts hosts;

    assert_true(
        tfc_hosts_init(&hosts, (const char *[]){ "tfe.example" }, 1, err));
    bool ok = tfc_notice_parse(notice, body, strlen(body), &hosts, err);
    tfc_hosts_free(&hosts);
    return ok;
}

static struct good_case {
    const char *name, *body;
    enum tfc_purpose purpose;
    bool takes_outcomes;
} good[] = {
    { "post_plan", WITH("\"stage\":\"post_plan\""), TFC_CHECK, false },
    { "null stage", WITH("\"stage\":null"), TFC_CHECK, false },
    { "pre_plan", WITH("\"stage\":\"pre_plan\""), TFC_WRONG_STAGE, false },
    { "hyphen", WITH("\"stage\":\"post-apply\""), TFC_WRONG_STAGE, false },
    { "outcomes", WITH("\"capabilities\":{\"outcomes\":true}"), TFC_CHECK,
      true },
    { "outcomes, misspelt", WITH("\"capabilitites\":{\"outcomes\":true}"),
      TFC_CHECK, true },
    { "odd capabilities", WITH("\"capabilities\":[true]"), TFC_CHECK, false },
    { "odd unread values",
      WITH("\"run_message\":\"\\u0000\",\"n\":99999999999999999999"), TFC_CHECK,
      false },
    { "verification names any host",
      "{\"access_token\":\"test-token\",\"plan_json_api_url\":\"http://x\"}",
      TFC_VERIFICATION, false },
};

static void test_good(void **state)
{
    const struct good_case *c = *state;
    struct tfc_notice notice;
    struct error err;

    assert_true(parse(c->body, &notice, &err));
    assert_int_equal(notice.purpose, c->purpose);
    assert_int_equal(notice.takes_outcomes, c->takes_outcomes);
    tfc_notice_free(&notice);
}

static struct bad_case {
    const char *name, *body, *complaint;
} bad[] = {
    { "empty", "", "not valid JSON at byte 0" },
    { "cut off", "{\"access_token\":\"SECRET", "not valid JSON" },
    { "a list", "[]", "no access_token" },
    { "a plan", "{\"format_version\":\"1.2\"}", "no access_token" },
    { "no callback", "{" TOKEN "}", "no task_result_callback_url" },
    { "repeated key", WITH(TOKEN), "repeats a key" },
    { "later version", WITH("\"payload_version\":2"), "payload_version" },
    { "number for text", WITH("\"workspace_name\":1"), "workspace_name" },
    { "NUL in a workspace", WITH("\"workspace_name\":\"dev\\u0000prod\""),
      "workspace_name" },
    { "NUL after test-token", "{\"access_token\":\"test-token\\u0000\"}",
      "access_token is not text" },
    { "line break in the token",
      "{\"access_token\":\"SECRET\\n\"," CALLBACK "}", "header" },
    { "plan elsewhere",
      WITH("\"plan_json_api_url\":\"https://other.example/SECRET\""),
      "plan_json_api_url names other.example" },
};

static void test_bad(void **state)
{
    const struct bad_case *c = *state;
    struct tfc_notice notice;
    struct error err;

    assert_false(parse(c->body, &notice, &err));
    assert_int_equal(err.code, ERROR_BAD_REQUEST);
    assert_non_null(strstr(err.message, c->complaint));
    assert_null(strstr(err.message, "SECRET"));
    tfc_notice_free(&notice);
}

static void test_long_field_is_refused(void **state)
{
    struct buffer body = { 0 };
    struct tfc_notice notice;
    struct error err;

    (void)state;
    buffer_printf(&body, WITH("\"run_id\":\"%9000d\""), 1);
    assert_false(parse(body.bytes, &notice, &err));
    assert_non_null(strstr(err.message, "run_id is longer"));
    tfc_notice_free(&notice);
    buffer_free(&body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_long_field_is_refused),
    };

    return RUN_ROWS(good, test_good) + RUN_ROWS(bad, test_bad) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
