#include "core/inputs/source/bundle.h"

#include <jansson.h>

#include "base/arena.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "base/utf16.h"

/* jansson takes many times a text's size. A real manifest is far smaller. */
#define MAX_MANIFEST_BYTES (2 * MIB)

struct bundle_store {
    struct arena arena;
    struct bundle_origin origin;
    size_t text_bytes;
    size_t file_count;

    struct table folders_by_path;
    struct list folders;
    struct table modules_by_key;
    struct list automatic_var_files;
    struct list named_var_files;
};

struct stored_folder {
    struct bundle_folder folder;
    bool fetched;
};

struct bundle *bundle_new(void)
{
    struct bundle *bundle = xcalloc(1, sizeof *bundle);

    bundle->store = xcalloc(1, sizeof *bundle->store);
    return bundle;
}

void bundle_free(struct bundle *bundle)
{
    if (bundle == NULL)
        return;

    struct bundle_store *store = bundle->store;
    if (store->origin.release != NULL)
        store->origin.release(store->origin.context);
    for (size_t i = 0; i < store->folders.count; i++) {
        struct stored_folder *stored = store->folders.items[i];

        list_free(&stored->folder.files);
    }
    list_free(&store->folders);
    list_free(&store->automatic_var_files);
    list_free(&store->named_var_files);
    table_free(&store->folders_by_path);
    table_free(&store->modules_by_key);
    arena_free(&store->arena);
    free(store);
    free(bundle->checkout.top);
    free(bundle->checkout.root);
    free(bundle);
}

size_t bundle_bytes(const struct bundle *bundle)
{
    const struct bundle_store *store = bundle->store;

    return store->arena.used + store->origin.bytes +
           table_bytes(&store->folders_by_path) +
           table_bytes(&store->modules_by_key);
}

static const char *keep(struct bundle_store *store, const char *text)
{
    return arena_text(&store->arena, text, strlen(text));
}

static const char *keep_path(struct bundle_store *store, const char *folder,
                             const char *path)
{
    char *joined = path_join(folder, path);
    const char *kept = keep(store, joined);

    free(joined);
    return kept;
}

/* Whether `name` ends so, or so and then in ".json". */
static bool has_extension(const char *name, const char *extension)
{
    size_t len = strlen(name) - (text_ends_with(name, ".json") ? 5 : 0);
    size_t extension_len = strlen(extension);

    return len >= extension_len &&
           memcmp(name + len - extension_len, extension, extension_len) == 0;
}

bool bundle_is_code(const char *name)
{
    return *name != '.' &&
           (has_extension(name, ".tf") || has_extension(name, ".tofu"));
}

static bool is_default_var_file(const char *name)
{
    return text_equal(name, "terraform.tfvars") ||
           text_equal(name, "terraform.tfvars.json");
}

static bool is_automatic_var_file(const char *folder, const char *name)
{
    return text_equal(folder, ".") &&
           (is_default_var_file(name) || has_extension(name, ".auto.tfvars"));
}

bool bundle_always_loads(const struct bundle_file *file)
{
    return file->name == file->path && is_automatic_var_file(".", file->name);
}

static bool is_manifest(const char *folder, const char *name)
{
    return text_equal(folder, BUNDLE_MANIFEST_FOLDER) &&
           text_equal(name, BUNDLE_MANIFEST_NAME);
}

bool bundle_wants(const char *folder, const char *name)
{
    return bundle_is_code(name) || is_automatic_var_file(folder, name) ||
           is_manifest(folder, name);
}

static struct stored_folder *find_folder(struct bundle_store *store,
                                         const char *path)
{
    char *clean = path_join(".", path);
    struct table_entry *entry =
        table_put(&store->folders_by_path, clean, strlen(clean));

    free(clean);
    if (entry->value == NULL) {
        struct stored_folder *stored =
            arena_zeroed(&store->arena, sizeof *stored);

        stored->folder.path = entry->key;
        list_add(&store->folders, stored);
        entry->value = stored;
    }
    return entry->value;
}

static struct bundle_file *keep_file(struct bundle_store *store,
                                     const char *path, const char *bytes,
                                     size_t len)
{
    struct bundle_file *file = arena_alloc(&store->arena, sizeof *file);
    struct buffer text = { 0 };

    buffer_append(&text, len > 0 ? bytes : "", len);
    text_make_plain_utf8(&text);
    file->path = keep_path(store, ".", path);
    file->name = path_name(file->path);
    file->text = arena_text(&store->arena, buffer_text(&text), text.len);
    file->len = text.len;
    buffer_free(&text);
    return file;
}

bool bundle_check_text_size(size_t len, struct error *err)
{
    return len <= BUNDLE_MAX_TEXT_BYTES ||
           error_set(err, ERROR_TOO_LARGE,
                     "the source has more than the limit of %zu MiB of HCL",
                     BUNDLE_MAX_TEXT_BYTES / MIB);
}

static bool count_file(struct bundle_store *store, size_t len,
                       struct error *err)
{
    if (store->file_count == BUNDLE_MAX_FILES)
        return error_set(err, ERROR_TOO_LARGE,
                         "the source has more than the limit of %zu files",
                         BUNDLE_MAX_FILES);
    if (!bundle_check_text_size(store->text_bytes + len, err))
        return false;
    store->file_count++;
    store->text_bytes += len;
    return true;
}

static bool add_module(struct bundle_store *store, json_t *record)
{
    const char *key, *folder, *source = "";

    if (json_unpack(record, "{s:s, s:s, s?s}", "Key", &key, "Dir", &folder,
                    "Source", &source) != 0)
        return false;

    const char *version = json_string_value(json_object_get(record, "Version"));
    struct bundle_module *module = arena_alloc(&store->arena, sizeof *module);
    module->folder = keep_path(store, ".", folder);
    module->source = keep(store, source);
    module->version = keep(store, version != NULL ? version : "");
    table_put(&store->modules_by_key, key, strlen(key))->value = module;
    return true;
}

/* A saved plan has the bare list; a folder has it under "Modules". */
static bool read_manifest(struct bundle_store *store,
                          const struct bundle_file *file, struct error *err)
{
    if (file->len > MAX_MANIFEST_BYTES)
        return error_set(err, ERROR_TOO_LARGE,
                         "%s is larger than the limit of %zu MiB", file->name,
                         MAX_MANIFEST_BYTES / MIB);

    json_t *root = json_loadb(file->text, file->len, 0, NULL);
    json_t *records =
        json_is_object(root) ? json_object_get(root, "Modules") : root;
    bool ok = json_is_array(records) || json_is_null(records);

    for (size_t i = 0; ok && i < json_array_size(records); i++)
        ok = add_module(store, json_array_get(records, i));
    json_decref(root);
    return ok || error_set(err, ERROR_MALFORMED,
                           "%s is not Terraform's list of modules; run "
                           "`terraform init` again",
                           file->name);
}

bool bundle_add_file(const struct bundle *bundle, const char *path,
                     const char *bytes, size_t len, struct error *err)
{
    struct bundle_store *store = bundle->store;

    if (!count_file(store, len, err))
        return false;

    struct bundle_file *file = keep_file(store, path, bytes, len);
    char *folder_path = path_folder(file->path);
    struct bundle_folder *folder = &find_folder(store, folder_path)->folder;

    free(folder_path);
    if (is_manifest(folder->path, file->name))
        return read_manifest(store, file, err);
    if (is_automatic_var_file(folder->path, file->name))
        list_add(&store->automatic_var_files, file);
    else if (bundle_is_code(file->name))
        list_add(&folder->files, file);
    return true;
}

bool bundle_add_var_file(struct bundle *bundle, const char *path,
                         const char *bytes, size_t len, struct error *err)
{
    struct bundle_store *store = bundle->store;

    if (!count_file(store, len, err))
        return false;
    list_add(&store->named_var_files, keep_file(store, path, bytes, len));
    return true;
}

bool bundle_check_diff_size(size_t len, struct error *err)
{
    return len <= BUNDLE_MAX_TEXT_BYTES ||
           error_set(err, ERROR_TOO_LARGE,
                     "the diff is larger than the limit of %zu MiB",
                     BUNDLE_MAX_TEXT_BYTES / MIB);
}

bool bundle_set_diff(struct bundle *bundle, const char *bytes, size_t len,
                     struct error *err)
{
    if (!bundle_check_diff_size(len, err))
        return false;
    bundle->diff = keep_file(bundle->store, "diff", bytes, len);
    return true;
}

void bundle_set_prefix(struct bundle *bundle, const char *prefix)
{
    bundle->prefix = prefix != NULL ? keep(bundle->store, prefix) : NULL;
}

void bundle_set_problem(struct bundle *bundle, const char *problem)
{
    bundle->problem = keep(bundle->store, problem);
}

/* terraform.tfvars loads before the other var files, whatever their names. */
static int compare_files(const void *left, const void *right)
{
    const struct bundle_file *a = *(void *const *)left;
    const struct bundle_file *b = *(void *const *)right;
    int by_default =
        is_default_var_file(b->name) - is_default_var_file(a->name);

    return by_default != 0 ? by_default : strcmp(a->name, b->name);
}

static void sort_files(struct list *files)
{
    if (files->count > 1)
        qsort(files->items, files->count, sizeof *files->items, compare_files);
}

static bool fetch(const struct bundle *bundle, struct stored_folder *stored,
                  struct error *err)
{
    struct bundle_store *store = bundle->store;
    const struct bundle_origin *origin = &store->origin;
    struct bundle_folder *folder = &stored->folder;

    if (stored->fetched)
        return true;
    stored->fetched = true;

    bool ok = origin->fetch == NULL ||
              origin->fetch(origin->context, bundle, folder->path, err);
    if (!ok) {
        folder->problem = keep(store, err->message);
        list_free(&folder->files);
    }
    sort_files(&folder->files);
    if (text_equal(folder->path, "."))
        sort_files(&store->automatic_var_files);
    return ok;
}

bool bundle_open(struct bundle *bundle, enum bundle_form form,
                 struct bundle_origin origin, struct error *err)
{
    struct bundle_store *store = bundle->store;
    struct stored_folder *root = find_folder(store, ".");

    bundle->form = form;
    store->origin = origin;
    if (!fetch(bundle, root, err))
        return false;
    if (root->folder.files.count == 0)
        return error_set(err, ERROR_MALFORMED,
                         "the source is not a root module: it has no .tf or "
                         ".tofu file at its top");
    return fetch(bundle, find_folder(store, BUNDLE_MANIFEST_FOLDER), err);
}

const struct bundle_folder *bundle_folder(const struct bundle *bundle,
                                          const char *path)
{
    struct stored_folder *stored = find_folder(bundle->store, path);
    struct error kept_as_problem;

    fetch(bundle, stored, &kept_as_problem);
    return &stored->folder;
}

const struct bundle_module *bundle_module(const struct bundle *bundle,
                                          const char *key)
{
    return table_get(&bundle->store->modules_by_key, key, strlen(key));
}

const struct bundle_file *bundle_var_file(const struct bundle *bundle,
                                          size_t index)
{
    const struct list *automatic = &bundle->store->automatic_var_files;
    const struct list *named = &bundle->store->named_var_files;

    if (index < automatic->count)
        return automatic->items[index];
    index -= automatic->count;
    return index < named->count ? named->items[index] : NULL;
}

const char *bundle_reported_path(const struct bundle *bundle, const char *path)
{
    return keep_path(bundle->store,
                     bundle->prefix != NULL ? bundle->prefix : ".", path);
}
