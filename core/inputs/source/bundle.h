/*
 * The source that came with a plan, as text in memory. Used by one thread at a
 * time. All that a bundle returns lives as long as the bundle.
 *
 * A path is relative to the root module, and is in path_join()'s form: the root
 * is ".", and a module beside it may be "../modules/pool".
 */
#ifndef CORE_INPUTS_SOURCE_BUNDLE_H
#define CORE_INPUTS_SOURCE_BUNDLE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/list.h"

#define BUNDLE_MAX_TEXT_BYTES (16 * MIB)
#define BUNDLE_MAX_FILES ((size_t)20000)

/* Where `terraform init` lists the modules, below the root module. */
#define BUNDLE_MANIFEST_FOLDER ".terraform/modules"
#define BUNDLE_MANIFEST_NAME "modules.json"

enum bundle_form {
    BUNDLE_NO_CODE,    /* Only var files or a diff were given. */
    BUNDLE_SAVED_PLAN, /* Exactly the code that was planned, with no tfvars. */
    BUNDLE_FOLDER,
    BUNDLE_ARCHIVE,
};

struct bundle_file {
    const char *path;
    const char *name; /* The path's last part. */
    const char *text; /* UTF-8 with no byte order mark; a NUL follows it. */
    size_t len;
};

struct bundle_folder {
    const char *path;
    /*
     * Each a `struct bundle_file`, in the order of their names: the .tf, .tofu,
     * .tf.json and .tofu.json files that Terraform would not skip as hidden.
     * None if the source lacks this folder.
     */
    struct list files;
    /* Why it could not be read whole, or NULL. Then it has no files. */
    const char *problem;
};

/* What `terraform init` recorded about one module call. */
struct bundle_module {
    const char *folder;
    const char *source;  /* "" for the root. */
    const char *version; /* "" unless it came from a registry. */
};

/* The repository that the diff is of, where that is on the caller's disk. */
struct bundle_checkout {
    /* The way from the top to what `path` leads to. The caller frees it. */
    char *(*locate)(const struct bundle_checkout *checkout, const char *path);
    char *top, *root; /* Freed with the bundle. */
};

struct bundle {
    enum bundle_form form;
    /* Why a source that nobody named could not be had, or NULL. */
    const char *problem;
    const struct bundle_file *diff; /* NULL if none was given. */
    /* The root module's place in its repository, or NULL. */
    const char *prefix;
    bool prefix_is_guess; /* It may start below the repository's root. */
    struct bundle_checkout checkout; /* All NULL if it is not known. */
    struct bundle_store *store;
};

/* Reading. */

/* Fetches the folder when it is first asked for. `path` may be in any form. */
NEVER_NULL const struct bundle_folder *
bundle_folder(const struct bundle *bundle, const char *path);

/*
 * `key` is the names of the calls joined by dots, without instance keys, as in
 * "eks.node_group". NULL if it is not listed, as before `terraform init`.
 */
const struct bundle_module *bundle_module(const struct bundle *bundle,
                                          const char *key);

/*
 * The var files in the order in which Terraform loads them, so that the last
 * one wins: those of the root module that need no flag, then the named ones.
 * NULL past the last.
 */
const struct bundle_file *bundle_var_file(const struct bundle *bundle,
                                          size_t index);

/* Whether Terraform loads this var file into every plan, without a flag. */
bool bundle_always_loads(const struct bundle_file *file);

/* `path` as a report gives it, which is after the prefix. */
NEVER_NULL const char *bundle_reported_path(const struct bundle *bundle,
                                            const char *path);

/* The memory that it holds now. */
size_t bundle_bytes(const struct bundle *bundle);

/* Filling. All text is copied, and may be UTF-16 or have a byte order mark. */

/* Release with bundle_free(), which accepts NULL. */
NEVER_NULL struct bundle *bundle_new(void);
void bundle_free(struct bundle *bundle);

/* Where folders come from when they are first asked for. */
struct bundle_origin {
    /*
     * Calls bundle_add_file() for each file of the folder that bundle_wants().
     * A folder that does not exist is no failure.
     */
    bool (*fetch)(void *context, const struct bundle *bundle,
                  const char *folder, struct error *err);
    void (*release)(void *context);
    void *context;
    size_t bytes; /* The memory that `context` holds. */
};

/*
 * Takes the origin, and fetches the root module and the manifest. Fails unless
 * the root is read whole and has code.
 */
MUST_USE bool bundle_open(struct bundle *bundle, enum bundle_form form,
                          struct bundle_origin origin, struct error *err);

/* Whether a file of this name in this folder is read at all. */
bool bundle_wants(const char *folder, const char *name);
bool bundle_is_code(const char *name);

/* These let a reader stop before it holds more than a bundle would take. */
MUST_USE bool bundle_check_text_size(size_t len, struct error *err);
MUST_USE bool bundle_check_diff_size(size_t len, struct error *err);

/* Code, a var file that needs no flag, or the manifest, by its path. */
MUST_USE bool bundle_add_file(const struct bundle *bundle, const char *path,
                              const char *bytes, size_t len, struct error *err);

/* A var file that was named, which wins over those added before it. */
MUST_USE bool bundle_add_var_file(struct bundle *bundle, const char *path,
                                  const char *bytes, size_t len,
                                  struct error *err);

MUST_USE bool bundle_set_diff(struct bundle *bundle, const char *bytes,
                              size_t len, struct error *err);
void bundle_set_prefix(struct bundle *bundle, const char *prefix);
void bundle_set_problem(struct bundle *bundle, const char *problem);

#endif
