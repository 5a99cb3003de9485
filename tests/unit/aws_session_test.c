/* Calls to a loopback socket of our own, which listens and never answers. */
#include <arpa/inet.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <unistd.h>

#include <cmocka.h>

#include "clients/aws/session.h"

#define CALLS (3 * AWS_CONCURRENT_CALLS + 1)
#define LEFT_OUT 5
#define AN_HOUR_MS 3600000

struct trial {
    int port;
    const char *cause;
    atomic_bool cancelled;
    bool cancels;
    unsigned replies[CALLS];
};

static bool write_request(void *context, size_t index,
                          struct aws_request *request)
{
    struct trial *trial = context;

    if (index == LEFT_OUT)
        return false;
    buffer_printf(&request->url, "http://127.0.0.1:%d/", trial->port);
    request->bypasses_proxy = true;
    atomic_store(&trial->cancelled, trial->cancels);
    return true;
}

static void read_reply(void *context, size_t index,
                       const struct aws_reply *reply)
{
    struct trial *trial = context;
    struct error err;

    assert_false(aws_reply_check(reply, &err));
    assert_string_equal(err.message, trial->cause);
    trial->replies[index]++;
}

static void expect_one_failure_each(struct trial *trial, int64_t timeout_ms)
{
    const struct aws_batch batch = { CALLS, trial, write_request, read_reply };
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t len = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(bind(listener, (struct sockaddr *)&address, len), 0);
    assert_int_equal(listen(listener, CALLS), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &len),
                     0);
    trial->port = ntohs(address.sin_port);

    struct error err;
    struct client *client = aws_client_new(NULL, &err);
    assert_non_null(client);
    struct aws_session *session =
        aws_session_new(client, timeout_ms, &trial->cancelled);
    aws_session_run(session, &batch);
    aws_session_free(session);
    client_free(client);
    close(listener);

    for (size_t i = 0; i < CALLS; i++)
        assert_int_equal(trial->replies[i], i != LEFT_OUT);
}

static void test_deadline_ends_sent_and_unsent_calls(void **state)
{
    struct trial trial = {
        .cause = "no answer came within the look-up's deadline of 0.2 s",
    };

    (void)state;
    expect_one_failure_each(&trial, 200);
}

static void test_cancelling_ends_sent_and_unsent_calls(void **state)
{
    struct trial trial = { .cause = "the look-up was cancelled",
                           .cancels = true };

    (void)state;
    expect_one_failure_each(&trial, AN_HOUR_MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_deadline_ends_sent_and_unsent_calls),
        cmocka_unit_test(test_cancelling_ends_sent_and_unsent_calls),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
