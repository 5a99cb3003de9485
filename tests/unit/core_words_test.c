/* The small parsers of the core: numbers, patterns and instance types. */
#include "core/kinds/kind.h"
#include "core/rules/capacity.h"
#include "core/rules/pattern.h"
#include "tests/unit/rows.h"

static struct number_row {
    const char *text;
    int32_t number; /* -1 if it is refused. */
} numbers[] = {
    { "0", 0 },           { "7.000", 7 },
    { "0.7e1", 7 },       { "700E-2", 7 },
    { "1e+3", 1000 },     { "2147483647", INT32_MAX },
    { "2147483648", -1 }, { "7.0000000000000000001", -1 },
    { "1e-1", -1 },       { "1e400", -1 },
    { "-1", -1 },         { "7 nodes", -1 },
    { "1.2.3", -1 },      { "e", -1 },
};

static void test_number(void **state)
{
    const struct number_row *row = *state;
    int32_t number = -1;

    assert_int_equal(whole_number_parse(row->text, &number), row->number >= 0);
    assert_int_equal(number, row->number);
}

static struct pattern_row {
    const char *pattern;
    const char *text;
    bool matches;
} patterns[] = {
    { "*", NULL, true },
    { "a", NULL, false },
    { "a", "ab", false },
    { "ab", "a", false },
    { "a*", "a", true },
    { "*b", "abc", false },
    { "a*a", "a", false },
    { "*ab*ab", "abab", true },
    { "*ab*b", "ab", false },
    { "a**b", "ab", true },
    { "g[\"?\"]", "g[\"a\"]", false },
    { "*[\"a\"]", "module.x.g[\"a\"]", true },
};

static void test_pattern(void **state)
{
    const struct pattern_row *row = *state;

    assert_int_equal(pattern_matches(row->pattern, row->text), row->matches);
}

extern const struct kind kind_eks, kind_asg, kind_aks, kind_gke;

static struct ratio_row {
    const char *from, *to;
    const struct kind *kind;
    double ratio;
} ratios[] = {
    { "m6i.large", "m6i.xlarge", &kind_eks, 2 },
    { "m6i.12xlarge", "m6i.4xlarge", &kind_eks, 1.0 / 3 },
    { "t3.nano", "t3.medium", &kind_asg, 8 },
    { "m6i.xlarge", "m6id.2xlarge", &kind_eks, 1 },
    { "m6i.metal", "m6i.large", &kind_eks, 1 },
    { "m6i.0xlarge", "m6i.large", &kind_eks, 1 },
    { "large", "xlarge", &kind_eks, 1 },
    { "Standard_D4s_v5", "Standard_D16s_v5", &kind_aks, 4 },
    { "Standard_D4s_v3", "Standard_D16s_v5", &kind_aks, 1 },
    { "n2-standard-8", "n2-standard-4", &kind_gke, 0.5 },
    { "n2-highmem-8", "n2-standard-4", &kind_gke, 1 },
    { "n2-custom-4-8192", "n2-custom-4-4096", &kind_gke, 1 },
    { "e2-small", "e2-medium", &kind_gke, 1 },
};

static void test_ratio(void **state)
{
    const struct ratio_row *row = *state;
    struct group_state from = { .instance_type = row->from };
    struct group_state to = { .instance_type = row->to };

    assert_true(capacity_ratio(row->kind, &from, &to) == row->ratio);
}

int main(void)
{
    return RUN_ROWS(numbers, test_number) + RUN_ROWS(patterns, test_pattern) +
           RUN_ROWS(ratios, test_ratio);
}
