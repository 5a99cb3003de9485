#include "handlers/format.h"
#include "tests/unit/rows.h"

static struct accept_case {
    const char *accept;
    enum report_format format;
} headers[] = {
    { "*/*", REPORT_JSON },
    { "text/html", REPORT_JSON },
    { "text/plainer", REPORT_JSON },
    { "TEXT/Plain; charset=utf-8", REPORT_TEXT },
    { "text/html, text/markdown", REPORT_MARKDOWN },
    { "application/json, text/plain, */*", REPORT_JSON },
    { "application/json;q=0.5, text/plain", REPORT_TEXT },
    { "text/plain; a=b; q=0.2 , text/markdown ; Q=0.3", REPORT_MARKDOWN },
    { "application/sarif+json, application/json", REPORT_SARIF },
    { "application/junit+xml", REPORT_JUNIT },
    { "text/html,application/xml;q=0.9,*/*;q=0.8", REPORT_JSON },
    { "text/plain;q=0", REPORT_JSON },
    { ",;,text/plain;", REPORT_TEXT },
};

static void test_accept(void **state)
{
    const struct accept_case *c = *state;

    assert_int_equal(format_from_accept(c->accept), c->format);
}

int main(void)
{
    return RUN_ROWS(headers, test_accept);
}
