/*
 * Ties resources to each other through the wiring, where their ids are not
 * known yet, and tells a setting that is left out from one that comes later.
 */
#include "base/text.h"
#include "core/inputs/terraform/wiring.h"

#define MAX_DEPTH 32

/* A resource instance's place in the wiring. */
struct site {
    const char *address;
    struct block *block;
    /* From the root inwards: each module, and its instance's address. */
    const struct wired_module *scopes[MAX_DEPTH + 1];
    size_t prefix_lens[MAX_DEPTH + 1];
    size_t depth;
    const char *key;
};

/* A resource that another may be tied to. */
struct target {
    void *resource;
    const char *address;
    struct block *block;
    struct target *next;   /* Of the same block. */
    struct target *plugin; /* Of a cluster. */
};

struct joining {
    struct wiring *wiring;
    struct arena arena;
    /* To a target, or to `several`. */
    struct table by_module; /* From a block and a module instance around it. */
    struct table clusters;  /* From a name. */
    struct buffer key;
};

static struct target several;

static bool lacks_template(const struct node_group *group)
{
    const struct template_link *link = group->after.link;

    return link != NULL && link->id == NULL && link->name == NULL;
}

/* What in a plan makes it worth knowing which resource refers to which. */
struct stakes {
    bool odd_template; /* One has an image, a machine type or bare user data. */
    bool template_is_judged, template_is_weighed, destroys;
};

static bool note_attachment(const struct attachment *each,
                            struct stakes *stakes)
{
    const struct launch_template *template = &each->after.template;

    if (each->type == ATTACHMENT_LAUNCH_TEMPLATE && each->after.exists)
        stakes->odd_template |= template->image == SENT ||
                                template->machine_type != NULL ||
                                template->lacks_mime;
    return change_creates(&each->change) &&
           (each->type == ATTACHMENT_SCHEDULE ||
            each->type == ATTACHMENT_NETWORK_PLUGIN);
}

static bool note_group(const struct node_group *group, struct stakes *stakes)
{
    const struct template_link *link = group->after.link;

    stakes->destroys |= change_deletes(&group->change);
    if (link != NULL && (group->setup != NULL || lacks_template(group))) {
        /* No objection rests on a new template that is named by its number. */
        stakes->template_is_judged |=
            !(lacks_template(group) && text_equal(link->version, "1") &&
              group->change.action == ACTION_CREATE);
        stakes->template_is_weighed = true;
    }
    return group->setup != NULL && !group->setup->is_routine;
}

bool ties_are_needed(const struct plan *plan)
{
    struct stakes stakes = { 0 };

    for (size_t i = 0; i < plan->groups.count; i++) {
        if (note_group(plan_group(plan, i), &stakes))
            return true;
    }
    for (size_t i = 0; i < plan->attachments.count; i++) {
        if (note_attachment(plan->attachments.items[i], &stakes))
            return true;
    }
    return stakes.odd_template &&
           (stakes.template_is_judged ||
            (stakes.template_is_weighed && stakes.destroys));
}

/* Walks module.a["x"].module.b.TYPE.NAME[0]. False if a kind reads none there.
 */
static bool locate(struct wiring *wiring, const char *address,
                   struct site *site)
{
    struct wired_module *scope = wiring->root;
    const char *at = address;

    site->address = address;
    for (site->depth = 0; site->depth <= MAX_DEPTH; site->depth++) {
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

static const struct buffer *key_of(struct joining *joining,
                                   const struct block *block,
                                   const struct site *site, size_t depth,
                                   const char *instance_key)
{
    buffer_truncate(&joining->key, 0);
    buffer_append(&joining->key, &block, sizeof(void *));
    buffer_append(&joining->key, site->address, site->prefix_lens[depth]);
    buffer_add(&joining->key, instance_key);
    return &joining->key;
}

static void list_under(struct table *table, const void *key, size_t len,
                       struct target *target)
{
    struct table_entry *entry = table_put(table, key, len);

    entry->value = entry->value == NULL ? target : &several;
}

static struct target *enlist(struct joining *joining, const char *address,
                             struct change *change, void *resource)
{
    struct site site;

    if (!locate(joining->wiring, address, &site))
        return NULL;

    struct known_block *details = site.block->details;
    struct target *target = arena_alloc(&joining->arena, sizeof *target);
    *target = (struct target){ resource, address, site.block,
                               details->instances, NULL };
    details->instances = target;
    change->provider = details->provider;
    return target;
}

static void list_instances(struct joining *joining, struct known_block *details)
{
    const struct buffer *key;
    struct site site;

    for (struct target *each = details->instances;
         each != NULL && locate(joining->wiring, each->address, &site);
         each = each->next) {
        for (size_t depth = 0; depth <= site.depth; depth++) {
            key = key_of(joining, site.block, &site, depth, "");
            list_under(&joining->by_module, key->bytes, key->len, each);
        }
        if (*site.key != '\0') {
            key = key_of(joining, site.block, &site, site.depth, site.key);
            list_under(&joining->by_module, key->bytes, key->len, each);
        }
    }
    details->are_listed = true;
}

/* Most blocks are in no repeated module, and are not repeated themselves. */
static bool is_single(const struct target *target)
{
    return strchr(target->address, '[') == NULL;
}

/* The block's one instance in the innermost module instance that has both. */
static struct target *instance_of(struct joining *joining,
                                  const struct block *block,
                                  const struct site *from,
                                  const char *instance_key)
{
    struct target *found = block != NULL ? block->details->instances : NULL;

    if (found == NULL || is_single(found))
        return found;
    if (!block->details->are_listed)
        list_instances(joining, block->details);
    for (size_t depth = from->depth + 1; depth-- > 0;) {
        const struct buffer *key =
            key_of(joining, block, from, depth, instance_key);

        found = table_get(&joining->by_module, key->bytes, key->len);
        if (found != NULL || from->scopes[depth] == block->scope)
            break;
    }
    return found != &several ? found : NULL;
}

static struct target *source_of(struct joining *joining,
                                const struct site *site,
                                struct block *expression, enum role role)
{
    return instance_of(
        joining, wiring_source(joining->wiring, expression, role), site, "");
}

static struct target *cluster_of(struct joining *joining,
                                 const struct site *site, const char *name)
{
    struct target *named = table_get(&joining->clusters, &name, sizeof name);

    return named != NULL && named != &several &&
                   !providers_differ(named->block->details->provider,
                                     site->block->details->provider)
               ? named
               : source_of(joining, site, site->block->details->cluster,
                           ROLE_CLUSTER);
}

/*
 * Only a direct reference counts, and none beside another source of templates.
 * A local may be one, and says nothing.
 */
static void tie_template(struct joining *joining, const struct site *site,
                         struct template_link *link)
{
    const struct known_block *details = site->block->details;
    const struct block *expression = details->template;
    const struct block *template = NULL;
    size_t candidates = 0;
    bool has_local = false;
    bool has_rival = false;

    if (expression == NULL)
        return;
    for (size_t i = 0; i < expression->value_count; i++) {
        const char *name = expression->references[i];
        const struct block *block = wiring_find(expression->scope, name);

        if (block != NULL && !block->is_call && block->details != NULL &&
            block->details->type->attachment == ATTACHMENT_LAUNCH_TEMPLATE) {
            template = block;
            candidates++;
        }
        has_local |= text_starts_with(name, "local.");
        has_rival |= text_starts_with(name, "module.") ||
                     text_starts_with(name, "data.aws_launch_template.");
    }
    link->leaves_module = has_rival || (candidates == 0 && !has_local);
    if (link->leaves_module)
        return;

    const struct target *target =
        instance_of(joining, candidates == 1 ? template : NULL, site,
                    details->template_key != NULL ? details->template_key : "");
    const struct attachment *found = target != NULL ? target->resource : NULL;
    if (found != NULL &&
        (link->name != NULL ? link->name == found->after.template.name
                            : change_creates(&found->change)))
        link->template = found;
}

static void tie_setup(struct joining *joining, const struct site *site,
                      const struct node_group *group)
{
    struct wiring *wiring = joining->wiring;
    struct setup *setup = group->setup;
    const struct target *cluster =
        cluster_of(joining, site, group->after.place.cluster);

    for (size_t i = 0; group_is_created(group) && i < OPTIONAL_COUNT; i++) {
        struct block *expression = site->block->details->optional[i];

        if (setup->presence[i] == MAYBE_SENT &&
            (expression == NULL || wiring_is_settled(wiring, expression)))
            setup->presence[i] = LEFT_OUT;
    }
    if (cluster == NULL)
        return;
    setup->cluster = cluster->resource;
    /* Most clusters do not change, and then nothing turns on a wait. */
    if (!change_sends(&setup->cluster->change))
        return;
    setup->follows_cluster =
        wiring_waits_for(wiring, site->block, cluster->block);
    if (cluster->plugin != NULL && setup->cluster->after.lacks_plugin &&
        wiring_waits_for(wiring, cluster->plugin->block, site->block))
        setup->awaited_by = cluster->plugin->resource;
}

static void tie_plugin(struct joining *joining, const struct site *site,
                       struct attachment *plugin)
{
    struct target *cluster =
        cluster_of(joining, site, plugin->after.place.cluster);

    if (cluster != NULL)
        cluster->plugin =
            enlist(joining, plugin->address, &plugin->change, plugin);
}

_Static_assert((int)SLOT_COUNT <= (int)OPTIONAL_COUNT,
               "a schedule's optional settings are its sizes");

static void tie_schedule(struct joining *joining, const struct site *site,
                         struct attachment *attachment)
{
    const struct known_block *details = site->block->details;
    struct schedule *schedule = &attachment->after.schedule;
    const struct target *group =
        schedule->scaling_group == NULL
            ? source_of(joining, site, details->group, ROLE_GROUP)
            : NULL;

    if (group != NULL)
        attachment->group = group->resource;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (schedule->sizes.of[slot].state == SIZE_UNKNOWN &&
            details->optional[slot] == NULL)
            schedule_leave_out(schedule, (enum slot)slot);
    }
}

static void enlist_all(struct joining *joining, const struct plan *plan)
{
    bool has_schedules = false;

    for (size_t i = 0; i < plan->cluster_resources.count; i++) {
        struct cluster_resource *each = plan->cluster_resources.items[i];
        const char *name = each->after.place.cluster;
        struct target *target =
            each->after.exists
                ? enlist(joining, each->address, &each->change, each)
                : NULL;

        if (target != NULL && name != NULL)
            list_under(&joining->clusters, &name, sizeof name, target);
    }
    for (size_t i = 0; i < plan->attachments.count; i++) {
        struct attachment *each = plan->attachments.items[i];

        has_schedules |= each->type == ATTACHMENT_SCHEDULE;
        if (each->type == ATTACHMENT_LAUNCH_TEMPLATE && each->after.exists)
            enlist(joining, each->address, &each->change, each);
    }
    for (size_t i = 0; i < plan->groups.count; i++) {
        struct node_group *each = plan_group(plan, i);

        if (has_schedules && each->type->role == ROLE_GROUP &&
            each->after.exists)
            enlist(joining, each->address, &each->change, each);
    }
}

void ties_join(struct wiring *wiring, struct plan *plan)
{
    struct joining joining = { .wiring = wiring };
    struct site site;

    if (wiring->root == NULL || !ties_are_needed(plan))
        return;
    enlist_all(&joining, plan);
    for (size_t i = 0; i < plan->attachments.count; i++) {
        struct attachment *each = plan->attachments.items[i];

        if (!change_creates(&each->change) ||
            !locate(wiring, each->address, &site))
            continue;
        if (each->type == ATTACHMENT_NETWORK_PLUGIN)
            tie_plugin(&joining, &site, each);
        else if (each->type == ATTACHMENT_SCHEDULE)
            tie_schedule(&joining, &site, each);
    }
    for (size_t i = 0; i < plan->groups.count; i++) {
        const struct node_group *each = plan_group(plan, i);

        if (each->type->role != ROLE_GROUP || !change_sends(&each->change) ||
            !locate(wiring, each->address, &site))
            continue;
        /* Templates in several regions may share a name. */
        if (each->after.link != NULL && each->after.link->id == NULL)
            tie_template(&joining, &site, each->after.link);
        if (each->setup != NULL)
            tie_setup(&joining, &site, each);
    }
    arena_free(&joining.arena);
    table_free(&joining.by_module);
    table_free(&joining.clusters);
    buffer_free(&joining.key);
}
