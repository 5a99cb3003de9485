/* The report for a pull request comment, a job summary or a run task. */
#include <ctype.h>
#include <strings.h>

#include "base/text.h"
#include "core/report/writer.h"

#define NO_WIDTH_SPACE "&#8203;"

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) != 0;
}

void add_markdown_escaped(struct buffer *out, const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        char c = text[i];
        bool is_in_word = i > 0 && is_word_character(text[i - 1]) &&
                          is_word_character(text[i + 1]);

        if (c == '<' || c == '>' || c == '&' || c == '|') {
            buffer_printf(out, "&#%d;", c);
            continue;
        }
        if (strchr("\\`*[]~#$", c) != NULL || (c == '_' && !is_in_word))
            buffer_add_char(out, '\\');
        buffer_add_char(out, c);
        /* A backslash stops neither a mention nor a bare link. */
        if (c == '@' || (c == ':' && text[i + 1] == '/') ||
            (c == '.' && i >= 3 && strncasecmp(text + i - 3, "www", 3) == 0))
            buffer_add(out, NO_WIDTH_SPACE);
    }
}

static void add_text(struct buffer *out, const char *text)
{
    struct buffer visible = { 0 };

    text_add_visible(&visible, text);
    add_markdown_escaped(out, buffer_text(&visible), visible.len);
    buffer_free(&visible);
}

/* Visible text never has two backticks in a row. */
static void add_code(struct buffer *out, const char *text)
{
    say(out, strchr(text, '`') != NULL ? "`` %s ``" : "`%s`", text);
}

static void add_fix(const struct advice *advice, struct buffer *out)
{
    const char *rest = buffer_text(&advice->fix);
    bool in_fence = false;
    size_t len;

    for (const char *line; (line = next_line(&rest, &len)) != NULL;) {
        bool is_code = line[0] == ' ';

        if (is_code != in_fence)
            buffer_add(out, is_code ? "\n```\n" : "```\n");
        in_fence = is_code;
        if (is_code) {
            buffer_append(out, line + 2, len - 2);
        } else {
            buffer_add_char(out, '\n');
            add_markdown_escaped(out, line, len);
        }
        buffer_add_char(out, '\n');
    }
    if (in_fence)
        buffer_add(out, "```\n");
    if (advice->command.len > 0)
        buffer_printf(out, "\n```sh\n%s\n```\n", advice->command.bytes);
}

void add_markdown_body(const struct advice *advice, struct buffer *out)
{
    const struct finding *finding = advice->finding;

    add_markdown_escaped(out, advice->message.bytes, advice->message.len);
    buffer_add_char(out, '\n');
    if (advice->pictures_sizes) {
        buffer_add(out, "\n```\n");
        add_picture(finding->group, "", out);
        buffer_add(out, "```\n");
    }
    if (finding->waived_because == NULL) {
        add_fix(advice, out);
        return;
    }
    buffer_add(out, "\nWaived: ");
    add_text(out, finding->waived_because);
    buffer_add_char(out, '\n');
}

void report_write_finding_markdown(const struct judgement *judgement,
                                   const struct finding *finding,
                                   struct buffer *out)
{
    struct advice advice = { 0 };

    judgement_describe(judgement, finding, &advice);
    add_markdown_body(&advice, out);
    advice_free(&advice);
}

static void add_input(const struct report_style *style, struct buffer *out)
{
    if (style->input != NULL) {
        buffer_add(out, " in ");
        add_code(out, style->input);
    }
    buffer_add_char(out, '\n');
}

static void write_head(struct report_writer *writer, struct buffer *out)
{
    buffer_add(out, writer->judgement->passed ? "### PASS: " : "### FAIL: ");
    add_counts(writer->judgement, out);
    add_input(&writer->style, out);
}

static void add_location(struct location location, struct buffer *out)
{
    struct buffer place = { 0 };

    buffer_printf(&place, "%s:%u", location.file, location.line);
    buffer_add(out, " at ");
    add_code(out, place.bytes);
    buffer_free(&place);
}

static void write_finding(struct report_writer *writer, struct buffer *out)
{
    const struct finding *finding = writer_begin_finding(writer, out);
    const struct advice *advice = &writer->advice;

    if (finding == NULL)
        return;
    say(out, writer->in_list ? "- %s `%s`" : "#### %s `%s`",
        finding_label(finding), finding->rule->id);
    if (finding->address != NULL) {
        buffer_add(out, " on ");
        add_code(out, finding->address);
    }
    if (advice->location.file != NULL)
        add_location(advice->location, out);
    if (!writer->in_list) {
        buffer_add(out, "\n\n");
        add_markdown_body(advice, out);
        return;
    }
    buffer_add(out, ": ");
    add_markdown_escaped(out, advice->message.bytes, advice->message.len);
    if (finding->waived_because != NULL) {
        buffer_add(out, " Reason: ");
        add_text(out, finding->waived_because);
    }
    buffer_add_char(out, '\n');
}

static void write_left_out(struct report_writer *writer, struct buffer *out)
{
    writer_add_left_out(writer, out);
}

static void write_group(struct report_writer *writer, struct buffer *out)
{
    const struct node_group *group = writer_group(writer);
    struct buffer sizes = { 0 };

    if (!writer->style.verbose && (group->change.action == ACTION_NONE ||
                                   writer->written > MOST_LISTED_CHANGES))
        return;
    if (!writer->style.verbose && writer->written == MOST_LISTED_CHANGES) {
        buffer_add(out,
                   "\nMore groups change. The verbose report lists all.\n");
        return;
    }
    if (writer->written == 0)
        buffer_add(out, "\n| Group | Action | Now (min/desired/max) | After |\n"
                        "|---|---|---|---|\n");
    buffer_add(out, "| ");
    add_text(out, group->address);
    say(out, " | %s | ", action_name(group->change.action));
    if (group->before.exists)
        add_sizes(group_current_sizes(group), &sizes);
    add_text(out, buffer_text(&sizes));
    buffer_add(out, " | ");
    buffer_truncate(&sizes, 0);
    add_result(group, &sizes);
    add_text(out, buffer_text(&sizes));
    buffer_add(out, " |\n");
    buffer_free(&sizes);
}

static void write_error(const struct error *err,
                        const struct report_style *style, struct buffer *out)
{
    say(out, "### ERROR: %s", error_code_name(err->code));
    add_input(style, out);
    buffer_add(out, "\nNot checked: ");
    add_text(out, err->message);
    buffer_add_char(out, '\n');
}

static const struct section sections[] = {
    { ONCE, write_head },
    { EACH_FINDING, write_finding },
    { ONCE, write_left_out },
    { EACH_GROUP, write_group },
    { 0 },
};

const struct format format_markdown = {
    .name = "markdown",
    .content_type = "text/markdown; charset=utf-8",
    .sections = sections,
    .write_error = write_error,
    .separator = "\n",
};
