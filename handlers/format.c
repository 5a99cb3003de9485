#include "handlers/format.h"

#include <stdlib.h>
#include <strings.h>

#define BLANKS " \t"

/* `range` is one element of an Accept header, and what follows it. */
static bool names_type(const char *range, const char *content_type)
{
    size_t len = strcspn(range, ",;" BLANKS);

    return len == strcspn(content_type, ";") &&
           strncasecmp(range, content_type, len) == 0;
}

static double quality(const char *range)
{
    for (range += strcspn(range, ",;"); *range == ';';
         range += strcspn(range, ",;")) {
        range += 1 + strspn(range + 1, BLANKS);
        if (strncasecmp(range, "q=", 2) == 0)
            return strtod(range + 2, NULL);
    }
    return 1;
}

enum report_format format_from_accept(const char *accept)
{
    enum report_format best = REPORT_JSON;
    double best_quality = 0;

    for (const char *range = accept; range != NULL;
         range = strchr(range, ',')) {
        range += strspn(range, "," BLANKS);
        for (enum report_format each = 0; each < REPORT_FORMAT_COUNT; each++) {
            if (names_type(range, report_content_type(each)) &&
                quality(range) > best_quality) {
                best = each;
                best_quality = quality(range);
            }
        }
    }
    return best;
}

bool format_choose(const struct request *request, enum report_format *format,
                   struct error *err)
{
    const char *name = request_parameter(request, "format");
    bool named = name != NULL && *name != '\0';

    if (named && report_format_parse(name, format, err))
        return true;
    *format = format_from_accept(request_header(request, "Accept"));
    return !named;
}

const char *format_write_error(const struct request *request,
                               const struct error *err, struct buffer *out)
{
    struct report_style style = { 0 };
    struct error ignored;

    format_choose(request, &style.format, &ignored);
    report_write_error(err, &style, out);
    return report_content_type(style.format);
}
