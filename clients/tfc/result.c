#include "clients/tfc/result.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/text.h"

#define DESCRIPTION_MAX_BYTES 1000
#define LABEL_MAX_BYTES 32
#define ELLIPSIS "..."

struct tfc_result {
    json_t *attributes;
    json_t *outcomes;
};

static json_t *cut_string(const char *text, size_t max_bytes)
{
    if (strlen(text) <= max_bytes)
        return json_string(text);
    return json_sprintf("%.*s" ELLIPSIS,
                        (int)utf8_cut(text, max_bytes - strlen(ELLIPSIS)),
                        text);
}

struct tfc_result *tfc_result_new(enum tfc_status status, const char *message)
{
    static const char *const names[] = { "running", "passed", "failed" };
    struct tfc_result *result = xmalloc(sizeof *result);

    result->attributes =
        allocated(json_pack("{s:s, s:o*}", "status", names[status], "message",
                            cut_string(message, TFC_MESSAGE_MAX_BYTES)));
    result->outcomes = allocated(json_array());
    return result;
}

void tfc_result_free(struct tfc_result *result)
{
    json_decref(result->attributes);
    json_decref(result->outcomes);
    free(result);
}

static json_t *tag(const char *label, const char *level)
{
    return json_pack("[{s:o, s:s}]", "label",
                     cut_string(label, LABEL_MAX_BYTES), "level", level);
}

void tfc_result_add(struct tfc_result *result,
                    const struct tfc_outcome *outcome)
{
    size_t count = json_array_size(result->outcomes);
    /* Cut Markdown could end inside a code fence, or inside a command. */
    bool body_fits =
        outcome->body != NULL && strlen(outcome->body) <= TFC_BODY_MAX_BYTES;

    if (count == TFC_MAX_OUTCOMES)
        return;
    /* clang-format off */
    json_array_append_new(result->outcomes, json_pack(
        "{s:s, s:{s:o, s:o, s:s*, s:s*, s:{s:o, s:o}}}",
        "type", "task-result-outcomes",
        "attributes",
            "outcome-id", json_sprintf("%03zu-%.*s", count + 1,
                (int)utf8_cut(outcome->kind, LABEL_MAX_BYTES), outcome->kind),
            "description",
                cut_string(outcome->description, DESCRIPTION_MAX_BYTES),
            "body", body_fits ? outcome->body : NULL,
            "url", outcome->url,
            "tags",
                "Severity", tag(outcome->severity, outcome->level),
                "Rule", tag(outcome->kind, "none")));
    /* clang-format on */
}

bool tfc_result_drop_outcomes(struct tfc_result *result)
{
    bool had_some = json_array_size(result->outcomes) > 0;

    json_array_clear(result->outcomes);
    return had_some;
}

char *tfc_result_encode(const struct tfc_result *result)
{
    json_t *relationships = NULL;

    /* An empty list is refused. */
    if (json_array_size(result->outcomes) > 0)
        relationships =
            json_pack("{s:{s:O}}", "outcomes", "data", result->outcomes);
    json_t *document = json_pack(
        "{s:{s:s, s:O, s:o*}}", "data", "type", "task-results", "attributes",
        result->attributes, "relationships", relationships);
    char *text = allocated(json_dumps(document, JSON_COMPACT));

    json_decref(document);
    return text;
}
