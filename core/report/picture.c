/* Draws a group's sizes: its bounds as [--], and its desired size as o. */
#include "core/report/writer.h"

#define MOST_COLUMNS 32
#define MOST_ROWS 4

struct row {
    const char *label;
    const struct sizes *sizes;
};

static size_t list_rows(const struct node_group *group, struct row *rows)
{
    const struct sizes *now = group_current_sizes(group);
    const struct sizes *result = group_result(group);
    size_t count = 0;

    if (sizes_change(&group->before.sizes, now) && group_live(group) != NULL)
        rows[count++] = (struct row){ "read", &group->before.sizes };
    if (group->before.exists)
        rows[count++] = (struct row){ "now", now };
    if (group->after.exists)
        rows[count++] = (struct row){ "planned", &group->after.sizes };
    if (result != NULL && sizes_change(&group->after.sizes, result))
        rows[count++] = (struct row){ "result", result };
    return count;
}

static void add_cell(struct size size, size_t width, struct buffer *out)
{
    struct phrase number = size_phrase(size);
    const char *text = size_is_known(size)          ? number.text
                       : size.state == SIZE_UNKNOWN ? "?"
                                                    : "-";
    size_t len = strlen(text);

    buffer_repeat(out, ' ', len < width ? width - len : 1);
    buffer_add(out, text);
}

static void add_bar(const struct sizes *sizes, int64_t highest,
                    struct buffer *out)
{
    int64_t last = highest < MOST_COLUMNS ? highest : MOST_COLUMNS;
    char bar[MOST_COLUMNS + 1];
    int64_t at[SLOT_COUNT];

    for (int slot = 0; slot < SLOT_COUNT; slot++)
        at[slot] = (sizes->of[slot].nodes * last + highest / 2) / highest;
    memset(bar, '.', sizeof bar);
    if (size_is_known(sizes->min) && size_is_known(sizes->max)) {
        for (int64_t column = at[SLOT_MIN]; column < at[SLOT_MAX]; column++)
            bar[column] = '-';
        bar[at[SLOT_MIN]] = '[';
        bar[at[SLOT_MAX]] = at[SLOT_MIN] == at[SLOT_MAX] ? '|' : ']';
    }
    if (size_is_known(sizes->desired))
        bar[at[SLOT_DESIRED]] = 'o';
    buffer_add(out, "   ");
    buffer_append(out, bar, (size_t)last + 1);
}

void add_picture(const struct node_group *group, const char *indent,
                 struct buffer *out)
{
    struct row rows[MOST_ROWS];
    size_t count = list_rows(group, rows);
    int64_t highest = 1;

    for (size_t i = 0; i < count; i++) {
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            if (rows[i].sizes->of[slot].nodes > highest)
                highest = rows[i].sizes->of[slot].nodes;
        }
    }
    buffer_add(out, indent);
    buffer_add(out, "         min  desired  max\n");
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, indent);
        buffer_add(out, rows[i].label);
        add_cell(rows[i].sizes->min, 12 - strlen(rows[i].label), out);
        add_cell(rows[i].sizes->desired, 9, out);
        add_cell(rows[i].sizes->max, 5, out);
        add_bar(rows[i].sizes, highest, out);
        buffer_add_char(out, '\n');
    }
}
