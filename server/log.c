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

void log_end(struct log_line *line, enum log_level level)
{
    static const char *const names[] = { "info", "warning", "error" };
    struct buffer text = { 0 };

    add_time(line);
    log_text(line, "level", names[level]);
    json_dump_callback(line->fields, buffer_sink, &text, JSON_COMPACT);
    buffer_add_char(&text, '\n');
    spool_add(spool, text.bytes, text.len);

    buffer_free(&text);
    json_decref(line->fields);
    free(line);
}

void log_message(enum log_level level, const char *event, const char *message)
{
    struct log_line *line = log_begin(event);

    log_text(line, "message", message);
    log_end(line, level);
}
