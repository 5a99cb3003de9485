#include "base/timestamp.h"

#include <string.h>

/* In `layout`, 0 stands for any digit. */
static bool has_layout(const char *text, const char *layout)
{
    for (; *layout != '\0'; text++, layout++) {
        if (*layout == '0' ? *text < '0' || *text > '9' : *text != *layout)
            return false;
    }
    return true;
}

static int64_t two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

static bool read_date(const char *text, int64_t *seconds)
{
    static const int days_before[] = { 0,   31,  59,  90,  120, 151, 181,
                                       212, 243, 273, 304, 334, 365 };

    if (!has_layout(text, "0000-00-00"))
        return false;

    int64_t year = two_digits(text) * 100 + two_digits(text + 2);
    int64_t month = two_digits(text + 5);
    int64_t day = two_digits(text + 8);
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 1970 || month < 1 || month > 12 || day < 1 ||
        day >
            days_before[month] - days_before[month - 1] + (leap && month == 2))
        return false;

    int64_t past = year - 1;
    int64_t leap_days_since_1970 = past / 4 - past / 100 + past / 400 - 477;
    *seconds = ((year - 1970) * 365 + leap_days_since_1970 +
                days_before[month - 1] + (leap && month > 2) + day - 1) *
               SECONDS_PER_DAY;
    return true;
}

static int64_t hours_and_minutes(const char *text)
{
    return two_digits(text) * 3600 + two_digits(text + 3) * 60;
}

bool timestamp_parse_date(const char *text, int64_t *seconds)
{
    return read_date(text, seconds) && text[10] == '\0';
}

bool timestamp_parse(const char *text, int64_t *seconds)
{
    if (!read_date(text, seconds) || (text[10] != 'T' && text[10] != ' ') ||
        !has_layout(text + 11, "00:00:00"))
        return false;
    *seconds += hours_and_minutes(text + 11) + two_digits(text + 17);

    const char *zone = text + 19;
    if (*zone == '.')
        zone += 1 + strspn(zone + 1, "0123456789");
    if (has_layout(zone, "+00:00") || has_layout(zone, "-00:00")) {
        *seconds += (*zone == '+' ? -1 : 1) * hours_and_minutes(zone + 1);
        return zone[6] == '\0';
    }
    return strcmp(zone, "Z") == 0;
}
