#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "clients/aws/arn.h"

#define EKS_AT(place) "arn:" place ":123456789012:nodegroup/prod/general/1a-2b"
#define EKS_IN(region) EKS_AT("aws:eks:" region)
#define EKS_OF(account) "arn:aws:eks:us-east-1:" account ":nodegroup/p/g/1a"
#define EKS(resource) "arn:aws:eks:us-east-1:123456789012:" resource
#define ASG(name)                                                              \
    "arn:aws:autoscaling:eu-west-1:123456789012:autoScalingGroup:1a-2b:"       \
    "autoScalingGroupName/" name
#define TEN "0123456789"
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN

static void test_node_group_is_taken_apart(void **state)
{
    struct aws_group group;
    struct error err;

    (void)state;
    assert_true(aws_group_from_arn(&group, AWS_EKS,
                                   EKS("nodegroup/Prod_1/a-b/1a-2b"), &err));
    assert_string_equal(group.place.partition->name, "aws");
    assert_string_equal(group.place.region, "us-east-1");
    assert_string_equal(group.place.account, "123456789012");
    assert_string_equal(group.cluster, "Prod_1");
    assert_string_equal(group.name, "a-b");
}

static void test_auto_scaling_name_is_kept_whole(void **state)
{
    struct aws_group group;
    struct error err;

    (void)state;
    assert_true(
        aws_group_from_arn(&group, AWS_AUTO_SCALING, ASG("a b/c&d=é"), &err));
    assert_string_equal(group.name, "a b/c&d=é");
}

static void test_roles(void **state)
{
    (void)state;
    assert_true(aws_is_role_name("nodebounds"));
    assert_true(aws_is_role_name("platform/read+only=1,a.b@c-d_e"));
    assert_false(aws_is_role_name(""));
    assert_false(aws_is_role_name("/nodebounds"));
    assert_false(aws_is_role_name("platform/"));
    assert_false(aws_is_role_name("a&RoleArn=b"));
    assert_false(aws_is_role_name(HUNDRED));
    assert_false(aws_is_role_name("arn:aws:iam::123456789012:role/a"));

    assert_ptr_equal(
        aws_partition_of_role("arn:aws-cn:iam::123456789012:role/a"),
        aws_partition_named("aws-cn"));
    assert_null(aws_partition_of_role("arn:aws:iam::123456789012:user/a"));
    assert_null(aws_partition_of_role(NULL));
}

static struct arn_case {
    const char *name;
    const char *arn;
    const char *complaint; /* NULL if it is accepted. */
    enum aws_service service;
} cases[] = {
    { "China", EKS_AT("aws-cn:eks:cn-northwest-1"), NULL, AWS_EKS },
    { "GovCloud", EKS_AT("aws-us-gov:eks:us-gov-east-1"), NULL, AWS_EKS },
    { "a region yet to come", EKS_IN("xx-northeast-12"), NULL, AWS_EKS },
    { "the longest cluster name", EKS("nodegroup/" HUNDRED "/g/1"), NULL,
      AWS_EKS },

    { "no ARN", NULL, "does not give", AWS_EKS },
    { "an empty ARN", "", "does not give", AWS_EKS },
    { "cut short", "arn:aws:eks", "malformed", AWS_EKS },
    { "another service's", ASG("a"), "malformed", AWS_EKS },
    { "a short account", EKS_OF("12345678901"), "malformed", AWS_EKS },
    { "a long account", EKS_OF("1234567890123"), "malformed", AWS_EKS },
    { "a role in the account", EKS_OF("1/role/admin"), "malformed", AWS_EKS },
    { "a very long region", EKS_IN(HUNDRED), "malformed", AWS_EKS },
    { "an isolated partition", EKS_AT("aws-iso:eks:us-iso-east-1"),
      "partition is not", AWS_EKS },

    { "no region", EKS_IN(""), "no region", AWS_EKS },
    { "a host as region", EKS_IN("example.invalid/"), "no region", AWS_EKS },
    { "a host after the region", EKS_IN("us-east-1.invalid#"), "no region",
      AWS_EKS },
    { "a user as region", EKS_IN("us-east-1@a.invalid"), "no region", AWS_EKS },
    { "a bucket's host", EKS_IN("s3-us-west-2"), "no region", AWS_EKS },
    { "a bucket's legacy host", EKS_IN("s3-external-1"), "no region", AWS_EKS },
    { "China's region in aws", EKS_IN("cn-north-1"), "no region", AWS_EKS },
    { "GovCloud's region in aws", EKS_IN("us-gov-west-1"), "no region",
      AWS_EKS },

    { "a cluster's ARN", EKS("cluster/prod"), "no name", AWS_EKS },
    { "dots as cluster", EKS("nodegroup/../g/1"), "no name", AWS_EKS },
    { "an empty name", EKS("nodegroup/p//1"), "no name", AWS_EKS },
    { "a query in the name", EKS("nodegroup/p/g?a=b/1"), "no name", AWS_EKS },
    { "an escape in the name", EKS("nodegroup/p/g%2f/1"), "no name", AWS_EKS },
    { "a line break in the name", EKS("nodegroup/p/g\r\n/1"), "no name",
      AWS_EKS },
    { "a longer path", EKS("nodegroup/p/g/updates/1"), "no name", AWS_EKS },
    { "too long a cluster name", EKS("nodegroup/a" HUNDRED "/g/1"), "no name",
      AWS_EKS },
    { "an empty Auto Scaling name", ASG(""), "no name", AWS_AUTO_SCALING },
    { "a control character", ASG("a\033b"), "no name", AWS_AUTO_SCALING },
    { "invalid UTF-8", ASG("a\377"), "no name", AWS_AUTO_SCALING },
    { "too long an Auto Scaling name", ASG(HUNDRED HUNDRED HUNDRED), "no name",
      AWS_AUTO_SCALING },
};

static void run_case(void **state)
{
    const struct arn_case *c = *state;
    struct aws_group group;
    struct error err;
    bool accepted = aws_group_from_arn(&group, c->service, c->arn, &err);

    assert_int_equal(accepted, c->complaint == NULL);
    if (c->complaint != NULL)
        assert_non_null(strstr(err.message, c->complaint));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_node_group_is_taken_apart),
        cmocka_unit_test(test_auto_scaling_name_is_kept_whole),
        cmocka_unit_test(test_roles),
    };
    struct CMUnitTest rows[ARRAY_LEN(cases)];

    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        rows[i] = (struct CMUnitTest){ cases[i].name, run_case, NULL, NULL,
                                       &cases[i] };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           cmocka_run_group_tests(rows, NULL, NULL);
}
