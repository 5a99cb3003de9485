#include "clients/backoff.h"

#include <sys/random.h>

int64_t backoff_ms(unsigned failures)
{
    int64_t ms = BACKOFF_FIRST_MS;
    uint16_t noise;

    for (unsigned i = 1; i < failures && ms < BACKOFF_LONGEST_MS; i++)
        ms *= 2;
    if (ms > BACKOFF_LONGEST_MS)
        ms = BACKOFF_LONGEST_MS;
    if (getrandom(&noise, sizeof noise, GRND_NONBLOCK) != sizeof noise)
        return ms;
    return ms / 2 + ms / 2 * noise / UINT16_MAX;
}
