#include <errno.h>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "base/utf16.h"
#include "tests/unit/rows.h"

static struct time_row {
    const char *text;
    int64_t seconds; /* -1 if it is refused. */
} times[] = {
    { "1970-01-01T00:00:00Z", 0 },
    { "2024-02-29T12:00:01Z", 1709208001 },
    { "2024-02-29T13:30:01.25+01:30", 1709208001 },
    { "2024-02-29 12:00:01Z", 1709208001 },
    { "2024-02-29T10:30:01-0130", 1709208001 },
    { "2024-02-29T99:99:99Z", -1 },
    { "2024-02-29T12:00:01+01:99", -1 },
    { "2024-02-29T12:00:01+01", -1 },
    { "2024-02-29T12:00:01Z!", -1 },
    { "2024-2-29T12:00:01Z", -1 },
    { "2023-02-29T12:00:01Z", -1 },
    { "2024-02-29T12:00:01", -1 },
    { "2024-02-29", -1 },
};

static void test_time(void **state)
{
    const struct time_row *row = *state;
    int64_t seconds;

    assert_int_equal(timestamp_parse(row->text, &seconds) ? seconds : -1,
                     row->seconds);
}

static struct visible_row {
    const char *name;
    const char *text, *shown;
} texts[] = {
    { "plain", "caf\xC3\xA9 `a`", "caf\xC3\xA9 `a`" },
    { "controls", "a\n\033[2J\xC2\x9B", "a\\u000a\\u001b[2J\\u009b" },
    { "fence", "```", "\\u0060\\u0060`" },
    { "log commands", "##[a] ###vso[b] ## [",
      "\\u0023#[a] #\\u0023#vso[b] ## [" },
    { "not UTF-8", "a\xFFz", "a\xEF\xBF\xBDz" },
};

static void test_visible(void **state)
{
    const struct visible_row *row = *state;
    struct buffer out = { 0 };

    text_add_visible(&out, row->text);
    assert_string_equal(out.bytes, row->shown);
    buffer_free(&out);
}

static void test_utf16_may_be_split_anywhere(void **state)
{
    static const char saved[] = "\x00z\xD8\x3D\xDE\x00\x20\xAC";
    struct buffer held = { 0 }, out = { 0 };

    (void)state;
    for (size_t i = 0; i < sizeof saved - 1; i++) {
        buffer_add_char(&held, saved[i]);
        assert_true(utf16_convert(&held, ENCODING_UTF16_BE, &out));
    }
    assert_string_equal(out.bytes, "z\xF0\x9F\x98\x80\xE2\x82\xAC");
    assert_int_equal(held.len, 0);
    buffer_free(&held);
    buffer_free(&out);
}

static void test_errno_is_put_in_words(void **state)
{
    struct error err;

    (void)state;
    errno = ENOENT;
    assert_false(error_errno(&err, "cannot open %s", "x"));
    assert_string_equal(err.message,
                        "cannot open x: No such file or directory");
}

static void test_table_entries_stay_put_as_it_grows(void **state)
{
    static struct table_entry *entries[5000];
    struct table table = { 0 };

    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(entries); i++) {
        assert_null(table_get(&table, &i, sizeof i));
        entries[i] = table_put(&table, &i, sizeof i);
        entries[i]->value = &entries[i];
    }
    for (size_t i = 0; i < ARRAY_LEN(entries); i++) {
        assert_ptr_equal(table_put(&table, &i, sizeof i), entries[i]);
        assert_ptr_equal(table_get(&table, &i, sizeof i), &entries[i]);
    }
    table_free(&table);
}

static void test_arena_rewinds_across_blocks(void **state)
{
    struct arena arena = { 0 };
    const char *kept = arena_text(&arena, "kept!", 4);
    size_t mark = arena.used;

    (void)state;
    for (size_t bytes = 1; bytes < MIB; bytes *= 3)
        memset(arena_alloc(&arena, bytes), 'x', bytes);
    arena_rewind(&arena, mark);
    assert_int_equal(arena.used, mark);
    assert_string_equal(arena_text(&arena, "next", 4), "next");
    assert_string_equal(kept, "kept");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest others[] = {
        cmocka_unit_test(test_utf16_may_be_split_anywhere),
        cmocka_unit_test(test_errno_is_put_in_words),
        cmocka_unit_test(test_table_entries_stay_put_as_it_grows),
        cmocka_unit_test(test_arena_rewinds_across_blocks),
    };

    return RUN_ROWS(times, test_time) + RUN_ROWS(texts, test_visible) +
           cmocka_run_group_tests(others, NULL, NULL);
}
