/* A run task's result, as a document that keeps to the platform's limits. */
#ifndef CLIENTS_TFC_RESULT_H
#define CLIENTS_TFC_RESULT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/alloc.h"

/* The platform's limits are in characters or in bytes; bytes satisfy both. */
#define TFC_MESSAGE_MAX_BYTES 1000
#define TFC_BODY_MAX_BYTES 10000
#define TFC_MAX_OUTCOMES 250

enum tfc_status {
    TFC_RUNNING,
    TFC_PASSED,
    TFC_FAILED,
};

struct tfc_outcome {
    const char *kind;        /* With its place in the list, it makes the id. */
    const char *description; /* One line. */
    const char *body;        /* Markdown, or NULL. Left out if too long. */
    const char *url;         /* From tfc_link_to_line(), or NULL. */
    const char *severity;    /* A label. */
    const char *level;       /* The label's: none, info, warning or error. */
};

struct tfc_result;

/*
 * Text is copied, and cut to its limit between characters. It must be valid
 * UTF-8, and not empty.
 */
NEVER_NULL struct tfc_result *tfc_result_new(enum tfc_status status,
                                             const char *message);
void tfc_result_free(struct tfc_result *result);

/* Does nothing once there are TFC_MAX_OUTCOMES. */
void tfc_result_add(struct tfc_result *result,
                    const struct tfc_outcome *outcome);

/* Returns whether there were any. */
bool tfc_result_drop_outcomes(struct tfc_result *result);

/* The body of the callback. The caller frees it. */
NEVER_NULL char *tfc_result_encode(const struct tfc_result *result);

#endif
