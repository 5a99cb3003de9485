/*
 * Finds the JSON object in a text, among what may stand around it: white
 * space, a byte order mark, and the lines of the GitHub Actions wrapper.
 */
#ifndef CORE_JSON_DOCUMENT_H
#define CORE_JSON_DOCUMENT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "core/json/picker.h"

/* Set `picker`, which it borrows, and the hook if any. Zero the rest. */
struct document {
    struct picker *picker;
    /* Lets another object follow, and must put a new picker in place for it. */
    bool (*between_objects)(void *context, struct error *err);
    void *context;

    size_t offset;
    bool in_object;
    bool in_ignored_line;
    char word[16]; /* What has been read of something outside the object. */
    size_t word_len;
};

/* Do not call either again after a failure. */
MUST_USE bool document_feed(struct document *document, const char *bytes,
                            size_t len, struct error *err);
MUST_USE bool document_finish(struct document *document, struct error *err);

#endif
