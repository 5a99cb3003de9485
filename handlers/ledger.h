/*
 * The run tasks in hand and the last ones finished, so that a notice that is
 * sent again starts nothing. Safe to use from any thread.
 */
#ifndef HANDLERS_LEDGER_H
#define HANDLERS_LEDGER_H

#include <stdbool.h>
#include <stddef.h>

#include "clients/tfc/notice.h"

struct ledger;
struct ledger_entry;

/* `capacity` must be above the number of entries that are ever open at once. */
struct ledger *ledger_new(size_t capacity);
void ledger_free(struct ledger *ledger);

/*
 * Calls `start` for a notice that is new, and returns false if that does. Once
 * started, its entry stays open until ledger_close(). A repeat sets *repeated.
 */
MUST_USE bool
ledger_admit(struct ledger *ledger, const struct tfc_notice *notice,
             bool (*start)(struct ledger_entry *entry, void *context),
             void *context, bool *repeated);

/* Unless `settled`, the task is forgotten, and a repeat will be worked on. */
void ledger_close(struct ledger *ledger, struct ledger_entry *entry,
                  bool settled);

#endif
