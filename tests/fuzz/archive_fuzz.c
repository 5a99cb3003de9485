/* An archive is refused with a message, or gives only what a bundle promises.
 */
#include <assert.h>

#include "base/path.h"
#include "base/text.h"
#include "core/inputs/source/archive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);

static void check_folder(const struct bundle_folder *folder)
{
    assert(folder->problem == NULL || folder->files.count == 0);
    for (size_t i = 0; i < folder->files.count; i++) {
        const struct bundle_file *file = folder->files.items[i];
        char *place = path_folder(file->path);

        assert(text_equal(place, folder->path) && bundle_is_code(file->name));
        assert(file->text[file->len] == '\0');
        free(place);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
    static const char *const folders[] = { ".", "pool", "../pool", "link" };
    struct bundle *bundle = bundle_new();
    struct error err = { 0 };

    if (archive_open(bundle, (const char *)data, len, NULL, &err)) {
        assert(bundle_folder(bundle, ".")->files.count > 0);
        for (size_t i = 0; i < ARRAY_LEN(folders); i++)
            check_folder(bundle_folder(bundle, folders[i]));
    } else {
        assert(err.message[0] != '\0' &&
               strpbrk(err.message, "\n\r\033") == NULL);
    }
    bundle_free(bundle);
    return 0;
}
