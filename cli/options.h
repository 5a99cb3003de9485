/* One table per command gives its flags, their variables and its --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* The words are borrowed from argv or from `storage`. */
struct word_list {
    const char **words;
    size_t count;
    char *storage;
};

void word_list_free(struct word_list *list);

/* Exactly one of `flag`, `text`, `number` and `list` is set. */
struct option_spec {
    const char *name;     /* Without the dashes. */
    const char *argument; /* Its name in the help; NULL for a flag. */
    const char *help;
    bool *flag;
    const char **text;
    long *number; /* A whole number from `min` to `max`. */
    long min, max;
    struct word_list *list; /* Repeatable; comma-separated in a variable. */
};

struct command_line {
    const char *usage; /* Printed above the options by --help. */
    const struct option_spec *options;
    size_t option_count;
    /* Whether NODEBOUNDS_SOME_NAME stands in for an absent --some-name. */
    bool reads_environment;
    struct word_list *operands; /* NULL if the command takes none. */
};

enum options_result {
    OPTIONS_PARSED,
    OPTIONS_HELP_SHOWN,
    OPTIONS_WRONG, /* `err` says how. */
};

/* argv[0] is the command's name. The caller frees the lists in every case. */
enum options_result options_parse(const struct command_line *line, int argc,
                                  char **argv, struct error *err);

#endif
