#include "clients/tfc/notice.h"

#include <jansson.h>

#include "base/text.h"
#include "clients/http.h"

/* Far above any real value; it bounds what a queue of notices holds. */
#define MAX_FIELD_BYTES (8 * KIB)

static bool copy_field(const json_t *root, const char *name, char **copy,
                       struct error *err)
{
    const json_t *value = json_object_get(root, name);

    if (value == NULL || json_is_null(value))
        return true;
    if (!json_is_string(value) ||
        strlen(json_string_value(value)) != json_string_length(value))
        return error_set(err, ERROR_BAD_REQUEST, "the notice's %s is not text",
                         name);
    if (json_string_length(value) > MAX_FIELD_BYTES)
        return error_set(err, ERROR_BAD_REQUEST,
                         "the notice's %s is longer than %zu bytes", name,
                         MAX_FIELD_BYTES);
    if (json_string_length(value) > 0)
        *copy = xstrdup(json_string_value(value));
    return true;
}

static bool copy_fields(struct tfc_notice *notice, const json_t *root,
                        struct error *err)
{
    const struct {
        const char *name;
        char **copy;
    } fields[] = {
        { "access_token", &notice->token },
        { "task_result_callback_url", &notice->callback_url },
        { "plan_json_api_url", &notice->plan_url },
        { "stage", &notice->stage },
        { "organization_name", &notice->organization },
        { "workspace_name", &notice->workspace },
        { "run_id", &notice->run_id },
        { "task_result_id", &notice->result_id },
    };

    for (size_t i = 0; i < ARRAY_LEN(fields); i++) {
        if (!copy_field(root, fields[i].name, fields[i].copy, err))
            return false;
    }
    return true;
}

/* These only go to the log, so an odd one is left out and refuses nothing. */
static void read_origin(struct tfc_notice *notice, const json_t *root)
{
    struct error err;

    copy_field(root, "run_app_url", &notice->run_url, &err);
    copy_field(root, "run_created_by", &notice->author, &err);
    copy_field(root, "vcs_pull_request_url", &notice->pull_request_url, &err);
    notice->is_speculative =
        json_is_true(json_object_get(root, "is_speculative"));
}

static bool offers_outcomes(const json_t *root)
{
    const json_t *offer = json_object_get(root, "capabilities");

    /* HashiCorp's own client still reads this spelling. */
    if (offer == NULL)
        offer = json_object_get(root, "capabilitites");
    return json_is_true(json_object_get(offer, "outcomes"));
}

static enum tfc_purpose purpose_of(const struct tfc_notice *notice)
{
    /* Early versions of Terraform Enterprise have the hyphens. */
    static const char *const wrong_stages[] = { "pre_plan", "pre-plan",
                                                "post_apply", "post-apply" };

    if (text_equal(notice->token, "test-token"))
        return TFC_VERIFICATION;
    for (size_t i = 0; i < ARRAY_LEN(wrong_stages); i++) {
        if (text_equal(notice->stage, wrong_stages[i]))
            return TFC_WRONG_STAGE;
    }
    return TFC_CHECK;
}

static bool validate(const struct tfc_notice *notice, const json_t *root,
                     const struct tfc_hosts *hosts, struct error *err)
{
    const json_t *version = json_object_get(root, "payload_version");

    if (version != NULL && json_number_value(version) != 1)
        return error_set(err, ERROR_BAD_REQUEST,
                         "the notice's payload_version is not 1, the only one "
                         "that this server knows");
    if (notice->token == NULL || notice->callback_url == NULL)
        return error_set(err, ERROR_BAD_REQUEST,
                         "not a run task notice: it has no %s",
                         notice->token == NULL ? "access_token"
                                               : "task_result_callback_url");
    if (!http_is_header_word(notice->token))
        return error_set(err, ERROR_BAD_REQUEST,
                         "the notice's access_token has a character that "
                         "cannot go in a header");
    return tfc_hosts_allow(hosts, notice->callback_url,
                           "task_result_callback_url", err) &&
           (notice->plan_url == NULL ||
            tfc_hosts_allow(hosts, notice->plan_url, "plan_json_api_url", err));
}

/* A plan is judged without its source, so nothing here refuses the notice. */
static void read_source_fields(struct tfc_notice *notice, const json_t *root,
                               const struct tfc_hosts *hosts)
{
    static const char url_field[] = "configuration_version_download_url";
    struct error err;

    copy_field(root, "vcs_commit_url", &notice->commit_url, &err);

    bool ok = copy_field(root, url_field, &notice->source_url, &err);
    notice->offers_source = !ok || notice->source_url != NULL;
    if (!notice->offers_source ||
        (ok && tfc_hosts_allow(hosts, notice->source_url, url_field, &err) &&
         copy_field(root, "workspace_working_directory",
                    &notice->working_directory, &err)))
        return;
    free(notice->source_url);
    notice->source_url = NULL;
    notice->source_refusal = xstrdup(err.message);
}

bool tfc_notice_parse(struct tfc_notice *notice, const char *body, size_t len,
                      const struct tfc_hosts *hosts, struct error *err)
{
    json_error_t cause;
    /* Odd values in fields that are not read, such as run_message, are fine. */
    json_t *root = json_loadb(body, len,
                              JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL |
                                  JSON_DECODE_INT_AS_REAL,
                              &cause);

    *notice = (struct tfc_notice){ 0 };
    /* Not cause.text, which quotes the input. */
    if (root == NULL)
        return error_set(err, ERROR_BAD_REQUEST, "the notice %s at byte %d",
                         json_error_code(&cause) == json_error_duplicate_key
                             ? "repeats a key"
                             : "is not valid JSON",
                         cause.position);

    bool ok = copy_fields(notice, root, err);
    notice->purpose = purpose_of(notice);
    notice->takes_outcomes = offers_outcomes(root);
    read_origin(notice, root);
    if (ok && notice->purpose != TFC_VERIFICATION)
        ok = validate(notice, root, hosts, err);
    if (ok && notice->purpose == TFC_CHECK)
        read_source_fields(notice, root, hosts);
    json_decref(root);
    return ok;
}

void tfc_notice_free(struct tfc_notice *notice)
{
    free(notice->token);
    free(notice->callback_url);
    free(notice->plan_url);
    free(notice->source_url);
    free(notice->source_refusal);
    free(notice->working_directory);
    free(notice->commit_url);
    free(notice->stage);
    free(notice->organization);
    free(notice->workspace);
    free(notice->run_id);
    free(notice->result_id);
    free(notice->run_url);
    free(notice->author);
    free(notice->pull_request_url);
    *notice = (struct tfc_notice){ 0 };
}
