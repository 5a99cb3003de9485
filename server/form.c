#include "server/form.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/text.h"
#include "server/private.h"

#define FORM_TYPE "multipart/form-data"
#define BUFFER_BYTES (32 * KIB)

struct form {
    struct MHD_PostProcessor *processor; /* NULL once the form is finished. */
    const struct form_visitor *visitor;
    void *context;
    struct error *err;
    bool refused; /* By the visitor. */

    char *name, *file_name; /* Of the open part; NULL before the first. */
    bool has_bytes;
};

bool request_has_form(const struct request *request)
{
    const char *type = request_header(request, "Content-Type");

    return type != NULL && strncasecmp(type, FORM_TYPE, strlen(FORM_TYPE)) == 0;
}

static bool end_part(struct form *form)
{
    return form->name == NULL || form->visitor->end(form->context, form->err);
}

static bool start_part(struct form *form, const char *name,
                       const char *file_name)
{
    if (!end_part(form))
        return false;
    free(form->name);
    free(form->file_name);
    form->name = xstrdup(name);
    form->file_name = xstrdup(file_name);
    form->has_bytes = false;
    return form->visitor->start(form->context, name, file_name, form->err);
}

static enum MHD_Result visit(void *context, enum MHD_ValueKind kind,
                             const char *name, const char *file_name,
                             const char *type, const char *encoding,
                             const char *bytes, uint64_t offset, size_t len)
{
    struct form *form = context;

    (void)kind, (void)type, (void)encoding;
    name = name != NULL ? name : "";
    file_name = file_name != NULL ? file_name : "";

    /* A part's first bytes may be preceded by a call with none. */
    bool is_new =
        offset == 0 && (form->has_bytes || !text_equal(name, form->name) ||
                        !text_equal(file_name, form->file_name));
    form->refused =
        (is_new && !start_part(form, name, file_name)) ||
        (len > 0 && !form->visitor->feed(form->context, bytes, len, form->err));
    form->has_bytes |= len > 0;
    return form->refused ? MHD_NO : MHD_YES;
}

struct form *form_new(struct request *request,
                      const struct form_visitor *visitor, void *context,
                      struct error *err)
{
    struct form *form = xmalloc(sizeof *form);

    *form = (struct form){ .visitor = visitor, .context = context };
    form->processor =
        MHD_create_post_processor(request->http, BUFFER_BYTES, visit, form);
    if (form->processor != NULL)
        return form;
    free(form);
    error_set(err, ERROR_BAD_REQUEST,
              "the Content-Type " FORM_TYPE " has no usable boundary");
    return NULL;
}

void form_free(struct form *form)
{
    if (form == NULL)
        return;
    if (form->processor != NULL)
        MHD_destroy_post_processor(form->processor);
    free(form->name);
    free(form->file_name);
    free(form);
}

static bool refuse_form(struct error *err)
{
    return error_set(err, ERROR_BAD_REQUEST,
                     "the " FORM_TYPE " body is malformed or cut off");
}

bool form_feed(struct form *form, const char *bytes, size_t len,
               struct error *err)
{
    form->err = err;
    return MHD_post_process(form->processor, bytes, len) == MHD_YES ||
           (!form->refused && refuse_form(err));
}

bool form_finish(struct form *form, struct error *err)
{
    bool is_whole = MHD_destroy_post_processor(form->processor) == MHD_YES;

    form->processor = NULL;
    form->err = err;
    return is_whole ? end_part(form) : refuse_form(err);
}
