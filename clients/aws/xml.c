#include "clients/aws/xml.h"

#include <expat.h>
#include <limits.h>

#include "base/alloc.h"

struct picker {
    XML_Parser parser;
    const char *parent;
    struct xml_field *fields;
    size_t count;
    struct buffer path; /* "/Root/Child", down to the open element. */
    struct xml_field *open_field;
};

static bool is_inside_parent(const struct picker *picker)
{
    const char *below_root =
        picker->path.len > 0 ? strchr(picker->path.bytes + 1, '/') : NULL;

    return below_root != NULL && strcmp(below_root + 1, picker->parent) == 0;
}

static struct xml_field *find_field(struct picker *picker, const char *name)
{
    for (size_t i = 0; i < picker->count; i++) {
        if (strcmp(picker->fields[i].name, name) == 0)
            return &picker->fields[i];
    }
    return NULL;
}

static void start_element(void *context, const char *name,
                          const char **attributes)
{
    struct picker *picker = context;
    struct xml_field *field =
        is_inside_parent(picker) ? find_field(picker, name) : NULL;

    (void)attributes;
    if (field != NULL) {
        if (field->found)
            XML_StopParser(picker->parser, XML_FALSE);
        field->found = true;
    }
    picker->open_field = field;
    buffer_add_char(&picker->path, '/');
    buffer_add(&picker->path, name);
}

static void end_element(void *context, const char *name)
{
    struct picker *picker = context;

    picker->open_field = NULL;
    buffer_truncate(&picker->path, picker->path.len - strlen(name) - 1);
}

static void add_text(void *context, const char *text, int len)
{
    struct picker *picker = context;

    if (picker->open_field != NULL)
        buffer_append(&picker->open_field->text, text, (size_t)len);
}

/* AWS sends none, and without one there are no entities to expand. */
static void refuse_doctype(void *context, const char *name,
                           const char *system_id, const char *public_id,
                           int has_internal_subset)
{
    struct picker *picker = context;

    (void)name, (void)system_id, (void)public_id, (void)has_internal_subset;
    XML_StopParser(picker->parser, XML_FALSE);
}

bool xml_pick(const struct buffer *document, const char *parent,
              struct xml_field *fields, size_t count)
{
    struct picker picker = {
        .parser = allocated(XML_ParserCreate("UTF-8")),
        .parent = parent,
        .fields = fields,
        .count = count,
    };

    XML_SetUserData(picker.parser, &picker);
    XML_SetElementHandler(picker.parser, start_element, end_element);
    XML_SetCharacterDataHandler(picker.parser, add_text);
    XML_SetStartDoctypeDeclHandler(picker.parser, refuse_doctype);
    bool ok = document->len <= INT_MAX &&
              XML_Parse(picker.parser, buffer_text(document),
                        (int)document->len, XML_TRUE) == XML_STATUS_OK;

    XML_ParserFree(picker.parser);
    buffer_free(&picker.path);
    return ok;
}

void xml_fields_free(struct xml_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_free(&fields[i].text);
}
