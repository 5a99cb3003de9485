/*
 * What the parts of the parser share. It descends straight over characters.
 * The first failure moves it to the end of the text, so that every loop ends
 * and no caller needs to check; what is built after that is thrown away.
 */
#ifndef CORE_HCL_PARSER_H
#define CORE_HCL_PARSER_H

#include "core/hcl/syntax.h"

struct parser {
    struct hcl_run *run;
    const char *at; /* In text that ends in a NUL and has no CRLF. */
    struct hcl_place place;
    unsigned nesting;
    bool in_brackets; /* Where a newline is only space. */
    bool in_string;   /* All of the text counts as one line. */
    bool failed;
    struct error *err;
};

void parser_fail(struct parser *parser, const char *expected);

/* Moves on by `len` bytes, counting lines. */
void parser_advance(struct parser *parser, size_t len);

/* Skips spaces and comments, and in brackets newlines too. */
void parser_skip_space(struct parser *parser);

/* Each of these first skips space. The first two run many times a token. */

static inline char parser_peek(struct parser *parser)
{
    char next = *parser->at;

    if (next == ' ' || next == '\t' || next == '#' || next == '/' ||
        (next == '\n' && parser->in_brackets))
        parser_skip_space(parser);
    return *parser->at;
}

static inline bool parser_accept(struct parser *parser, const char *symbol)
{
    if (parser_peek(parser) != symbol[0] ||
        strncmp(parser->at, symbol, strlen(symbol)) != 0)
        return false;
    parser_advance(parser, strlen(symbol));
    return true;
}

void parser_expect(struct parser *parser, const char *symbol);
bool parser_accept_word(struct parser *parser, const char *word);
const char *parser_name(struct parser *parser);
void parser_skip_lines(struct parser *parser);

/* The length of the name or number that `text` starts with, or 0. */
size_t name_length(const char *text);
size_t number_length(const char *text);

/* hcl_keep(), which fails the parse once memory has run past its limit. */
NEVER_NULL void *parser_keep(struct parser *parser, const void *object,
                             size_t bytes);

/* The next `len` bytes, as a string that lives as long as the run. */
const char *parser_take(struct parser *parser, size_t len);

/* Brackets one level of nesting. Pass the result of one to the other. */
bool parser_descend(struct parser *parser, bool in_brackets);
void parser_ascend(struct parser *parser, bool was_in_brackets);

/* A node that starts where `first` does, or without one where the parser is. */
NEVER_NULL struct hcl_expression *parser_node(struct parser *parser,
                                              enum hcl_form form,
                                              struct hcl_expression *first);

NEVER_NULL struct hcl_expression *parse_expression(struct parser *parser);

/* After `for`: the names and the collection. */
NEVER_NULL struct hcl_loop *parse_loop_head(struct parser *parser);

/* At the opening quote; at `<<`; and for all of the text. */
NEVER_NULL struct hcl_expression *parse_quoted(struct parser *parser);
NEVER_NULL struct hcl_expression *parse_heredoc(struct parser *parser);
NEVER_NULL struct hcl_expression *parse_bare_template(struct parser *parser);

/* A value in the JSON syntax, and the items of a file in it. */
NEVER_NULL struct hcl_expression *parse_json(struct parser *parser);
struct hcl_item *parse_json_file(struct parser *parser);

#endif
