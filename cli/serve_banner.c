#include "cli/serve_banner.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "server/spool.h"

#define OWN_PLAN "plan.json"
#define EXAMPLE_PLAN "examples/min-above-desired.json"

/* A file's first line, past any byte order mark, blank line or CR. */
#define FIRST_SECRET "LC_ALL=C grep -om1 '[[:graph:]][[:print:]]*'"

/* In full, since the line is pasted into another terminal. */
static void add_path(struct buffer *out, const char *path)
{
    char *directory = *path != '/' ? getcwd(NULL, 0) : NULL;
    struct buffer full = { 0 };

    if (directory != NULL)
        buffer_printf(&full, "%s/", directory);
    buffer_add(&full, path);
    text_add_shell_quoted(out, full.bytes);
    buffer_free(&full);
    free(directory);
}

static void add_curl_line(struct buffer *out, const char *url,
                          const struct serve_flags *flags,
                          const struct serve_settings *settings)
{
    /* In a checkout, `make run` has a plan to offer straight away. */
    bool example =
        access(OWN_PLAN, R_OK) != 0 && access(EXAMPLE_PLAN, R_OK) == 0;

    buffer_add(out,
               example
                   ? "Check the example plan:"
                   : "Save a plan with `terraform show -json tfplan > " OWN_PLAN
                     "`, then check it:");
    buffer_add(out, "\n  curl");
    if (settings->self_signed.cert_path != NULL) {
        buffer_add(out, " --cacert ");
        add_path(out, settings->self_signed.cert_path);
    }
    if (flags->token_file != NULL) {
        buffer_add(out, " -H \"Authorization: Bearer $(" FIRST_SECRET " ");
        add_path(out, flags->token_file);
        buffer_add(out, ")\"");
    } else if (settings->tokens != NULL) {
        buffer_add(out, " -H \"Authorization: Bearer $NODEBOUNDS_TOKEN\"");
    }
    buffer_add(out, " --data-binary @");
    if (example)
        add_path(out, EXAMPLE_PLAN);
    else
        buffer_add(out, OWN_PLAN);
    buffer_printf(out, " '%s/v1/check?format=text'\n", url);
}

void serve_banner_print(const char *url, const struct serve_flags *flags,
                        const struct serve_settings *settings,
                        bool takes_checks)
{
    struct buffer banner = { 0 };
    struct error err;

    buffer_printf(&banner, "nodebounds is listening on %s\n", url);
    /* Someone else's certificate is for a name that only they know. */
    if (takes_checks && flags->tls_cert == NULL)
        add_curl_line(&banner, url, flags, settings);

    /* Standard output may be the very pipe in which the log is stalled. */
    struct spool *spool = spool_new(STDOUT_FILENO, &err);
    if (spool != NULL) {
        spool_add(spool, banner.bytes, banner.len, SPOOL_MAX_BYTES);
        spool_close(spool);
    }
    buffer_free(&banner);
}
