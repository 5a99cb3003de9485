#include "gate/check.h"
#include "tests/unit/rows.h"

#include "base/buffer.h"

#define GROUP                                                                  \
    "{\"address\":\"aws_eks_node_group.g%d%*s\",\"mode\":\"managed\","         \
    "\"type\":\"aws_eks_node_group\",\"change\":{\"actions\":[\"create\"],"    \
    "\"after\":{}}},"
#define LAST                                                                   \
    "{\"address\":\"terraform_data.%s\",\"mode\":\"managed\","                 \
    "\"type\":\"terraform_data\",\"name\":\"%s\","                             \
    "\"change\":{\"actions\":[\"create\"],\"after\":{\"input\":"               \
    "[{\"rule\":\"teardown\",\"address\":\"*\",\"reason\":\"Meant\"}]}}}"

static struct weight_case {
    const char *name;
    int groups, padding;
    const char *last_name;
    bool is_light;
} weights[] = {
    { "a few groups are light", 16, 0, "other", true },
    { "more groups are not", 17, 0, "other", false },
    { "long addresses are not", 16, 8000, "other", false },
    { "an acknowledgement is not", 1, 0, "nodebounds_allow", false },
};

static void test_weight(void **state)
{
    const struct weight_case *row = *state;
    struct buffer plan = { 0 };
    struct error err;
    struct gate *gate = gate_new(&(struct gate_options){ 0 }, &err);
    struct check *check = check_new(gate, NULL);

    buffer_add(&plan, "{\"format_version\":\"1.2\",\"resource_changes\":[");
    for (int i = 0; i < row->groups; i++)
        buffer_printf(&plan, GROUP, i, row->padding, "");
    buffer_printf(&plan, LAST "]}", row->last_name, row->last_name);

    assert_true(check_feed(check, plan.bytes, plan.len, &err));
    assert_int_equal(check_is_light(check), row->is_light);
    buffer_free(&plan);
    check_free(check);
    gate_free(gate);
}

int main(void)
{
    return RUN_ROWS(weights, test_weight);
}
