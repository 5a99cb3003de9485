#include "base/table.h"

#include <stdlib.h>
#include <string.h>

#define EMPTY 0U

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

static uint32_t hash_key(const char *key, size_t len)
{
    /* An address differs from run to run, so a sender cannot aim at it. */
    static const char seed;
    uint64_t hash = mix((uintptr_t)&seed, len);
    uint64_t word = 0;

    if (len < sizeof word) {
        for (size_t i = 0; i < len; i++)
            word = word << 8 | (unsigned char)key[i];
    } else {
        const char *last = key + len - sizeof word;

        for (; key < last; key += sizeof word) {
            memcpy(&word, key, sizeof word);
            hash = mix(hash, word);
        }
        memcpy(&word, last, sizeof word);
    }
    return (uint32_t)mix(mix(hash, word), 0) | 1U << 31;
}

static size_t find_slot(const struct table *table, const void *key, size_t len,
                        uint32_t hash)
{
    size_t mask = table->capacity - 1;
    size_t i = hash & mask;

    while (table->hashes[i] != EMPTY &&
           (table->hashes[i] != hash || table->slots[i]->len != len ||
            memcmp(table->slots[i]->key, key, len) != 0))
        i = (i + 1) & mask;
    return i;
}

static void grow(struct table *table)
{
    size_t capacity = table->capacity > 0 ? table->capacity * 2 : 64;
    struct table_entry **slots = xcalloc(capacity, sizeof *slots);
    uint32_t *hashes = xcalloc(capacity, sizeof *hashes);

    for (size_t old = 0; old < table->capacity; old++) {
        size_t i = table->hashes[old] & (capacity - 1);

        if (table->hashes[old] == EMPTY)
            continue;
        while (hashes[i] != EMPTY)
            i = (i + 1) & (capacity - 1);
        hashes[i] = table->hashes[old];
        slots[i] = table->slots[old];
    }
    free(table->slots);
    free(table->hashes);
    table->slots = slots;
    table->hashes = hashes;
    table->capacity = capacity;
}

struct table_entry *table_put(struct table *table, const void *key, size_t len)
{
    if (table->count >= table->capacity / 4 * 3)
        grow(table);

    uint32_t hash = hash_key(key, len);
    size_t i = find_slot(table, key, len, hash);
    if (table->hashes[i] != EMPTY)
        return table->slots[i];

    struct table_entry *entry = arena_alloc(
        &table->entries, offsetof(struct table_entry, key) + len + 1);
    entry->value = NULL;
    entry->len = (uint32_t)len;
    memcpy(entry->key, key, len);
    entry->key[len] = '\0';
    table->hashes[i] = hash;
    table->slots[i] = entry;
    table->count++;
    return entry;
}

void *table_get(const struct table *table, const void *key, size_t len)
{
    if (table->count == 0)
        return NULL;

    size_t i = find_slot(table, key, len, hash_key(key, len));
    return table->hashes[i] != EMPTY ? table->slots[i]->value : NULL;
}

size_t table_bytes(const struct table *table)
{
    return table->entries.used +
           table->capacity * (sizeof *table->slots + sizeof *table->hashes);
}

void table_free(struct table *table)
{
    arena_free(&table->entries);
    free(table->slots);
    free(table->hashes);
    *table = (struct table){ 0 };
}
