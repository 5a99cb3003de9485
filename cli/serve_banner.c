#include "cli/serve_banner.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

#define OWN_PLAN "plan.json"
#define EXAMPLE_PLAN "examples/min-above-desired.json"

/* A file's first line, past any byte order mark, blank line or CR. */
#define FIRST_SECRET "LC_ALL=C grep -om1 '[[:graph:]][[:print:]]*'"

/* In full, since the line is pasted into another terminal. */
static void print_path(const char *path)
{
    char *directory = *path != '/' ? getcwd(NULL, 0) : NULL;
    struct buffer full = { 0 }, quoted = { 0 };

    if (directory != NULL)
        buffer_printf(&full, "%s/", directory);
    buffer_add(&full, path);
    text_add_shell_quoted(&quoted, full.bytes);
    fputs(quoted.bytes, stdout);
    buffer_free(&quoted);
    buffer_free(&full);
    free(directory);
}

static void print_curl_line(const char *url, const struct serve_flags *flags,
                            const struct serve_settings *settings)
{
    /* In a checkout, `make run` has a plan to offer straight away. */
    bool example =
        access(OWN_PLAN, R_OK) != 0 && access(EXAMPLE_PLAN, R_OK) == 0;

    puts(example ? "Check the example plan:"
                 : "Save a plan with `terraform show -json tfplan > " OWN_PLAN
                   "`, then check it:");
    fputs("  curl", stdout);
    if (settings->self_signed.cert_path != NULL) {
        fputs(" --cacert ", stdout);
        print_path(settings->self_signed.cert_path);
    }
    if (flags->token_file != NULL) {
        fputs(" -H \"Authorization: Bearer $(" FIRST_SECRET " ", stdout);
        print_path(flags->token_file);
        fputs(")\"", stdout);
    } else if (settings->tokens != NULL) {
        fputs(" -H \"Authorization: Bearer $NODEBOUNDS_TOKEN\"", stdout);
    }
    fputs(" --data-binary @", stdout);
    if (example)
        print_path(EXAMPLE_PLAN);
    else
        fputs(OWN_PLAN, stdout);
    printf(" '%s/v1/check?format=text'\n", url);
}

void serve_banner_print(const char *url, const struct serve_flags *flags,
                        const struct serve_settings *settings,
                        bool takes_checks)
{
    printf("nodebounds is listening on %s\n", url);
    /* Someone else's certificate is for a name that only they know. */
    if (takes_checks && flags->tls_cert == NULL)
        print_curl_line(url, flags, settings);
    fflush(stdout);
}
