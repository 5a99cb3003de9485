#include "core/inputs/source/past.h"

#include "base/path.h"
#include "base/text.h"

/* One of the patches that a table has for a key. */
struct listed {
    const struct patch *patch;
    const struct listed *next;
};

static void list_under(struct past *past, struct table *table, const char *key,
                       const struct patch *patch)
{
    void **slot = &table_put(table, key, strlen(key))->value;
    struct listed listed = { patch, *slot };

    *slot = hcl_keep(&past->run, &listed, sizeof listed);
}

static const struct listed *listed_under(const struct table *table,
                                         const char *key)
{
    return table_get(table, key, strlen(key));
}

/* Whether we know which of the diff's paths are ours, and not a twin's. */
static bool is_placed(const struct bundle *bundle)
{
    return bundle->checkout.locate != NULL ||
           (bundle->prefix != NULL && !bundle->prefix_is_guess);
}

/* `path` as the diff would give it, or unless placed the end of that. */
static char *path_in_diff(const struct bundle *bundle, const char *path)
{
    if (bundle->checkout.locate != NULL)
        return bundle->checkout.locate(&bundle->checkout, path);
    return path_join(bundle->prefix != NULL ? bundle->prefix : ".", path);
}

static bool ends_in_parts(const char *path, const char *end)
{
    size_t len = strlen(path), end_len = strlen(end);

    return text_ends_with(path, end) &&
           (len == end_len || path[len - end_len - 1] == '/');
}

static bool may_name(const struct past *past, const struct patch *patch,
                     const char *path)
{
    const char *top_end = patch->has_top ? strchr(patch->path, '/') : NULL;

    if (is_placed(past->present) && !path_leaves(path))
        return text_equal(patch->path, path) ||
               (top_end != NULL && text_equal(top_end + 1, path));
    while (text_starts_with(path, "../"))
        path += strlen("../");
    return ends_in_parts(patch->path, path) || ends_in_parts(path, patch->path);
}

static bool may_look_at(struct past *past, const struct listed *listed,
                        const char *path)
{
    return listed != NULL &&
           hcl_spend(&past->run,
                     1 + (strlen(listed->patch->path) + strlen(path)) /
                             HCL_BYTES_READ_PER_STEP);
}

static bool stays_in_folder(const struct patch *rename)
{
    size_t len = (size_t)(path_name(rename->path) - rename->path);

    return path_name(rename->old_path) == rename->old_path + len &&
           strncmp(rename->old_path, rename->path, len) == 0;
}

/* What the diff did to a file of the present. */
enum arrival {
    ARRIVAL_NONE,    /* It was there, or came from another folder. */
    ARRIVAL_RENAMED, /* Within its folder. */
    ARRIVAL_CREATED,
};

/* Gives `before` the file's old text. */
static enum arrival undo(struct past *past, const struct bundle_file *file,
                         struct buffer *before)
{
    char *path = path_in_diff(past->present, file->path);
    enum arrival arrival = ARRIVAL_NONE;
    bool is_named = false, fits = false;

    for (const struct listed *each =
             listed_under(&past->by_name, path_name(path));
         may_look_at(past, each, path); each = each->next) {
        const struct patch *patch = each->patch;
        bool is_exact = text_equal(patch->path, path);

        if (patch->old_path != NULL) {
            if (is_exact && stays_in_folder(patch))
                arrival = ARRIVAL_RENAMED;
        } else if (!fits && may_name(past, patch, path)) {
            is_named |= is_exact;
            fits = patch_undo(patch, &past->run, file->text, before);
            if (fits && patch->creates)
                arrival = ARRIVAL_CREATED;
        }
    }
    free(path);
    if (!fits) {
        buffer_truncate(before, 0);
        buffer_append(before, file->text, file->len);
        if (is_named && past->present->prefix != NULL &&
            !past->present->prefix_is_guess)
            past->misfit = file->path;
    }
    return arrival;
}

/* The code that a rename has moved out of `folder`, or NULL if we lack it. */
static const struct bundle_file *
find_renamed(struct past *past, const char *folder, const struct patch *rename)
{
    char *old_path = path_join("/", rename->old_path);
    char *new_path = path_join("/", rename->path);
    char *from = path_folder(old_path), *to = path_folder(new_path);
    char *way = path_relative(from, to), *now = path_join(folder, way);
    const struct list *files = &bundle_folder(past->present, now)->files;
    const struct bundle_file *found = NULL;

    for (size_t i = 0; i < files->count && hcl_spend(&past->run, 1); i++) {
        const struct bundle_file *file = files->items[i];

        if (text_equal(file->name, path_name(new_path)))
            found = file;
    }
    free(now);
    free(way);
    free(to);
    free(from);
    free(new_path);
    free(old_path);
    return found;
}

static const char *old_path_of(const struct patch *patch)
{
    return patch->old_path != NULL ? patch->old_path : patch->path;
}

/* Puts back a file that was deleted or renamed. */
static bool restore(struct past *past, const char *folder,
                    const struct patch *patch, struct error *err)
{
    const char *name = path_name(old_path_of(patch));
    struct buffer text = { 0 };
    bool is_found = false;

    if (patch->deletes) {
        is_found = bundle_wants(folder, name) &&
                   patch_undo(patch, &past->run, "", &text);
    } else if (bundle_is_code(name)) {
        const struct bundle_file *file = find_renamed(past, folder, patch);

        is_found = file != NULL;
        if (is_found)
            undo(past, file, &text);
    }

    char *path = path_join(folder, name);
    bool ok = !is_found ||
              bundle_add_file(past->bundle, path, text.bytes, text.len, err);
    free(path);
    buffer_free(&text);
    return ok;
}

/* A file that was renamed comes back by restore(). */
static bool add_old_code(struct past *past, const struct bundle_file *file,
                         struct error *err)
{
    struct buffer text = { 0 };
    bool ok =
        undo(past, file, &text) != ARRIVAL_NONE ||
        bundle_add_file(past->bundle, file->path, text.bytes, text.len, err);

    buffer_free(&text);
    return ok;
}

/* One that needs no flag takes its place among those that are put back. */
static bool add_old_var_file(struct past *past, const struct bundle_file *file,
                             struct error *err)
{
    struct buffer text = { 0 };
    bool ok = true;

    if (undo(past, file, &text) != ARRIVAL_CREATED)
        ok = bundle_always_loads(file)
                 ? bundle_add_file(past->bundle, file->path, text.bytes,
                                   text.len, err)
                 : bundle_add_var_file(past->bundle, file->path, text.bytes,
                                       text.len, err);
    buffer_free(&text);
    return ok;
}

static bool fetch(void *context, const struct bundle *bundle,
                  const char *folder, struct error *err)
{
    struct past *past = context;
    const struct list *files = &bundle_folder(past->present, folder)->files;
    char *path = path_in_diff(past->present, folder);
    bool ok = true;

    (void)bundle;
    for (size_t i = 0; i < files->count && ok; i++)
        ok = add_old_code(past, files->items[i], err);
    for (const struct listed *each = listed_under(&past->by_folder, path);
         ok && may_look_at(past, each, path); each = each->next)
        ok = restore(past, folder, each->patch, err);
    free(path);
    return ok;
}

/* False if it takes away an override that may be ours, and is not found. */
static bool take_patch(struct past *past, const struct patch *patch)
{
    const char *old_name = path_name(old_path_of(patch));
    bool leaves = patch->deletes || patch->old_path != NULL;

    if (!patch->deletes)
        list_under(past, &past->by_name, path_name(patch->path), patch);
    if (leaves) {
        char *folder = path_folder(old_path_of(patch));

        list_under(past, &past->by_folder, folder, patch);
        free(folder);
    }
    if (patch->hunks != NULL && strstr(old_name, ".tfvars") != NULL) {
        bool is_placeable =
            is_placed(past->present) && bundle_wants(".", old_name);

        if (!patch->deletes)
            patch_list_removed(patch, &past->removed_names);
        else if (!is_placeable)
            patch_list_removed(patch, &past->deleted_names);
    }
    return !leaves || is_placed(past->present) || !bundle_is_code(old_name) ||
           strstr(old_name, "override.") == NULL;
}

bool past_open(struct past *past, const struct bundle *present,
               const struct diff *diff)
{
    const struct bundle_file *file;
    struct error unused;
    bool ok = true;

    *past = (struct past){ .bundle = bundle_new(), .present = present };
    for (size_t i = 0; i < diff->patches.count && ok; i++)
        ok = take_patch(past, diff->patches.items[i]);
    for (size_t i = 0; ok && (file = bundle_var_file(present, i)) != NULL; i++)
        ok = add_old_var_file(past, file, &unused);
    return ok && bundle_open(past->bundle, present->form,
                             (struct bundle_origin){ fetch, .context = past },
                             &unused);
}

void past_close(struct past *past)
{
    bundle_free(past->bundle);
    hcl_run_free(&past->run);
    table_free(&past->by_name);
    table_free(&past->by_folder);
    table_free(&past->removed_names);
    table_free(&past->deleted_names);
}

bool past_removes(const struct past *past, const char *variable)
{
    return table_get(&past->removed_names, variable, strlen(variable)) != NULL;
}

bool past_lacks(const struct past *past, const char *variable)
{
    return table_get(&past->deleted_names, variable, strlen(variable)) != NULL;
}
