/* nodebounds check: judges plans from files or standard input. */
#include "gate/check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/source.h"
#include "core/report/audit.h"
#include "core/report/report.h"

#define READ_BYTES (64 * KIB)

#define USAGE                                                                  \
    "Usage: nodebounds check [FILE|-]... [OPTION]...\n\n"                      \
    "Checks the output of `terraform show -json PLANFILE` or `pulumi preview " \
    "--json`.\nExits 0 for pass, 1 for fail, and 2 if it could not check."

struct run {
    struct word_list inputs;
    struct gate_options gate_options;
    struct source_options source_options;
    const char *workspace;
    struct report_style style;

    struct gate *gate;
    struct bundle *source; /* That of --source, which serves every input. */
    struct buffer out;
    struct audit audit;
};

static void print(struct buffer *out)
{
    fwrite(buffer_text(out), 1, out->len, stdout);
    buffer_truncate(out, 0);
}

static bool feed_all(struct check *check, int file, const char *name,
                     struct error *err)
{
    static char bytes[READ_BYTES];

    for (;;) {
        ssize_t len = read(file, bytes, sizeof bytes);

        if (len == 0)
            return check_end_input(check, err);
        if (len < 0 && errno != EINTR)
            return error_errno(err, "cannot read %.300s", name);
        if (len > 0 && !check_feed(check, bytes, (size_t)len, err))
            return false;
    }
}

static bool read_input(struct check *check, const char *name, struct error *err)
{
    if (text_equal(name, "-"))
        return feed_all(check, STDIN_FILENO, "standard input", err);

    int file = open(name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return error_errno(err, "cannot open %.300s", name);

    bool ok = feed_all(check, file, name, err);
    close(file);
    return ok;
}

static bool ends_in_table(const struct run *run)
{
    return run->inputs.count > 1 && run->style.format == REPORT_TEXT;
}

static int print_error(struct run *run, const struct error *err)
{
    report_write_error(err, &run->style, &run->out);
    print(&run->out);
    if (ends_in_table(run))
        audit_add_error(&run->audit, run->style.input, err);
    return EXIT_NOT_CHECKED;
}

static int print_report(struct run *run, const struct judgement *judgement)
{
    struct report_writer *writer = report_writer_new(judgement, &run->style);

    while (report_writer_next(writer, &run->out))
        print(&run->out);
    report_writer_free(writer);
    if (ends_in_table(run))
        audit_add(&run->audit, run->style.input, judgement);
    return judgement->passed ? EXIT_PASS : EXIT_FAIL;
}

static int check_input(struct run *run, const char *name)
{
    struct check *check = check_new(run->gate, run->workspace);
    struct bundle *beside = NULL;
    struct error err;
    int status;

    if (run->inputs.count > 1 || run->style.format == REPORT_JSON)
        run->style.input = name;
    if (read_input(check, name, &err) &&
        (run->source != NULL ||
         source_load(&run->source_options, name, &beside, &err))) {
        check_set_source(check, beside != NULL ? beside : run->source);
        check_look_up(check, NULL);
        status = print_report(run, check_judge(check));
    } else {
        status = print_error(run, &err);
    }
    check_free(check);
    bundle_free(beside);
    return status;
}

static int check_inputs(struct run *run)
{
    int worst = EXIT_PASS;

    if (run->inputs.count == 0)
        return check_input(run, "-");
    for (size_t i = 0; i < run->inputs.count; i++) {
        if (i > 0 && run->style.format != REPORT_JSON)
            putchar('\n');

        int status = check_input(run, run->inputs.words[i]);
        if (status > worst)
            worst = status;
    }
    if (ends_in_table(run)) {
        buffer_add_char(&run->out, '\n');
        audit_write(&run->audit, &run->out);
        print(&run->out);
    }
    return worst;
}

static int start(struct run *run, const char *format)
{
    const char *no_colour = getenv("NO_COLOR");
    struct error err;

    if (!report_format_parse(format, &run->style.format, &err) ||
        !source_check_options(&run->source_options, &err))
        return command_fail(&err);
    if (run->inputs.count == 0 && isatty(STDIN_FILENO)) {
        error_set(&err, ERROR_BAD_REQUEST,
                  "name a file, or pipe a plan in: terraform show -json tfplan "
                  "| nodebounds check");
        return command_fail(&err);
    }
    run->style.colour = isatty(STDOUT_FILENO) &&
                        (no_colour == NULL || *no_colour == '\0') &&
                        !text_equal(getenv("TERM"), "dumb");
    run->gate = gate_new(&run->gate_options, &err);
    if (run->gate == NULL && err.code != ERROR_BAD_POLICY)
        return command_fail(&err);
    if (run->gate != NULL &&
        (run->source_options.path == NULL ||
         source_load(&run->source_options, "-", &run->source, &err)))
        return check_inputs(run);
    report_write_error(&err, &run->style, &run->out);
    print(&run->out);
    return EXIT_NOT_CHECKED;
}

int command_check(int argc, char **argv)
{
    struct run run = { 0 };
    struct gate_options *gate = &run.gate_options;
    struct source_options *source = &run.source_options;
    const char *format = "text";
    const struct option_spec options[] = {
        { "format", "FORMAT", "text (default), json or markdown",
          .text = &format },
        { "source", "PATH",
          "A saved plan, or a root module's folder or .tar.gz",
          .text = &source->path },
        { "source-beside", "NAME", "The source of that name beside each plan",
          .text = &source->beside },
        { "var-file", "FILE", "A var file that the plan was made with",
          .list = &source->var_files },
        { "diff", "FILE", "The change under review, from `git diff`",
          .text = &source->diff },
        { "path-prefix", "DIR", "Put before each reported path",
          .text = &source->prefix },
        { "policy", "FILE", "Severities, floors, ceilings and waivers",
          .text = &gate->policy_path },
        { "workspace", "NAME", "Selects the policy's workspace entries",
          .text = &run.workspace },
        { "fail-on", "LEVEL", "error (default), warning or never",
          .text = &gate->fail_on },
        { "live", NULL, "Ask AWS for the sizes that groups have now",
          .flag = &gate->live },
        { "live-role", "NAME", "Assume this role in each group's account",
          .text = &gate->live_role },
        { "ca-file", "FILE", "Certificates to trust when calling AWS",
          .text = &gate->ca_file },
        { "verbose", NULL, "Show every finding in full",
          .flag = &run.style.verbose },
    };
    const struct command_line line = { USAGE, options, ARRAY_LEN(options),
                                       .operands = &run.inputs };
    struct error err;
    enum options_result result = options_parse(&line, argc, argv, &err);
    int status = result == OPTIONS_PARSED  ? start(&run, format)
                 : result == OPTIONS_WRONG ? command_fail(&err)
                                           : EXIT_PASS;

    gate_free(run.gate);
    bundle_free(run.source);
    word_list_free(&source->var_files);
    audit_free(&run.audit);
    buffer_free(&run.out);
    word_list_free(&run.inputs);
    return status;
}
