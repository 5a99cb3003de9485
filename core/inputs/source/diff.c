#include "core/inputs/source/diff.h"

#include <ctype.h>

#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define BYTES_PER_STEP 16
#define LINK_MODE " 120000"

/* a/ and b/, and those of diff.mnemonicPrefix. */
#define GIT_PREFIX_LETTERS "abciow"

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

/* The path that follows `label` at the start of the line. */
static const char *read_path(struct diff *diff, const char *line,
                             const char *label)
{
    const char *at = line + strlen(label);
    struct buffer path = { 0 };
    size_t len = strcspn(at, "\t\r\n");

    while (len > 0 && at[len - 1] == ' ')
        len--;
    if (*at == '"')
        add_quoted_path(&path, at);
    else
        buffer_append(&path, at, len);

    const char *kept = arena_text(&diff->arena, buffer_text(&path), path.len);
    buffer_free(&path);
    return kept;
}

static bool starts_patch(const char *line)
{
    return text_starts_with(line, "--- ") &&
           text_starts_with(next_line(line), "+++ ") &&
           text_starts_with(next_line(next_line(line)), "@@ ");
}

static void add_patch(struct diff *diff, struct patch patch)
{
    list_add(&diff->patches, arena_copy(&diff->arena, &patch, sizeof patch));
}

static void read_patch(struct diff *diff, const char *old_header)
{
    const char *new_header = next_line(old_header);
    const char *old_path = read_path(diff, old_header, "--- ");
    const char *new_path = read_path(diff, new_header, "+++ ");
    struct patch patch = {
        .hunks = next_line(new_header),
        .creates = text_equal(old_path, "/dev/null"),
        .deletes = text_equal(new_path, "/dev/null"),
    };
    const char *path = patch.deletes ? old_path : new_path;

    patch.has_top = strspn(path, GIT_PREFIX_LETTERS) != 1 || path[1] != '/';
    patch.path = patch.has_top ? path : path + strlen("b/");
    add_patch(diff, patch);
}

static bool starts_rename(const char *line)
{
    return text_starts_with(line, "rename from ") &&
           text_starts_with(next_line(line), "rename to ");
}

static void read_rename(struct diff *diff, const char *line)
{
    add_patch(diff, (struct patch){
                        .path = read_path(diff, next_line(line), "rename to "),
                        .old_path = read_path(diff, line, "rename from "),
                    });
}

/* The hunk of a link holds the path of its target, and no code. */
static bool gives_mode_of_link(const char *line)
{
    size_t len = strcspn(line, "\r\n"), mode_len = strlen(LINK_MODE);

    return islower((unsigned char)*line) && len > mode_len &&
           memcmp(line + len - mode_len, LINK_MODE, mode_len) == 0;
}

bool diff_read(struct diff *diff, const char *text)
{
    bool is_diff = text[strspn(text, " \r\n")] == '\0', is_link = false;

    for (const char *line = text; *line != '\0'; line = next_line(line)) {
        if (text_starts_with(line, "diff --git ")) {
            is_diff = true;
            is_link = false;
        } else if (gives_mode_of_link(line)) {
            is_link = true;
        } else if (starts_patch(line) && !is_link) {
            read_patch(diff, line);
        } else if (starts_rename(line)) {
            read_rename(diff, line);
        }
    }
    return is_diff || diff->patches.count > 0;
}

void diff_free(struct diff *diff)
{
    list_free(&diff->patches);
    arena_free(&diff->arena);
}

void patch_list_removed(const struct patch *patch, struct table *names)
{
    for (const char *line = patch->hunks; *line != '\0' && !starts_patch(line);
         line = next_line(line)) {
        if (*line != '-')
            continue;

        const char *name = line + strspn(line, "- \t{\"" BYTE_ORDER_MARK);
        table_put(names, name, strcspn(name, " \t\"=\r\n"))->value = names;
    }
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

static bool undo_hunks(struct cursor *cursor)
{
    const char *first = cursor->patch;
    struct hunk hunk;

    while (read_hunk(cursor->patch, &hunk)) {
        const char *unchanged = cursor->file;

        for (; cursor->line < hunk.start && *cursor->file != '\0';
             cursor->line++)
            cursor->file = next_line(cursor->file);
        if (cursor->line != hunk.start)
            return false;
        buffer_append(cursor->before, unchanged,
                      (size_t)(cursor->file - unchanged));
        cursor->patch = next_line(cursor->patch);
        while (hunk.old_lines > 0 || hunk.new_lines > 0) {
            if (!undo_line(cursor, &hunk))
                return false;
        }
    }
    return cursor->patch != first;
}

bool patch_undo(const struct patch *patch, struct hcl_run *run,
                const char *text, struct buffer *before)
{
    struct cursor cursor = { text, patch->hunks, 0, before };

    buffer_truncate(before, 0);

    bool fits = undo_hunks(&cursor) &&
                (!patch->creates || (before->len == 0 && *cursor.file == '\0'));
    size_t passed =
        (size_t)(cursor.file - text) + (size_t)(cursor.patch - patch->hunks);
    if (!hcl_spend(run, passed / BYTES_PER_STEP) || !fits)
        return false;
    buffer_add(before, cursor.file);
    return true;
}
