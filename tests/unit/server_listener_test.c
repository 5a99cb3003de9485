#include "server/listener.h"
#include "tests/unit/rows.h"

static struct address_case {
    const char *text;
    const char *url; /* NULL if the text is refused. */
} addresses[] = {
    { "127.0.0.1:8443", "https://127.0.0.1:8443" },
    { "localhost:65535", "https://localhost:65535" },
    { "0.0.0.0:443", "https://127.0.0.1:443" },
    { ":443", "https://127.0.0.1:443" },
    { "[::]:443", "https://127.0.0.1:443" },
    { "[::1]:443", "https://[::1]:443" },
    { "8443", NULL },
    { "localhost:", NULL },
    { "localhost:65536", NULL },
    { "localhost:-1", NULL },
    { "localhost:https", NULL },
    { "::1:443", NULL },
    { "https://localhost:443", NULL },
};

static void test_address(void **state)
{
    const struct address_case *c = *state;
    struct listen_address address;
    struct buffer url = { 0 };
    struct error err;

    assert_int_equal(listen_address_parse(c->text, &address, &err),
                     c->url != NULL);
    if (c->url != NULL) {
        listen_address_write_url(&address, true, &url);
        assert_string_equal(url.bytes, c->url);
    }
    buffer_free(&url);
}

int main(void)
{
    return RUN_ROWS(addresses, test_address);
}
