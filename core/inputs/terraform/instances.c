#include "core/inputs/terraform/instances.h"

#include "base/text.h"

static struct target several;

void instances_free(struct instances *instances)
{
    arena_free(&instances->arena);
    table_free(&instances->by_module);
    buffer_free(&instances->key);
}

bool instances_locate(struct wiring *wiring, const char *address,
                      struct site *site)
{
    struct wired_module *scope = wiring->root;
    const char *at = address;

    site->address = address;
    for (site->depth = 0; site->depth <= MAX_MODULE_DEPTH; site->depth++) {
        const char *dot = address_skip_name(at);

        if (*dot != '.')
            return false;
        site->scopes[site->depth] = scope;
        site->prefix_lens[site->depth] = (size_t)(at - address);
        site->key = address_skip_name(dot + 1);
        site->block = wiring_find(
            scope,
            wiring_intern(wiring, "", at, (size_t)(site->key - at))->key);
        if (site->block == NULL || !site->block->is_call)
            return site->block != NULL && site->block->details != NULL;
        scope = site->block->module;
        at = address_skip_key(site->key);
        at += *at == '.';
    }
    return false;
}

static const struct buffer *key_of(struct instances *instances,
                                   const struct block *block,
                                   const struct site *site, size_t depth,
                                   const char *instance_key)
{
    buffer_truncate(&instances->key, 0);
    buffer_append(&instances->key, &block, sizeof(void *));
    buffer_append(&instances->key, site->address, site->prefix_lens[depth]);
    buffer_add(&instances->key, instance_key);
    return &instances->key;
}

static void list_under(struct instances *instances, const struct buffer *key,
                       struct target *target)
{
    struct table_entry *entry =
        table_put(&instances->by_module, key->bytes, key->len);

    entry->value = entry->value == NULL ? target : &several;
}

struct target *instances_add(struct instances *instances, const char *address,
                             struct change *change, void *resource)
{
    struct site site;

    if (!instances_locate(instances->wiring, address, &site))
        return NULL;

    struct known_block *details = site.block->details;
    struct target *target = arena_alloc(&instances->arena, sizeof *target);
    *target = (struct target){ resource, address, site.block,
                               details->instances, NULL };
    details->instances = target;
    change->provider = details->provider;
    return target;
}

static void list_instances(struct instances *instances,
                           struct known_block *details)
{
    const struct buffer *key;
    struct site site;

    for (struct target *each = details->instances;
         each != NULL &&
         instances_locate(instances->wiring, each->address, &site);
         each = each->next) {
        for (size_t depth = 0; depth <= site.depth; depth++) {
            key = key_of(instances, site.block, &site, depth, "");
            list_under(instances, key, each);
        }
        if (*site.key != '\0') {
            key = key_of(instances, site.block, &site, site.depth, site.key);
            list_under(instances, key, each);
        }
    }
    details->are_listed = true;
}

/* Most blocks are in no repeated module, and are not repeated themselves. */
static bool is_single(const struct target *target)
{
    return strchr(target->address, '[') == NULL;
}

static struct target *listed_under(struct instances *instances,
                                   const struct block *block,
                                   const struct site *site, size_t depth,
                                   const char *instance_key)
{
    const struct buffer *key =
        key_of(instances, block, site, depth, instance_key);

    return table_get(&instances->by_module, key->bytes, key->len);
}

/*
 * A plan shows x[count.index] just like x[1 - count.index]. So the key counts
 * only if it pairs off all instances of both blocks, and no swap would matter.
 */
static bool pairs_off(struct instances *instances, const struct block *from,
                      const struct block *block, likeness *are_alike)
{
    const struct target *first = block->details->instances;
    const struct target *left = first;
    struct site site;

    for (const struct target *each = from->details->instances; each != NULL;
         each = each->next, left = left->next) {
        if (left == NULL || !are_alike(first->resource, left->resource) ||
            !instances_locate(instances->wiring, each->address, &site) ||
            listed_under(instances, block, &site, site.depth, site.key) == NULL)
            return false;
    }
    return left == NULL;
}

static bool refers_directly(const struct block *expression,
                            const struct block *block)
{
    for (size_t i = 0; i < expression->value_count; i++) {
        if (expression->references[i] == block->name)
            return expression->scope == block->scope;
    }
    return false;
}

/* Empty if there is none. A key counts only beside the block's own name. */
static const char *instance_key_of(struct instances *instances,
                                   const struct block *block,
                                   const struct site *from, struct tie *tie,
                                   likeness *are_alike)
{
    if (tie->key == NULL || !refers_directly(tie->expression, block))
        return "";
    if (tie->key != own_key)
        return tie->key;
    if (tie->pairing == PAIRING_UNTRIED)
        tie->pairing = pairs_off(instances, from->block, block, are_alike)
                           ? PAIRING_HOLDS
                           : PAIRING_FAILS;
    return tie->pairing == PAIRING_HOLDS ? from->key : "";
}

struct target *instances_find(struct instances *instances,
                              const struct block *block,
                              const struct site *from, struct tie *tie,
                              likeness *are_alike)
{
    struct target *found = block != NULL ? block->details->instances : NULL;

    if (found == NULL || is_single(found))
        return found;
    if (!block->details->are_listed)
        list_instances(instances, block->details);

    const char *instance_key =
        instance_key_of(instances, block, from, tie, are_alike);
    for (size_t depth = from->depth + 1; depth-- > 0;) {
        found = listed_under(instances, block, from, depth, instance_key);
        if (found != NULL || from->scopes[depth] == block->scope)
            break;
    }
    return found != &several ? found : NULL;
}
