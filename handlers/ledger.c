#include "handlers/ledger.h"

#include <openssl/sha.h>
#include <pthread.h>

#include "base/buffer.h"

struct ledger_entry {
    enum {
        ENTRY_FREE,
        ENTRY_OPEN,
        ENTRY_SETTLED
    } state;
    unsigned char digest[SHA256_DIGEST_LENGTH];
};

struct ledger {
    pthread_mutex_t lock;
    size_t capacity, oldest;
    struct ledger_entry entries[];
};

struct ledger *ledger_new(size_t capacity)
{
    struct ledger *ledger =
        xcalloc(1, sizeof *ledger + capacity * sizeof *ledger->entries);

    pthread_mutex_init(&ledger->lock, NULL);
    ledger->capacity = capacity;
    return ledger;
}

void ledger_free(struct ledger *ledger)
{
    pthread_mutex_destroy(&ledger->lock);
    free(ledger);
}

/* A digest, since the callback URL may hold a secret. */
static void identify(const struct tfc_notice *notice, unsigned char *digest)
{
    struct buffer identity = { 0 };

    buffer_printf(&identity, "%s %s", notice->callback_url,
                  notice->result_id != NULL ? notice->result_id : "");
    allocated(SHA256((unsigned char *)identity.bytes, identity.len, digest));
    buffer_free(&identity);
}

static bool holds(const struct ledger *ledger, const unsigned char *digest)
{
    for (size_t i = 0; i < ledger->capacity; i++) {
        const struct ledger_entry *entry = &ledger->entries[i];

        if (entry->state != ENTRY_FREE &&
            memcmp(entry->digest, digest, sizeof entry->digest) == 0)
            return true;
    }
    return false;
}

static struct ledger_entry *take_oldest(struct ledger *ledger)
{
    struct ledger_entry *entry;

    do {
        entry = &ledger->entries[ledger->oldest];
        ledger->oldest = (ledger->oldest + 1) % ledger->capacity;
    } while (entry->state == ENTRY_OPEN);
    return entry;
}

bool ledger_admit(struct ledger *ledger, const struct tfc_notice *notice,
                  bool (*start)(struct ledger_entry *entry, void *context),
                  void *context, bool *repeated)
{
    struct ledger_entry opened = { .state = ENTRY_OPEN };
    bool ok = true;

    identify(notice, opened.digest);
    /* Held over `start`: no repeat is told 200 for a task that is refused. */
    pthread_mutex_lock(&ledger->lock);
    *repeated = holds(ledger, opened.digest);
    if (!*repeated) {
        struct ledger_entry *entry = take_oldest(ledger);

        ok = start(entry, context);
        if (ok)
            *entry = opened;
    }
    pthread_mutex_unlock(&ledger->lock);
    return ok;
}

void ledger_close(struct ledger *ledger, struct ledger_entry *entry,
                  bool settled)
{
    pthread_mutex_lock(&ledger->lock);
    entry->state = settled ? ENTRY_SETTLED : ENTRY_FREE;
    pthread_mutex_unlock(&ledger->lock);
}
