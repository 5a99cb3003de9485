#include "base/path.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

static bool is_parent(const char *part, size_t len)
{
    return len == 2 && part[0] == '.' && part[1] == '.';
}

/* Adds each part of `path` and a `/`. No `..` undoes the first *kept bytes. */
static void add_parts(struct buffer *out, size_t *kept, const char *path)
{
    for (size_t len; *path != '\0'; path += len + (path[len] == '/')) {
        len = strcspn(path, "/");
        if (len == 0 || (len == 1 && *path == '.'))
            continue;
        if (is_parent(path, len) && out->len > *kept) {
            const char *slash = memrchr(out->bytes, '/', out->len - 1);

            buffer_truncate(out, slash ? (size_t)(slash + 1 - out->bytes) : 0);
        } else if (!is_parent(path, len) || *buffer_text(out) != '/') {
            buffer_append(out, path, len);
            buffer_add_char(out, '/');
            if (is_parent(path, len))
                *kept = out->len;
        }
    }
}

/* Takes what add_parts() made. */
static char *release_parts(struct buffer *out)
{
    if (out->len == 0)
        buffer_add_char(out, '.');
    else if (out->len > 1)
        buffer_truncate(out, out->len - 1);
    return buffer_release(out);
}

char *path_join(const char *folder, const char *path)
{
    struct buffer out = { 0 };

    if (*path == '/' || *folder == '/')
        buffer_add_char(&out, '/');

    size_t kept = out.len;
    if (*path != '/')
        add_parts(&out, &kept, folder);
    add_parts(&out, &kept, path);
    return release_parts(&out);
}

char *path_folder(const char *path)
{
    size_t len = (size_t)(path_name(path) - path);

    return len == 0 ? xstrdup(".") : xstrndup(path, len > 1 ? len - 1 : len);
}

char *path_relative(const char *folder, const char *path)
{
    struct buffer out = { 0 };
    size_t kept = 0;

    for (;;) {
        folder += *folder == '/';
        path += *path == '/';

        size_t len = strcspn(folder, "/");
        if (len == 0 || len != strcspn(path, "/") ||
            memcmp(folder, path, len) != 0)
            break;
        folder += len;
        path += len;
    }
    for (; *folder != '\0'; folder += *folder == '/') {
        add_parts(&out, &kept, "..");
        folder += strcspn(folder, "/");
    }
    add_parts(&out, &kept, path);
    return release_parts(&out);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash != NULL ? slash + 1 : path;
}

bool path_leaves(const char *path)
{
    return *path == '/' || is_parent(path, strcspn(path, "/"));
}
