#include "handlers/task_result.h"

#include "base/text.h"
#include "clients/tfc/link.h"
#include "core/report/report.h"
#include "core/rules/advice.h"
#include "core/rules/rule.h"

/* Leaves room for the count of the findings that did not fit. */
#define FINDINGS_MAX_BYTES (TFC_MESSAGE_MAX_BYTES - 32)

static bool needs_attention(const struct finding *finding)
{
    return finding->severity >= SEVERITY_WARNING &&
           finding->waived_because == NULL;
}

/* Adds the whole line or nothing: half a command is worse than none. */
static bool add_line(const struct judgement *judgement,
                     const struct finding *finding, bool advice,
                     struct buffer *message)
{
    size_t before = message->len;

    buffer_printf(message, "\n[%s] ", finding->rule->id);
    report_write_finding_line(judgement, finding, advice, message);
    if (message->len <= FINDINGS_MAX_BYTES)
        return true;
    buffer_truncate(message, before);
    return false;
}

static void add_first_line(const struct judgement *judgement,
                           const struct finding *finding,
                           struct buffer *message)
{
    if (add_line(judgement, finding, true, message) ||
        add_line(judgement, finding, false, message))
        return;
    buffer_printf(message, "\n[%s] ", finding->rule->id);
    report_write_finding_line(judgement, finding, false, message);
    buffer_truncate(message, utf8_cut(message->bytes, FINDINGS_MAX_BYTES));
    buffer_add(message, "...");
}

static void write_message(const struct judgement *judgement,
                          struct buffer *message)
{
    size_t seen = 0, left_out = 0;

    report_write_headline(judgement, message);
    for (size_t i = 0; i < judgement->finding_count; i++) {
        const struct finding *finding = &judgement->findings[i];

        if (!needs_attention(finding))
            continue;
        if (seen++ == 0)
            add_first_line(judgement, finding, message);
        else if (left_out > 0 || !add_line(judgement, finding, false, message))
            left_out++;
    }
    if (left_out > 0)
        buffer_printf(message, "\nAnd %zu more.", left_out);
}

/* NULL if the finding has no place in the repository. */
static char *link_to(const struct judgement *judgement,
                     const struct finding *finding, const char *commit_url)
{
    struct advice advice = { 0 };

    if (commit_url == NULL)
        return NULL;
    judgement_describe(judgement, finding, &advice);

    struct location place = advice.location;
    char *link = place.file != NULL
                     ? tfc_link_to_line(commit_url, place.file, place.line)
                     : NULL;
    advice_free(&advice);
    return link;
}

static void add_outcome(const struct judgement *judgement,
                        const struct finding *finding, const char *commit_url,
                        struct tfc_result *result)
{
    static const struct {
        const char *label, *level;
    } tags[] = {
        [SEVERITY_OFF] = { "Waived", "none" },
        [SEVERITY_NOTE] = { "Note", "info" },
        [SEVERITY_WARNING] = { "Warning", "warning" },
        [SEVERITY_ERROR] = { "Error", "error" },
    };
    enum severity severity =
        finding->waived_because != NULL ? SEVERITY_OFF : finding->severity;
    struct buffer description = { 0 }, body = { 0 };
    char *link = link_to(judgement, finding, commit_url);

    report_write_finding_line(judgement, finding, false, &description);
    report_write_finding_markdown(judgement, finding, &body);
    tfc_result_add(result, &(struct tfc_outcome){
                               .kind = finding->rule->id,
                               .description = description.bytes,
                               .body = body.bytes,
                               .url = link,
                               .severity = tags[severity].label,
                               .level = tags[severity].level,
                           });
    buffer_free(&description);
    buffer_free(&body);
    free(link);
}

static void add_remainder(size_t count, struct tfc_result *result)
{
    struct buffer description = { 0 };

    buffer_printf(&description,
                  "%zu more findings do not fit here: `nodebounds check` on "
                  "the plan's JSON lists them all.",
                  count);
    tfc_result_add(result, &(struct tfc_outcome){
                               .kind = "more-findings",
                               .description = description.bytes,
                               .severity = "Note",
                               .level = "info",
                           });
    buffer_free(&description);
}

static void add_outcomes(const struct judgement *judgement,
                         const char *commit_url, struct tfc_result *result)
{
    size_t total = judgement->finding_count;
    size_t added = total > TFC_MAX_OUTCOMES ? TFC_MAX_OUTCOMES - 1 : total;

    for (size_t i = 0; i < added; i++)
        add_outcome(judgement, &judgement->findings[i], commit_url, result);
    if (added < total)
        add_remainder(total - added, result);
}

struct tfc_result *task_result_from_judgement(const struct judgement *judgement,
                                              const struct tfc_notice *notice)
{
    struct buffer message = { 0 };

    write_message(judgement, &message);
    struct tfc_result *result = tfc_result_new(
        judgement->passed ? TFC_PASSED : TFC_FAILED, message.bytes);
    if (notice->takes_outcomes)
        add_outcomes(judgement, notice->commit_url, result);
    buffer_free(&message);
    return result;
}

struct tfc_result *task_result_from_error(const struct error *err,
                                          const char *advice)
{
    struct buffer message = { 0 };

    buffer_printf(&message, "ERROR  %s", err->message);
    if (advice != NULL)
        buffer_printf(&message, "\n%s", advice);
    struct tfc_result *result = tfc_result_new(TFC_FAILED, message.bytes);
    buffer_free(&message);
    return result;
}
