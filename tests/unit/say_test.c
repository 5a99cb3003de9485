#include "base/say.h"

#include "tests/unit/rows.h"

#define ASSERT_SAYS(expected, ...)                                             \
    do {                                                                       \
        struct buffer out = { 0 };                                             \
                                                                               \
        say(&out, __VA_ARGS__);                                                \
        assert_string_equal(buffer_text(&out), expected);                      \
        buffer_free(&out);                                                     \
    } while (0)

/* The last argument shows that each conversion took just its own. */
static void test_conversions_are_printfs(void **state)
{
    (void)state;
    ASSERT_SAYS("-7 end", "%d %s", -7, "end");
    ASSERT_SAYS("5000000000 end", "%zu %s", (size_t)5000000000, "end");
    ASSERT_SAYS("-5000000000 end", "%lld %s", -5000000000LL, "end");
    ASSERT_SAYS("100% end", "100%% %s", "end");
    ASSERT_SAYS("%s%n", "%s", "%s%n");
    ASSERT_SAYS("0.50 1.5 end", "%.2f %Lg %s", 0.5, 1.5L, "end");
    ASSERT_SAYS("ab  |ff x end", "%-*.*s|%x %c %s", 4, 2, "abc", 255U, 'x',
                "end");
}

static void test_only_the_format_may_steer(void **state)
{
    struct buffer out = { 0 };

    (void)state;
    say(&out, "\n%s%.9s", "a\n\033[2J", "b\r\033[2J");
    assert_int_equal(out.bytes[0], '\n');
    assert_null(strpbrk(out.bytes + 1, "\n\r\033"));
    assert_non_null(strchr(out.bytes, 'b'));
    buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_conversions_are_printfs),
        cmocka_unit_test(test_only_the_format_may_steer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
