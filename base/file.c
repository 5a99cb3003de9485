#include "base/file.h"

#include <stdio.h>

#include "base/utf16.h"

bool file_read(const char *path, size_t max_bytes, struct buffer *out,
               struct error *err)
{
    char chunk[4096];
    size_t len;
    bool ok = true;

    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return error_errno(err, "cannot open %s", path);

    buffer_truncate(out, 0);
    while (out->len <= max_bytes &&
           (len = fread(chunk, 1, sizeof chunk, file)) > 0)
        buffer_append(out, chunk, len);
    if (ferror(file))
        ok = error_errno(err, "cannot read %s", path);
    else if (out->len > max_bytes)
        ok = error_set(err, ERROR_TOO_LARGE, "%s is larger than %zu bytes",
                       path, max_bytes);
    fclose(file);
    return ok;
}

bool file_read_text(const char *path, size_t max_bytes, struct buffer *out,
                    struct error *err)
{
    if (!file_read(path, max_bytes, out, err))
        return false;
    text_make_plain_utf8(out);
    if (strlen(buffer_text(out)) < out->len)
        return error_set(err, ERROR_MALFORMED,
                         "%s is not text, or is UTF-16 without a byte order "
                         "mark. Save it as UTF-8",
                         path);
    return true;
}
