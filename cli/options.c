#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/nearest.h"
#include "base/text.h"

#define HELP_COLUMN 28
#define FIRST_OPTION_CODE 256

void word_list_free(struct word_list *list)
{
    free((void *)list->words);
    free(list->storage);
    *list = (struct word_list){ 0 };
}

static void add_word(struct word_list *list, const char *word)
{
    list->words =
        xrealloc((void *)list->words, (list->count + 1) * sizeof *list->words);
    list->words[list->count++] = word;
}

static void print_help(const struct command_line *line)
{
    printf("%s\n\nOptions:\n", line->usage);
    for (size_t i = 0; i < line->option_count; i++) {
        const struct option_spec *option = &line->options[i];
        int width = printf("  --%s %s", option->name,
                           option->argument != NULL ? option->argument : "");

        if (width >= HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
    printf("  %-*sShow this help\n", HELP_COLUMN - 2, "--help");
}

static bool set_number(const struct option_spec *option, const char *label,
                       const char *text, struct error *err)
{
    char *end;

    errno = 0;
    *option->number = strtol(text, &end, 10);
    return (end != text && *end == '\0' && errno == 0 &&
            *option->number >= option->min && *option->number <= option->max) ||
           error_set(err, ERROR_BAD_REQUEST,
                     "%s must be a whole number from %ld to %ld", label,
                     option->min, option->max);
}

static bool set_from_argument(const struct option_spec *option,
                              const char *argument, struct error *err)
{
    char label[64];

    snprintf(label, sizeof label, "--%s", option->name);
    if (option->flag != NULL)
        *option->flag = true;
    else if (option->text != NULL)
        *option->text = argument;
    else if (option->list != NULL)
        add_word(option->list, argument);
    else
        return set_number(option, label, argument, err);
    return true;
}

static bool set_flag(bool *flag, const char *variable, const char *value,
                     struct error *err)
{
    static const char *const words[] = { "0",  "1",   "false", "true",
                                         "no", "yes", "off",   "on" };

    for (size_t i = 0; i < ARRAY_LEN(words); i++) {
        if (strcasecmp(value, words[i]) == 0) {
            *flag = i % 2 == 1;
            return true;
        }
    }
    return error_set(err, ERROR_BAD_REQUEST, "%s must be true or false",
                     variable);
}

static bool set_from_environment(const struct option_spec *option,
                                 struct error *err)
{
    char variable[64];
    char *rest;

    snprintf(variable, sizeof variable, "NODEBOUNDS_%s", option->name);
    for (char *c = variable; *c != '\0'; c++)
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));

    const char *value = getenv(variable);
    if (value == NULL || *value == '\0')
        return true;
    if (option->flag != NULL)
        return set_flag(option->flag, variable, value, err);
    if (option->number != NULL)
        return set_number(option, variable, value, err);
    if (option->text != NULL) {
        *option->text = value;
        return true;
    }
    option->list->storage = xstrdup(value);
    for (char *word = strtok_r(option->list->storage, ", ", &rest);
         word != NULL; word = strtok_r(NULL, ", ", &rest))
        add_word(option->list, word);
    return true;
}

/* What follows `=` is left out, as it may be a secret given by mistake. */
static bool refuse_option(const struct command_line *line, const char *word,
                          struct error *err)
{
    char *name = xstrndup(word, strcspn(word, "="));
    struct nearest nearest = { .typed = name + strspn(name, "-") };

    nearest_offer(&nearest, "help");
    for (size_t i = 0; i < line->option_count; i++)
        nearest_offer(&nearest, line->options[i].name);
    if (text_starts_with(name, "--") && text_equal(nearest.word, name + 2))
        error_set(err, ERROR_BAD_REQUEST, "--%s takes no value", nearest.word);
    else
        error_set(err, ERROR_BAD_REQUEST,
                  "unknown option %.80s; did you mean --%s?", name,
                  nearest.word);
    free(name);
    return false;
}

/* getopt_long() takes any prefix, which a later option could make ambiguous. */
static bool is_spelled_out(const char *word, const char *name)
{
    return strcspn(word + 2, "=") == strlen(name);
}

static enum options_result parse_arguments(const struct command_line *line,
                                           int argc, char **argv,
                                           const struct option *table,
                                           bool *given, struct error *err)
{
    optind = 0;
    for (bool ok = true; ok;) {
        const char *word = argv[optind > 0 ? optind : 1];
        int code = getopt_long(argc, argv, "-:h", table, NULL);
        size_t index = (size_t)(code - FIRST_OPTION_CODE);

        if (code == -1)
            return OPTIONS_PARSED;
        if (code == 'h') {
            print_help(line);
            return OPTIONS_HELP_SHOWN;
        }
        if (code == 1)
            add_word(line->operands, optarg);
        else if (code == ':')
            ok = error_set(err, ERROR_BAD_REQUEST, "%s needs a value", word);
        else if (code == '?' || !is_spelled_out(word, table[index].name))
            ok = refuse_option(line, word, err);
        else
            ok = given[index] =
                set_from_argument(&line->options[index], optarg, err);
    }
    return OPTIONS_WRONG;
}

static struct option *make_table(const struct command_line *line)
{
    struct option *table = xcalloc(line->option_count + 2, sizeof *table);

    for (size_t i = 0; i < line->option_count; i++)
        table[i] = (struct option){
            .name = line->options[i].name,
            .has_arg = line->options[i].flag ? no_argument : required_argument,
            .val = FIRST_OPTION_CODE + (int)i,
        };
    table[line->option_count] = (struct option){ .name = "help", .val = 'h' };
    return table;
}

enum options_result options_parse(const struct command_line *line, int argc,
                                  char **argv, struct error *err)
{
    struct word_list strays = { 0 };
    struct command_line full = *line;
    struct option *table = make_table(line);
    bool *given = xcalloc(line->option_count + 1, sizeof *given);

    if (full.operands == NULL)
        full.operands = &strays;

    enum options_result result =
        parse_arguments(&full, argc, argv, table, given, err);
    bool ok = result == OPTIONS_PARSED;
    while (ok && optind < argc)
        add_word(full.operands, argv[optind++]);
    if (ok && strays.count > 0)
        ok =
            error_set(err, ERROR_BAD_REQUEST, "%s takes only options", argv[0]);
    for (size_t i = 0; ok && i < line->option_count; i++)
        ok = given[i] || !line->reads_environment ||
             set_from_environment(&line->options[i], err);

    word_list_free(&strays);
    free(given);
    free(table);
    return ok || result == OPTIONS_HELP_SHOWN ? result : OPTIONS_WRONG;
}
