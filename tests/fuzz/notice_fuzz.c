/* A notice that is accepted can send its token to the allowed host only. */
#include <stdint.h>
#include <strings.h>

#include "base/text.h"
#include "clients/http.h"
#include "clients/tfc/notice.h"

#define HOST "tfe.example"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t len);

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* Reads the URL as RFC 3986 does, apart from the parser under test. */
static void require_allowed(const char *url)
{
    require(http_is_header_word(url) && strncasecmp(url, "https:/", 7) == 0);
    url += 7 + strspn(url + 7, "/");

    char *authority =
        curl_easy_unescape(NULL, url, (int)strcspn(url, "/?#"), NULL);
    require(strncasecmp(authority, HOST, strlen(HOST)) == 0);
    const char *rest = authority + strlen(HOST);
    require(text_equal(rest, "") || text_equal(rest, ":") ||
            (*rest == ':' && strtol(rest + 1, NULL, 10) == 443));
    require(strchr(rest, '@') == NULL);
    curl_free(authority);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t len)
{
    struct tfc_hosts hosts;
    struct tfc_notice notice;
    struct error err;

    require(tfc_hosts_init(&hosts, (const char *[]){ HOST }, 1, &err));
    if (!tfc_notice_parse(&notice, (const char *)bytes, len, &hosts, &err)) {
        require(err.code == ERROR_BAD_REQUEST && err.message[0] != '\0');
    } else if (notice.purpose != TFC_VERIFICATION) {
        require(strpbrk(notice.token, " \r\n") == NULL);
        require_allowed(notice.callback_url);
        if (notice.plan_url != NULL)
            require_allowed(notice.plan_url);
    }
    tfc_notice_free(&notice);
    tfc_hosts_free(&hosts);
    return 0;
}
