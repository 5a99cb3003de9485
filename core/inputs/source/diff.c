#include "core/inputs/source/diff.h"

#include "base/path.h"
#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define BYTES_PER_STEP 16

/* What the diff does to one file. */
struct patch {
    const char *path;
    const char *hunks; /* At the first @@. */
    bool creates;
    bool has_top; /* Its path may start with a folder such as `new/`. */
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

/* The path in a line that starts with `---` or `+++`. */
static const char *read_path(struct diff *diff, const char *header)
{
    const char *at = header + strlen("+++ ");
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

static void note_unset_names(struct diff *diff, const char *line)
{
    for (; *line != '\0' && !starts_patch(line); line = next_line(line)) {
        if (*line != '-')
            continue;

        const char *name = line + strspn(line, "- \t{\"" BYTE_ORDER_MARK);
        table_put(&diff->unset, name, strcspn(name, " \t\"=\r\n"))->value =
            diff;
    }
}

static void add_patch(struct diff *diff, const char *old_header)
{
    struct patch *patch = arena_alloc(&diff->arena, sizeof *patch);
    const char *new_header = next_line(old_header);
    const char *old_path = read_path(diff, old_header);
    const char *path = read_path(diff, new_header);
    const char *name = path_name(path), *old_name = path_name(old_path);
    struct table_entry *entry = table_put(&diff->by_name, name, strlen(name));
    bool is_by_git = text_starts_with(path, "b/");

    *patch = (struct patch){
        .path = path + (is_by_git ? strlen("b/") : 0),
        .hunks = next_line(new_header),
        .creates = text_equal(old_path, "/dev/null"),
        .has_top = !is_by_git,
        .next = entry->value,
    };
    entry->value = patch;
    if (strstr(old_name, ".tfvars") != NULL)
        note_unset_names(diff, patch->hunks);
    diff->deletes_override |= text_equal(path, "/dev/null") &&
                              bundle_is_code(old_name) &&
                              strstr(old_name, "override.") != NULL;
}

bool diff_read(struct diff *diff, const struct bundle *bundle)
{
    const char *text = bundle->diff != NULL ? bundle->diff->text : "";
    bool is_diff = text[strspn(text, " \r\n")] == '\0';

    diff->prefix = bundle->prefix;
    diff->prefix_is_exact = bundle->prefix != NULL && !bundle->prefix_is_guess;
    for (const char *line = text; *line != '\0'; line = next_line(line)) {
        is_diff |= text_starts_with(line, "diff --git ");
        if (starts_patch(line)) {
            add_patch(diff, line);
            is_diff = true;
        }
    }
    return is_diff;
}

void diff_free(struct diff *diff)
{
    table_free(&diff->by_name);
    table_free(&diff->unset);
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

static bool undo_patch(struct hcl_run *run, const struct patch *patch,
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

static bool ends_in_parts(const char *path, const char *end)
{
    size_t len = strlen(path), end_len = strlen(end);

    return path_ends_with(path, end) &&
           (len == end_len || path[len - end_len - 1] == '/');
}

/* `whole` is the file's path after the prefix, which tells it from its twins.
 */
static bool may_name(const struct diff *diff, const struct patch *patch,
                     const char *whole)
{
    const char *top_end = patch->has_top ? strchr(patch->path, '/') : NULL;

    if (diff->prefix_is_exact && !path_leaves(whole))
        return text_equal(patch->path, whole) ||
               (top_end != NULL && text_equal(top_end + 1, whole));
    while (text_starts_with(whole, "../"))
        whole += strlen("../");
    return ends_in_parts(patch->path, whole) ||
           ends_in_parts(whole, patch->path);
}

enum diff_effect diff_undo(const struct diff *diff, struct hcl_run *run,
                           const struct bundle_file *file,
                           struct buffer *before)
{
    const struct patch *patch =
        table_get(&diff->by_name, file->name, strlen(file->name));
    enum diff_effect effect = DIFF_LEAVES;

    if (patch == NULL)
        return effect;

    char *whole =
        path_join(diff->prefix != NULL ? diff->prefix : ".", file->path);
    for (; patch != NULL && effect == DIFF_LEAVES; patch = patch->next) {
        size_t compared = strlen(patch->path) + strlen(whole);

        if (!hcl_spend(run, 1 + compared / 4 / BYTES_PER_STEP))
            break;
        if (may_name(diff, patch, whole) &&
            undo_patch(run, patch, file->text, before))
            effect = patch->creates ? DIFF_CREATES : DIFF_EDITS;
    }
    free(whole);
    return effect;
}

bool diff_unsets(const struct diff *diff, const char *variable)
{
    return table_get(&diff->unset, variable, strlen(variable)) != NULL;
}
