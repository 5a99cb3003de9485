/*
 * One JSON object a line, on standard error. Safe to use from any thread, and
 * never waits for the reader.
 */
#ifndef SERVER_LOG_H
#define SERVER_LOG_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR,
};

/* Call them before and after all other threads that log. */
MUST_USE bool log_open(struct error *err);
void log_close(void);

/* Those that found no room while the reader stalled, or whose write failed. */
int64_t log_dropped_lines(void);

struct log_line;

struct log_line *log_begin(const char *event);

/* Any text is safe: it is cut and escaped. NULL leaves the field out. */
void log_text(struct log_line *line, const char *key, const char *text);
void log_number(struct log_line *line, const char *key, int64_t number);
void log_flag(struct log_line *line, const char *key, bool flag);

/* Repeats a field of another line, if that has it. */
void log_copy(struct log_line *line, const char *key,
              const struct log_line *from);

/* Writes the line and frees it. */
void log_end(struct log_line *line, enum log_level level);

/*
 * The same for one of many lines, which leave room for the others when the
 * reader is slow. False if it was dropped.
 */
bool log_end_detail(struct log_line *line);

/* A whole line whose only field is `message`. */
void log_message(enum log_level level, const char *event, const char *message);

#endif
