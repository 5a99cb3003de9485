/* Workflow commands, which GitHub Actions turns into annotations. */
#include "base/text.h"
#include "core/report/writer.h"

/* What would end a command's message, and one of its properties. */
#define MESSAGE_SYNTAX "%\r\n"
#define PROPERTY_SYNTAX MESSAGE_SYNTAX ":,"

static void add_escaped(struct buffer *out, const char *text,
                        const char *syntax)
{
    for (; *text != '\0'; text++) {
        if (strchr(syntax, *text) != NULL)
            buffer_printf(out, "%%%02X", (unsigned)*text);
        else
            buffer_add_char(out, *text);
    }
}

static void add_annotation(const char *level, const char *title,
                           struct location location, const char *message,
                           struct buffer *out)
{
    buffer_printf(out, "::%s title=nodebounds %s", level, title);
    if (location.file != NULL) {
        struct buffer file = { 0 };

        text_add_visible(&file, location.file);
        buffer_add(out, ",file=");
        add_escaped(out, buffer_text(&file), PROPERTY_SYNTAX);
        buffer_printf(out, ",line=%u", location.line);
        buffer_free(&file);
    }
    buffer_add(out, "::");
    add_escaped(out, message, MESSAGE_SYNTAX);
    buffer_add_char(out, '\n');
}

static void write_head(struct report_writer *writer, struct buffer *out)
{
    report_write_headline(writer->judgement, out);
    add_input_name(&writer->style, out);
    buffer_add_char(out, '\n');
}

static void write_finding(struct report_writer *writer, struct buffer *out)
{
    const struct finding *finding = writer_describe_for_ci(writer);
    struct buffer message = { 0 };

    if (finding == NULL)
        return;

    enum severity level = finding_level(writer->judgement, finding);
    add_finding_subject(writer, &message);
    add_finding_words(&writer->advice, true, &message);
    add_annotation(level == SEVERITY_NOTE ? "notice" : severity_name(level),
                   finding->rule->id, writer->advice.location, message.bytes,
                   out);
    buffer_free(&message);
}

static void write_error(const struct error *err,
                        const struct report_style *style, struct buffer *out)
{
    struct buffer message = { 0 };

    say(out, "ERROR  %s", error_code_name(err->code));
    add_input_name(style, out);
    buffer_add_char(out, '\n');
    add_not_checked(err, style, &message);
    add_annotation("error", NOT_CHECKED_ID, (struct location){ 0 },
                   message.bytes, out);
    buffer_free(&message);
}

static const struct section sections[] = {
    { ONCE, write_head },
    { EACH_FINDING, write_finding },
    { 0 },
};

const struct format format_github = {
    .name = "github",
    .content_type = "text/plain; charset=utf-8",
    .sections = sections,
    .write_error = write_error,
};
