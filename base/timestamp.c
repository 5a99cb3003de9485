#include "base/timestamp.h"

#include <string.h>
#include <time.h>

/*
 * Reads exactly `width` bytes into `fields`, and returns what follows them.
 * strptime() alone also takes 2027-1-1 and 30 February, which timegm() moves.
 */
static const char *read_fields(const char *text, const char *format,
                               size_t width, struct tm *fields)
{
    const char *rest = strptime(text, format, fields);
    int day = fields->tm_mday;

    if (rest == NULL || (size_t)(rest - text) != width ||
        strcspn(text, " \t") < width)
        return NULL;
    return timegm(fields) >= 0 && fields->tm_mday == day ? rest : NULL;
}

/* Not strptime()'s %z, which musl lacks. */
static bool read_offset(const char *zone, int64_t *seconds)
{
    struct tm fields = { .tm_year = 70, .tm_mday = 1 };

    *seconds = 0;
    if (*zone != '+' && *zone != '-')
        return strcmp(zone, "Z") == 0;

    const char *rest = strchr(zone, ':') != NULL
                           ? read_fields(zone + 1, "%H:%M", 5, &fields)
                           : read_fields(zone + 1, "%H%M", 4, &fields);
    *seconds = *zone == '+' ? timegm(&fields) : -timegm(&fields);
    return rest != NULL && *rest == '\0';
}

bool timestamp_parse_date(const char *text, int64_t *seconds)
{
    struct tm fields = { 0 };
    const char *rest = read_fields(text, "%Y-%m-%d", 10, &fields);

    *seconds = timegm(&fields);
    return rest != NULL && *rest == '\0';
}

bool timestamp_parse(const char *text, int64_t *seconds)
{
    struct tm fields = { 0 };
    const char *rest = read_fields(text, "%Y-%m-%d", 10, &fields);
    int64_t offset;

    if (rest == NULL || (*rest != 'T' && *rest != ' '))
        return false;
    rest = read_fields(rest + 1, "%H:%M:%S", 8, &fields);
    if (rest != NULL && *rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    if (rest == NULL || !read_offset(rest, &offset))
        return false;
    *seconds = timegm(&fields) - offset;
    return true;
}
