#include "clients/tfc/link.h"

#include "tests/unit/rows.h"

#define SHA "0123abc"
#define TEN "aaaaaaaaaa"
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define GITHUB "https://github.example/a/b/commit/" SHA

static struct link_case {
    const char *name;
    const char *commit_url, *path;
    const char *link;
} cases[] = {
    { "GitHub", GITHUB, "m/a.tf",
      "https://github.example/a/b/blob/" SHA "/m/a.tf#L7" },
    { "GitLab", "https://gitlab.example/a/b/-/commit/" SHA, "a.tf",
      "https://gitlab.example/a/b/-/blob/" SHA "/a.tf#L7" },
    { "Bitbucket Cloud", "https://bitbucket.org/a/b/commits/" SHA, "a.tf",
      "https://bitbucket.org/a/b/src/" SHA "/a.tf#lines-7" },
    { "Bitbucket Data Center",
      "https://git.example:8443/projects/A/repos/b/commits/" SHA, "a.tf",
      "https://git.example:8443/projects/A/repos/b/browse/a.tf?at=" SHA "#7" },
    { "Azure DevOps", "https://azure.example/a/b%20c/_git/d/commit/" SHA,
      "a.tf",
      "https://azure.example/a/b%20c/_git/d?path=/a.tf&version=GC" SHA
      "&line=7" },
    { "an awkward path", GITHUB, "é #?).tf",
      "https://github.example/a/b/blob/" SHA "/%C3%A9%20%23%3F%29.tf#L7" },
    { "no repository", NULL, "a.tf", NULL },
    { "not https", "javascript://a/commit/" SHA, "a.tf", NULL },
    { "a password", "https://a:b@github.example/commit/" SHA, "a.tf", NULL },
    { "no commit", "https://github.example/a/b/commit/main", "a.tf", NULL },
    { "another host", "https://git.example/a/+/" SHA, "a.tf", NULL },
    { "outside the repository", GITHUB, "../a.tf", NULL },
    { "too long", GITHUB, HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED, NULL },
};

static void check_link(void **state)
{
    const struct link_case *c = *state;
    char *link = tfc_link_to_line(c->commit_url, c->path, 7);

    assert_string_equal(link != NULL ? link : "none",
                        c->link != NULL ? c->link : "none");
    free(link);
}

int main(void)
{
    return RUN_ROWS(cases, check_link);
}
