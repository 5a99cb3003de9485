#include "clients/tfc/result.h"
#include "tests/unit/rows.h"

#include <jansson.h>

#include "base/buffer.h"

/* Frees `result`. The caller releases the document. */
static json_t *decode(struct tfc_result *result)
{
    char *text = tfc_result_encode(result);
    json_t *document = json_loads(text, 0, NULL);

    assert_non_null(document);
    free(text);
    tfc_result_free(result);
    return document;
}

static struct cut_case {
    const char *name;
    size_t letters, euros, kept_bytes;
} cuts[] = {
    { "exactly the limit", 1000, 0, 1000 },
    { "one byte more", 1001, 0, 1000 },
    { "cut at a character's start", 1, 400, 1000 },
    { "cut after its first byte", 0, 400, 999 },
    { "cut after its second byte", 2, 400, 998 },
};

static void test_cut(void **state)
{
    const struct cut_case *c = *state;
    struct buffer text = { 0 };
    const char *message;

    buffer_repeat(&text, 'a', c->letters);
    for (size_t i = 0; i < c->euros; i++)
        buffer_add(&text, "\xE2\x82\xAC");
    json_t *document = decode(tfc_result_new(TFC_FAILED, text.bytes));

    assert_int_equal(json_unpack(document, "{s:{s:{s:s}}}", "data",
                                 "attributes", "message", &message),
                     0);
    assert_int_equal(strlen(message), c->kept_bytes);
    json_decref(document);
    buffer_free(&text);
}

static void test_outcomes_stop_at_the_limit(void **state)
{
    struct tfc_result *result = tfc_result_new(TFC_FAILED, "No");
    json_t *outcomes;

    (void)state;
    for (int i = 0; i < 300; i++)
        tfc_result_add(result, &(struct tfc_outcome){ "rule", "Why", NULL, NULL,
                                                      "Error", "error" });
    json_t *document = decode(result);
    assert_int_equal(json_unpack(document, "{s:{s:{s:{s:o}}}}", "data",
                                 "relationships", "outcomes", "data",
                                 &outcomes),
                     0);
    assert_int_equal(json_array_size(outcomes), 250);
    json_decref(document);
}

static void test_dropped_outcomes_leave_no_empty_list(void **state)
{
    struct tfc_result *result = tfc_result_new(TFC_PASSED, "Yes");

    (void)state;
    tfc_result_add(result, &(struct tfc_outcome){ "rule", "Why", "Body", NULL,
                                                  "Note", "info" });
    assert_true(tfc_result_drop_outcomes(result));
    assert_false(tfc_result_drop_outcomes(result));

    char *text = tfc_result_encode(result);
    assert_string_equal(text, "{\"data\":{\"type\":\"task-results\","
                              "\"attributes\":{\"status\":\"passed\","
                              "\"message\":\"Yes\"}}}");
    free(text);
    tfc_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_outcomes_stop_at_the_limit),
        cmocka_unit_test(test_dropped_outcomes_leave_no_empty_list),
    };

    return RUN_ROWS(cuts, test_cut) + cmocka_run_group_tests(tests, NULL, NULL);
}
