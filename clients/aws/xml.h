/* Picks a few values out of an XML answer. */
#ifndef CLIENTS_AWS_XML_H
#define CLIENTS_AWS_XML_H

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"

/* Start from `{ .name = "Name" }`, and release with xml_fields_free(). */
struct xml_field {
    const char *name;
    bool found;
    struct buffer text;
};

/*
 * Fills in the fields from the children of `parent`, a path that starts below
 * the root element, such as "Result/Credentials". False if the document is not
 * well formed, has a DOCTYPE, or has one of the fields twice.
 */
MUST_USE bool xml_pick(const struct buffer *document, const char *parent,
                       struct xml_field *fields, size_t count);
void xml_fields_free(struct xml_field *fields, size_t count);

#endif
