/* What HCP Terraform posts to start a run task. The plan is not in it. */
#ifndef CLIENTS_TFC_NOTICE_H
#define CLIENTS_TFC_NOTICE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "clients/tfc/hosts.h"

#define TFC_NOTICE_MAX_BYTES (1 * MIB)

enum tfc_purpose {
    TFC_VERIFICATION, /* Sent when the task is registered; needs no call. */
    TFC_WRONG_STAGE,  /* Before there is a plan, or after it was applied. */
    TFC_CHECK,
};

struct tfc_notice {
    enum tfc_purpose purpose;
    bool takes_outcomes;
    bool is_speculative; /* The run only plans. */

    /* Secrets. Set and safe to send, unless this is the verification. */
    char *token, *callback_url;
    char *plan_url; /* NULL if there is none to fetch. */

    /* If a source is offered, it has a URL or a reason why it is not used. */
    bool offers_source;
    char *source_url, *source_refusal;

    /* Any text, or NULL. */
    char *working_directory, *commit_url;
    char *stage, *organization, *workspace, *run_id, *result_id;
    char *run_url, *author, *pull_request_url;
};

/*
 * An error never quotes the body, so it may be logged. Release `notice` with
 * tfc_notice_free(), whatever the result.
 */
MUST_USE bool tfc_notice_parse(struct tfc_notice *notice, const char *body,
                               size_t len, const struct tfc_hosts *hosts,
                               struct error *err);
void tfc_notice_free(struct tfc_notice *notice);

#endif
