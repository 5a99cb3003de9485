#include "server/log.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/text.h"
#include "server/spool.h"

#define MAX_FIELD_BYTES 768

struct log_line {
    json_t *fields;
};

static struct spool *spool;

bool log_open(struct error *err)
{
    spool = spool_new(STDERR_FILENO, err);
    return spool != NULL;
}

void log_close(void)
{
    spool_close(spool);
    spool = NULL;
}

int64_t log_dropped_lines(void)
{
    return spool_dropped(spool);
}

struct log_line *log_begin(const char *event)
{
    struct log_line *line = xmalloc(sizeof *line);

    /* The nulls hold the first places for what log_end() fills in. */
    line->fields = allocated(
        json_pack("{s:n, s:n, s:s}", "time", "level", "event", event));
    return line;
}

void log_text(struct log_line *line, const char *key, const char *text)
{
    struct buffer visible = { 0 };

    if (text == NULL)
        return;
    text_add_visible(&visible, text);
    text = buffer_text(&visible);
    json_object_set_new(line->fields, key,
                        json_stringn(text, utf8_cut(text, MAX_FIELD_BYTES)));
    buffer_free(&visible);
}

void log_number(struct log_line *line, const char *key, int64_t number)
{
    json_object_set_new(line->fields, key, json_integer(number));
}

void log_flag(struct log_line *line, const char *key, bool flag)
{
    json_object_set_new(line->fields, key, json_boolean(flag));
}

void log_copy(struct log_line *line, const char *key,
              const struct log_line *from)
{
    json_t *value = json_object_get(from->fields, key);

    if (value != NULL)
        json_object_set(line->fields, key, value);
}

static void add_time(struct log_line *line)
{
    struct timespec now;
    struct tm utc;
    char text[48];

    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &utc);
    size_t len = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &utc);
    snprintf(text + len, sizeof text - len, ".%03ldZ", now.tv_nsec / 1000000);
    log_text(line, "time", text);
}

static bool end(struct log_line *line, enum log_level level, size_t room_bytes)
{
    static const char *const names[] = { "info", "warning", "error" };
    struct buffer text = { 0 };

    add_time(line);
    log_text(line, "level", names[level]);
    json_dump_callback(line->fields, buffer_sink, &text, JSON_COMPACT);
    buffer_add_char(&text, '\n');

    bool fits = spool_add(spool, text.bytes, text.len, room_bytes);
    buffer_free(&text);
    json_decref(line->fields);
    free(line);
    return fits;
}

void log_end(struct log_line *line, enum log_level level)
{
    end(line, level, SPOOL_MAX_BYTES);
}

bool log_end_detail(struct log_line *line)
{
    return end(line, LOG_LEVEL_INFO, SPOOL_MAX_BYTES / 2);
}

void log_message(enum log_level level, const char *event, const char *message)
{
    struct log_line *line = log_begin(event);

    log_text(line, "message", message);
    log_end(line, level);
}
