#include "core/inputs/source/diff.h"

#include "base/path.h"
#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* What the diff does to one file. */
struct patch {
    const char *path;
    const char *hunks; /* At the first @@. */
    bool creates;
    const struct patch *next; /* With the same name. */
};

struct hunk {
    size_t start;                /* Its first line in the new file, from 0. */
    size_t old_lines, new_lines; /* Still to be read. */
};

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');

    return end + (*end != '\0');
}

/* Reads `12,3` or `12`, and returns the count. */
static size_t read_range(const char **text, size_t *start)
{
    char *end;
    size_t count = 1;

    *start = strtoul(*text, &end, 10);
    if (*end == ',')
        count = strtoul(end + 1, &end, 10);
    *text = end;
    return count;
}

static bool read_hunk(const char *line, struct hunk *hunk)
{
    if (!text_starts_with(line, "@@ -"))
        return false;
    line += strlen("@@ -");
    hunk->old_lines = read_range(&line, &hunk->start);
    if (!text_starts_with(line, " +"))
        return false;
    line += strlen(" +");
    hunk->new_lines = read_range(&line, &hunk->start);
    /* An empty range names the line before it. */
    hunk->start -= hunk->new_lines > 0 && hunk->start > 0;
    return true;
}

/* Git quotes a path that is not plain ASCII, and writes its bytes in octal. */
static void add_quoted_path(struct buffer *path, const char *at)
{
    for (at++; strchr("\"\n", *at) == NULL; at++) {
        bool is_escape = *at == '\\' && at[1] != '\0';

        at += is_escape;
        if (is_escape && strspn(at, "01234567") >= 3) {
            buffer_add_char(path, (char)((at[0] - '0') << 6 |
                                         (at[1] - '0') << 3 | (at[2] - '0')));
            at += 2;
        } else {
            buffer_add_char(path, *at);
        }
    }
}

static void add_patch(struct diff *diff, const char *old_header,
                      const char *new_header)
{
    struct patch *patch = arena_alloc(&diff->arena, sizeof *patch);
    const char *at = new_header + strlen("+++ ");
    struct buffer path = { 0 };

    if (*at == '"')
        add_quoted_path(&path, at);
    else
        buffer_append(&path, at, strcspn(at, "\t\r\n"));

    const char *kept = arena_text(&diff->arena, buffer_text(&path), path.len);
    const char *name = path_name(kept);
    struct table_entry *entry = table_put(&diff->by_name, name, strlen(name));
    *patch = (struct patch){
        .path = kept + (text_starts_with(kept, "b/") ? strlen("b/") : 0),
        .hunks = next_line(new_header),
        .creates = text_starts_with(old_header, "--- /dev/null"),
        .next = entry->value,
    };
    entry->value = patch;
    buffer_free(&path);
}

bool diff_read(struct diff *diff, const struct bundle *bundle)
{
    const char *text = bundle->diff != NULL ? bundle->diff->text : "";
    bool is_diff = text[strspn(text, " \r\n")] == '\0';

    diff->prefix = bundle->prefix;
    for (const char *line = text; *line != '\0'; line = next_line(line)) {
        is_diff |= text_starts_with(line, "diff --git ");
        if (!text_starts_with(line, "--- "))
            continue;

        const char *second = next_line(line);
        if (text_starts_with(second, "+++ ") &&
            text_starts_with(next_line(second), "@@ ")) {
            add_patch(diff, line, second);
            is_diff = true;
        }
    }
    return is_diff;
}

void diff_free(struct diff *diff)
{
    table_free(&diff->by_name);
    arena_free(&diff->arena);
}

/* A line without what editors and checkouts add to it. */
static size_t plain_line(const char **line)
{
    *line +=
        text_starts_with(*line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;

    size_t len = strcspn(*line, "\n");
    while (len > 0 && strchr(" \t\r", (*line)[len - 1]) != NULL)
        len--;
    return len;
}

/* Where the undoing has got to, in the file and in the patch. */
struct cursor {
    const char *file, *patch;
    size_t line;
    struct buffer *before;
};

static bool undo_line(struct cursor *cursor, struct hunk *hunk)
{
    char sign = *cursor->patch;
    /* An empty line of context may have lost its space. */
    const char *text = cursor->patch + (strchr("\r\n", sign) == NULL);
    size_t len = plain_line(&text);

    cursor->patch = next_line(cursor->patch);
    if (sign == '\\')
        return true;
    if (sign == '\0' || (sign != '+' && hunk->old_lines-- == 0))
        return false;
    if (sign != '+') {
        buffer_append(cursor->before, text, len);
        buffer_add_char(cursor->before, '\n');
    }
    if (sign == '-')
        return true;

    const char *present = cursor->file;
    if (*present == '\0' || hunk->new_lines-- == 0)
        return false;
    cursor->file = next_line(present);
    cursor->line++;
    return plain_line(&present) == len && memcmp(present, text, len) == 0;
}

static bool undo_patch(const struct patch *patch, const char *text,
                       struct buffer *before)
{
    struct cursor cursor = { text, patch->hunks, 0, before };
    struct hunk hunk;

    buffer_truncate(before, 0);
    while (read_hunk(cursor.patch, &hunk)) {
        const char *unchanged = cursor.file;

        for (; cursor.line < hunk.start && *cursor.file != '\0'; cursor.line++)
            cursor.file = next_line(cursor.file);
        if (cursor.line != hunk.start)
            return false;
        buffer_append(before, unchanged, (size_t)(cursor.file - unchanged));
        cursor.patch = next_line(cursor.patch);
        while (hunk.old_lines > 0 || hunk.new_lines > 0) {
            if (!undo_line(&cursor, &hunk))
                return false;
        }
    }
    buffer_add(before, cursor.file);
    return cursor.patch != patch->hunks;
}

static bool ends_in_parts(const char *path, const char *end)
{
    size_t len = strlen(path), end_len = strlen(end);

    return path_ends_with(path, end) &&
           (len == end_len || path[len - end_len - 1] == '/');
}

/* With a prefix, the root's place is known, and its twins are told from it. */
static bool may_name(const struct diff *diff, const char *patched,
                     const char *path)
{
    char *whole = path_join(diff->prefix != NULL ? diff->prefix : ".", path);
    const char *known = whole;

    while (text_starts_with(known, "../"))
        known += strlen("../");

    bool may = ends_in_parts(patched, known) || ends_in_parts(known, patched);
    free(whole);
    return may;
}

enum diff_effect diff_undo(const struct diff *diff,
                           const struct bundle_file *file,
                           struct buffer *before)
{
    const struct patch *patch =
        table_get(&diff->by_name, file->name, strlen(file->name));

    for (; patch != NULL; patch = patch->next) {
        if (may_name(diff, patch->path, file->path) &&
            undo_patch(patch, file->text, before) &&
            (!patch->creates || before->len == 0))
            return patch->creates ? DIFF_CREATES : DIFF_EDITS;
    }
    return DIFF_LEAVES;
}
