#include "base/nearest.h"

#include <string.h>
#include <strings.h>

#define MAX_COMPARED 64

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_len = strnlen(a, MAX_COMPARED);
    size_t b_len = strnlen(b, MAX_COMPARED);
    size_t row[MAX_COMPARED + 1];

    for (size_t j = 0; j <= b_len; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_len; i++) {
        size_t diagonal = row[0];

        row[0] = i;
        for (size_t j = 1; j <= b_len; j++) {
            size_t replaced =
                diagonal + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);

            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_len];
}

void nearest_offer(struct nearest *nearest, const char *valid)
{
    /* A word that was only cut short beats one with letters in common. */
    size_t distance = strstr(valid, nearest->typed) == valid
                          ? 1
                          : edit_distance(nearest->typed, valid);

    if (nearest->word == NULL || distance < nearest->distance) {
        nearest->word = valid;
        nearest->distance = distance;
    }
}
