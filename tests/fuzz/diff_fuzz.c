/* Any text can be undone as a diff, and searched as a script. */
#include <assert.h>

#include "core/inputs/source/diff.h"
#include "core/inputs/source/resize_command.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);

static void check_command(void *context, const struct resize_command *command)
{
    (void)context;
    assert(command->nodes >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
    static const struct bundle_file file = { "a.tf", "a.tf", "a\r\nb\n\nc", 7 };
    char *text = xstrndup((const char *)data, len);
    struct diff diff = { 0 };
    struct buffer before = { 0 };

    if (diff_read(&diff,
                  &(struct bundle){
                      .diff = &(struct bundle_file){ .text = text } }) &&
        diff_undo(&diff, &(struct hcl_run){ 0 }, &file, &before) != DIFF_LEAVES)
        assert(before.len <= len + file.len + 1);
    resize_commands_in(text, check_command, NULL);
    buffer_free(&before);
    diff_free(&diff);
    free(text);
    return 0;
}
