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

struct target *instances_find(struct instances *instances,
                              const struct block *block,
                              const struct site *from, const char *instance_key)
{
    struct target *found = block != NULL ? block->details->instances : NULL;

    if (found == NULL || is_single(found))
        return found;
    if (!block->details->are_listed)
        list_instances(instances, block->details);
    for (size_t depth = from->depth + 1; depth-- > 0;) {
        const struct buffer *key =
            key_of(instances, block, from, depth, instance_key);

        found = table_get(&instances->by_module, key->bytes, key->len);
        if (found != NULL || from->scopes[depth] == block->scope)
            break;
    }
    return found != &several ? found : NULL;
}
