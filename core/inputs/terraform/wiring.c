#include "core/inputs/terraform/wiring.h"

#include "base/text.h"
#include "core/model/limits.h"

/* The EKS module's for_each also asks this, and takes no value from it. */
#define EKS_MODULE_SWITCH "local.create_outposts_local_cluster"

enum search {
    FOR_VALUES,
    FOR_WAITS,
};

size_t wiring_bytes(const struct wiring *wiring)
{
    return wiring->arena.used + table_bytes(&wiring->names);
}

void wiring_free(struct wiring *wiring)
{
    arena_free(&wiring->arena);
    table_free(&wiring->names);
    buffer_free(&wiring->text);
    list_free(&wiring->open_scopes);
    list_free(&wiring->open_blocks);
    list_free(&wiring->pending);
    *wiring = (struct wiring){ 0 };
}

const char *address_skip_name(const char *text)
{
    return text + strcspn(text, ".[");
}

const char *address_skip_key(const char *text)
{
    bool is_quoted = false;

    if (*text != '[')
        return text;
    for (; *text != '\0' && (is_quoted || *text != ']'); text++) {
        is_quoted ^= *text == '"';
        text += text[0] == '\\' && text[1] != '\0';
    }
    return text + (*text == ']');
}

const char *address_skip_step(const char *text)
{
    return *text == '.' ? address_skip_name(text + 1) : text;
}

bool reference_repeats(const char *text, const char *previous)
{
    size_t len = strlen(text);

    return previous != NULL && strncmp(previous, text, len) == 0 &&
           (previous[len] == '.' || previous[len] == '[');
}

struct table_entry *wiring_intern(struct wiring *wiring, const char *prefix,
                                  const char *text, size_t len)
{
    buffer_truncate(&wiring->text, 0);
    buffer_add(&wiring->text, prefix);
    buffer_append(&wiring->text, text, len);
    return table_put(&wiring->names, wiring->text.bytes, wiring->text.len);
}

/* Names are interned, so any order of their pointers will do. */
static int compare_blocks(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)(*(struct block *const *)a)->name;
    uintptr_t second = (uintptr_t)(*(struct block *const *)b)->name;

    return (first > second) - (first < second);
}

void wiring_end_module(struct wiring *wiring, struct wired_module *module)
{
    struct list *open = &wiring->open_blocks;
    size_t bytes = module->count * sizeof(void *);

    if (bytes == 0)
        return;
    open->count -= module->count;
    module->blocks =
        arena_copy(&wiring->arena, &open->items[open->count], bytes);
    qsort(module->blocks, module->count, sizeof(void *), compare_blocks);
}

struct block *wiring_find(const struct wired_module *module, const char *name)
{
    const struct block *wanted = &(struct block){ .name = name };
    struct block **found = module->count == 0
                               ? NULL
                               : bsearch(&wanted, module->blocks, module->count,
                                         sizeof(void *), compare_blocks);

    return found != NULL ? *found : NULL;
}

static struct block *resolve(struct wiring *wiring,
                             const struct wired_module *scope,
                             const char *reference)
{
    if (!text_starts_with(reference, "module."))
        return wiring_find(scope, reference);

    const char *end = address_skip_name(reference + strlen("module."));
    struct block *call = wiring_find(
        scope,
        wiring_intern(wiring, "", reference, (size_t)(end - reference))->key);
    return call == NULL || !call->is_call || *end == '\0'
               ? call
               : wiring_find(
                     call->module,
                     wiring_intern(wiring, "output", end, strlen(end))->key);
}

static void visit(struct wiring *wiring, enum search search,
                  struct block *block)
{
    wiring->steps++;
    if (block == NULL || block->searched[search] == wiring->searches[search])
        return;
    block->searched[search] = wiring->searches[search];
    list_add(&wiring->pending, block);
}

static void start(struct wiring *wiring, enum search search,
                  struct block *block)
{
    wiring->searches[search]++;
    wiring->pending.count = 0;
    visit(wiring, search, block);
}

/* NULL at the end, and once all searches together have taken too long. */
static struct block *next_block(struct wiring *wiring)
{
    wiring->has_gaps |= wiring->steps > PLAN_MAX_WIRING_STEPS;
    return wiring->pending.count > 0 && wiring->steps <= PLAN_MAX_WIRING_STEPS
               ? wiring->pending.items[--wiring->pending.count]
               : NULL;
}

/* A module's value is its outputs, and a wait for it is one for all in it. */
static void go_on(struct wiring *wiring, enum search search,
                  const struct block *block)
{
    size_t count = search == FOR_WAITS ? block->count : block->value_count;

    for (size_t i = 0; i < count; i++)
        visit(wiring, search,
              resolve(wiring, block->scope, block->references[i]));
    for (size_t i = 0; block->is_call && i < block->module->count; i++) {
        struct block *each = block->module->blocks[i];

        visit(wiring, search,
              search == FOR_WAITS || text_starts_with(each->name, "output.")
                  ? each
                  : NULL);
    }
    if (search == FOR_WAITS)
        visit(wiring, search, block->scope->gate);
}

struct block *wiring_source(struct wiring *wiring, struct block *expression,
                            enum role role)
{
    struct block *found = NULL;
    struct block *block;

    start(wiring, FOR_VALUES, expression);
    while ((block = next_block(wiring)) != NULL) {
        if (block->is_call || block->details == NULL ||
            block->details->type->role != role)
            go_on(wiring, FOR_VALUES, block);
        else if (found == NULL)
            found = block;
        else
            return NULL;
    }
    return wiring->pending.count == 0 ? found : NULL;
}

bool wiring_waits_for(struct wiring *wiring, struct block *waiter,
                      const struct block *awaited)
{
    if (wiring->waiter != waiter) {
        wiring->waiter = waiter;
        start(wiring, FOR_WAITS, waiter);
        for (const struct block *block; (block = next_block(wiring)) != NULL;)
            go_on(wiring, FOR_WAITS, block);
    }
    return awaited->searched[FOR_WAITS] == wiring->searches[FOR_WAITS];
}

bool wiring_is_settled(struct wiring *wiring, struct block *expression)
{
    if (expression->scope == wiring->root || expression->value_count == 0)
        return false;
    start(wiring, FOR_VALUES, expression);
    for (const struct block *block; (block = next_block(wiring)) != NULL;) {
        /* A call that shows no arguments may have had them cut out. */
        if (block->scope != wiring->root && !block->scope->has_arguments)
            return false;
        for (size_t i = 0; i < block->value_count; i++) {
            if (!text_starts_with(block->references[i], "var.") &&
                !text_equal(block->references[i], EKS_MODULE_SWITCH))
                return false;
        }
        go_on(wiring, FOR_VALUES, block);
    }
    return !wiring->has_gaps;
}
