#include "core/json/stops.h"

#include "core/json/bytes.h"

static void map_vector(struct stops *stops, size_t at, const char *bytes)
{
    uint16_t bits = htole16((uint16_t)find_stops(bytes));

    memcpy(stops->bits + at / 8, &bits, sizeof bits);
}

void stops_map(struct stops *stops, const char *bytes, size_t len)
{
    /* A NUL is not plain, so the padding stops every search at the end. */
    char last[VECTOR_BYTES] = { 0 };
    size_t whole = len - len % VECTOR_BYTES;

    stops->start = bytes;
#pragma GCC unroll 4
    for (size_t at = 0; at < whole; at += VECTOR_BYTES)
        map_vector(stops, at, bytes + at);
    memcpy(last, bytes + whole, len - whole);
    map_vector(stops, whole, last);
}
