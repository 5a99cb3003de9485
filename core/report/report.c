#include "base/text.h"
#include "core/report/writer.h"

#define PIECE_BYTES (16 * KIB)
#define MOST_SHOWN_OF_A_RULE 5

static const struct format *const formats[] = {
    [REPORT_TEXT] = &format_text,
    [REPORT_JSON] = &format_json,
    [REPORT_MARKDOWN] = &format_markdown,
};

bool report_format_parse(const char *name, enum report_format *format,
                         struct error *err)
{
    for (size_t i = 0; i < ARRAY_LEN(formats); i++) {
        if (text_equal(name, formats[i]->name)) {
            *format = (enum report_format)i;
            return true;
        }
    }
    return error_set(err, ERROR_BAD_REQUEST,
                     "the format must be text, json or markdown");
}

struct report_writer *report_writer_new(const struct judgement *judgement,
                                        const struct report_style *style)
{
    struct report_writer *writer = xcalloc(1, sizeof *writer);

    writer->judgement = judgement;
    writer->style = *style;
    return writer;
}

void report_writer_free(struct report_writer *writer)
{
    if (writer == NULL)
        return;
    advice_free(&writer->advice);
    free(writer);
}

static size_t item_count(const struct judgement *judgement, enum repeat repeat)
{
    return repeat == EACH_GROUP     ? judgement->summary.groups
           : repeat == EACH_CLUSTER ? judgement->plan->clusters.count
           : repeat == EACH_FINDING ? judgement->finding_count
                                    : 1;
}

bool report_writer_next(struct report_writer *writer, struct buffer *out)
{
    const struct section *sections = formats[writer->style.format]->sections;
    size_t start = out->len;

    while (sections[writer->section].write != NULL &&
           out->len - start < PIECE_BYTES) {
        const struct section *section = &sections[writer->section];
        size_t before = out->len;

        if (writer->index == item_count(writer->judgement, section->repeat)) {
            writer->section++;
            writer->index = writer->written = 0;
            continue;
        }
        section->write(writer, out);
        writer->index++;
        writer->written += out->len > before;
    }
    return out->len > start;
}

void report_write_error(const struct error *err,
                        const struct report_style *style, struct buffer *out)
{
    formats[style->format]->write_error(err, style, out);
}

const struct finding *writer_describe(struct report_writer *writer)
{
    const struct finding *finding = &writer->judgement->findings[writer->index];

    judgement_describe(writer->judgement, finding, &writer->advice);
    return finding;
}

static bool is_shown(struct report_writer *writer,
                     const struct finding *finding)
{
    if (writer->style.verbose || finding->severity == SEVERITY_ERROR)
        return true;
    if (finding->routine && finding->severity == SEVERITY_NOTE)
        return false;
    if (writer->shown[rule_index(finding->rule)]++ < MOST_SHOWN_OF_A_RULE)
        return true;
    writer->left_out++;
    return false;
}

const struct finding *writer_begin_finding(struct report_writer *writer,
                                           struct buffer *out)
{
    const struct finding *finding = &writer->judgement->findings[writer->index];
    bool is_brief = finding_is_brief(finding) && !writer->style.verbose;

    if (!is_shown(writer, finding))
        return NULL;
    if (!is_brief || !writer->in_list)
        buffer_add_char(out, '\n');
    writer->in_list = is_brief;
    return writer_describe(writer);
}

void writer_add_left_out(const struct report_writer *writer, struct buffer *out)
{
    const char *separator = "\nNot shown: ";

    for (size_t i = 0; i < rule_count; i++) {
        if (writer->shown[i] <= MOST_SHOWN_OF_A_RULE)
            continue;
        buffer_printf(out, "%s%zu more %s", separator,
                      writer->shown[i] - MOST_SHOWN_OF_A_RULE,
                      all_rules[i]->id);
        separator = ", ";
    }
    if (writer->left_out > 0)
        buffer_add(out, ". The verbose and JSON reports list them.\n");
}
