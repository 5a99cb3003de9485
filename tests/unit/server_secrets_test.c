#include "server/secrets.h"
#include "tests/unit/rows.h"

#include <string.h>

#define BODY "{\"payload_version\":1,\"access_token\":\"test-token\"}"
/* From `openssl dgst -sha512 -hmac example-key`, less its last digit: 3. */
#define MOST_OF_SIGNATURE                                                      \
    "67867f57983f37c9070684db721e69076a229d8ab43c22202a9ec7cafbd2c40f"         \
    "e14eef4067669b416567e0941ccbaae3b136080da4b7fbca27214d100999511"
#define SIGNATURE MOST_OF_SIGNATURE "3"

struct match_case {
    const char *name, *secrets, *offered;
    bool matches;
};

static struct match_case tokens[] = {
    { "the only one", "abc", "abc", true },
    { "a later line", "abc\r\n\r\ndef\r\n", "def", true },
    { "blanks around it", " abc \n", "abc", true },
    { "a prefix", "abc", "ab", false },
    { "an extension", "abc", "abcd", false },
    { "another case", "abc", "ABC", false },
    { "two lines at once", "abc\ndef", "abc\ndef", false },
    { "nothing, against a blank line", "abc\n \n\n", "", false },
    { "a blank, against a blank line", "abc\n \n\n", " ", false },
};

static struct match_case signatures[] = {
    { "the only key", "example-key", SIGNATURE, true },
    { "a later key", "new\r\nexample-key\r\n", SIGNATURE, true },
    { "another key", "example-kez", SIGNATURE, false },
    { "last digit wrong", "example-key", MOST_OF_SIGNATURE "4", false },
    { "last digit missing", "example-key", MOST_OF_SIGNATURE, false },
    { "not hexadecimal", "example-key", MOST_OF_SIGNATURE "g", false },
    { "too long", "example-key", SIGNATURE "00", false },
    { "empty", "example-key", "", false },
};

static struct secrets *secrets_of(const struct match_case *c)
{
    struct error err;
    struct secrets *secrets = secrets_from_text(c->secrets, "test", &err);

    assert_non_null(secrets);
    return secrets;
}

static void test_token(void **state)
{
    const struct match_case *c = *state;
    struct secrets *secrets = secrets_of(c);

    assert_int_equal(secrets_match_token(secrets, c->offered), c->matches);
    secrets_free(secrets);
}

static void test_signature(void **state)
{
    const struct match_case *c = *state;
    struct secrets *secrets = secrets_of(c);

    assert_int_equal(
        secrets_match_signature(secrets, BODY, strlen(BODY), c->offered),
        c->matches);
    secrets_free(secrets);
}

int main(void)
{
    return RUN_ROWS(tokens, test_token) + RUN_ROWS(signatures, test_signature);
}
