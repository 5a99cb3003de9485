#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "clients/aws/describe.h"

#define EKS_ARN(account, id)                                                   \
    "arn:aws:eks:us-east-1:" account ":nodegroup/prod/general/" id
#define OUR_EKS EKS_ARN("123456789012", "1")
#define ASG_ARN(id)                                                            \
    "arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:" id          \
    ":autoScalingGroupName/workers"

#define NODE_GROUP(arn, status, desired)                                       \
    "{\"nodegroup\": {\"nodegroupArn\": \"" arn "\", \"status\": \"" status    \
    "\", \"scalingConfig\": {\"minSize\": 0, \"maxSize\": 9" desired "}}}"
#define DESIRED(value) ", \"desiredSize\": " value

#define LIST(members)                                                          \
    "<R><DescribeAutoScalingGroupsResult><AutoScalingGroups>" members          \
    "</AutoScalingGroups></DescribeAutoScalingGroupsResult></R>"
#define MEMBER(id, desired, rest)                                              \
    "<member><AutoScalingGroupARN>" ASG_ARN(                                   \
        id) "</AutoScalingGroupARN>"                                           \
            "<MinSize>0</MinSize><MaxSize>9</MaxSize>"                         \
            "<DesiredCapacity>" desired "</DesiredCapacity>" rest "</member>"
#define WARM_POOL                                                              \
    "<WarmPoolConfiguration><MinSize>4</MinSize></WarmPoolConfiguration>"

#define NO_SIZES "does not hold the group's sizes"

/* Those that are accepted all say 0/6/9. */
static struct answer_case {
    const char *name;
    const char *body;
    const char *complaint;
} cases[] = {
    { "EKS", NODE_GROUP(OUR_EKS, "ACTIVE", DESIRED("6")), NULL },
    { "EKS, degraded", NODE_GROUP(OUR_EKS, "DEGRADED", DESIRED("6")), NULL },
    { "EKS, updating", NODE_GROUP(OUR_EKS, "UPDATING", DESIRED("6")),
      "not settled" },
    { "EKS, recreated",
      NODE_GROUP(EKS_ARN("123456789012", "2"), "ACTIVE", DESIRED("6")),
      "recreated" },
    { "EKS, another account",
      NODE_GROUP(EKS_ARN("210987654321", "1"), "ACTIVE", DESIRED("6")),
      "another account" },
    { "EKS, no size", NODE_GROUP(OUR_EKS, "ACTIVE", ""), NO_SIZES },
    { "EKS, null", NODE_GROUP(OUR_EKS, "ACTIVE", DESIRED("null")), NO_SIZES },
    { "EKS, negative", NODE_GROUP(OUR_EKS, "ACTIVE", DESIRED("-1")), NO_SIZES },
    { "EKS, past 32 bits", NODE_GROUP(OUR_EKS, "ACTIVE", DESIRED("4294967302")),
      NO_SIZES },
    { "EKS, cut off", "{\"nodegroup\": {", NO_SIZES },

    { "Auto Scaling", LIST(MEMBER("1", "6", "")), NULL },
    { "a warm pool's own minimum", LIST(MEMBER("1", "6", WARM_POOL)), NULL },
    { "an empty list", LIST(""), "not found" },
    { "another document", "<html/>", NO_SIZES },
    { "recreated", LIST(MEMBER("2", "6", "")), "recreated" },
    { "two groups", LIST(MEMBER("1", "6", "") MEMBER("1", "6", "")), NO_SIZES },
    { "an empty size", LIST(MEMBER("1", "", "")), NO_SIZES },
    { "a fraction", LIST(MEMBER("1", "6.5", "")), NO_SIZES },
    { "past 64 bits", LIST(MEMBER("1", "18446744073709551622", "")), NO_SIZES },
    { "an entity",
      "<!DOCTYPE R [<!ENTITY n '6'>]>" LIST(MEMBER("1", "&n;", "")), NO_SIZES },
    { "trailing text", LIST(MEMBER("1", "6", "")) "<", NO_SIZES },
};

static void run_case(void **state)
{
    const struct answer_case *c = *state;
    bool eks = c->body[0] == '{';
    struct buffer body = { 0 };
    struct aws_group group;
    struct aws_reply reply;
    struct aws_sizes sizes;
    struct error err;

    assert_true(aws_group_from_arn(&group, eks ? AWS_EKS : AWS_AUTO_SCALING,
                                   eks ? OUR_EKS : ASG_ARN("1"), &err));
    buffer_add(&body, c->body);
    aws_reply_from_answer(&reply, 200, NULL, &body);
    assert_int_equal(aws_describe_read(&group, &reply, &sizes, &err),
                     c->complaint == NULL);
    if (c->complaint != NULL)
        assert_non_null(strstr(err.message, c->complaint));
    else
        assert_true(sizes.min == 0 && sizes.desired == 6 && sizes.max == 9);
    buffer_free(&body);
}

static void test_refusals_are_named_without_their_message(void **state)
{
    static const struct {
        long status;
        const char *error_type, *body, *cause;
        bool transient;
    } refusals[] = {
        { 403, "AccessDeniedException:http://a.test/", "{}",
          "access was denied (HTTP 403 AccessDeniedException)", false },
        { 403, NULL,
          "<R><Error><Code>SignatureDoesNotMatch</Code><Message>secret</"
          "Message></Error></R>",
          "the credentials were refused (HTTP 403 SignatureDoesNotMatch)",
          false },
        { 400, NULL, "<R><Error><Code>Throttling</Code></Error></R>",
          "the call was throttled (HTTP 400 Throttling)", true },
        { 429, NULL, "", "the call was throttled (HTTP 429)", true },
        { 502, NULL, "Bad gateway", "the service is unavailable (HTTP 502)",
          true },
        { 400, NULL, "{\"__type\":\"com.amazon#ThrottlingException\"}",
          "the call was throttled (HTTP 400 ThrottlingException)", true },
        { 404, NULL, "{\"code\":\"ResourceNotFoundException\"}",
          "the group was not found (HTTP 404 ResourceNotFoundException)",
          false },
        { 404, NULL, "", "the call failed (HTTP 404)", false },
        { 307, NULL, "", "the call failed (HTTP 307)", false },
    };

    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(refusals); i++) {
        struct buffer body = { 0 };
        struct aws_reply reply;

        buffer_add(&body, refusals[i].body);
        aws_reply_from_answer(&reply, refusals[i].status,
                              refusals[i].error_type, &body);
        assert_string_equal(reply.failure.message, refusals[i].cause);
        assert_int_equal(aws_reply_is_transient(&reply), refusals[i].transient);
        buffer_free(&body);
    }
}

int main(void)
{
    struct CMUnitTest tests[1 + ARRAY_LEN(cases)] = {
        cmocka_unit_test(test_refusals_are_named_without_their_message),
    };

    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        tests[1 + i] = (struct CMUnitTest){ cases[i].name, run_case, NULL, NULL,
                                            &cases[i] };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
