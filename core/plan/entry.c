/* Turns one resource's entry into node groups, for either tool. */
#include "base/text.h"
#include "core/plan/intake.h"

bool intake_read_side(struct reading *reading, const struct entry *entry,
                      struct field side, struct error *err)
{
    reading->count = 0;
    if (side.value == NULL || entry->known->type->read == NULL)
        return true;
    entry->known->type->read(reading, side);
    return reading->bad_size == NULL ||
           error_set(err, ERROR_MALFORMED,
                     "%s of %.400s is not a whole number from 0 to %d",
                     reading->bad_size, entry->pattern.address, INT32_MAX);
}

bool update_rolls_nodes(const struct resource_type *type, struct field before,
                        struct field after)
{
    for (const char *const *path = type->roll_paths; path && *path; path++) {
        struct field planned = field_get(after, *path);
        const char *text = value_text(planned.value);

        if (field_is_unknown(planned) ||
            (text != NULL && !text_equal(text, field_text(before, *path))))
            return true;
    }
    return false;
}

/* A group that is listed inside its cluster is addressed by its name there. */
static struct table_entry *address_of(struct intake *intake,
                                      const struct entry *entry,
                                      const char *address,
                                      const struct group_state *state)
{
    const char *block = entry->known->type->inline_block;
    struct buffer *text = &intake->text;

    if (block == NULL)
        return table_put(&intake->plan->addresses, address, strlen(address));
    buffer_truncate(text, 0);
    buffer_printf(text, "%s.%s", address, block);
    if (state->name != NULL && !state->secret_names)
        buffer_printf(text, "[\"%s\"]", state->name);
    return table_put(&intake->plan->addresses, text->bytes, text->len);
}

static struct node_group *new_group(struct intake *intake,
                                    const struct entry *entry,
                                    const struct table_entry *address)
{
    struct node_group *group = arena_alloc(&intake->plan->arena, sizeof *group);

    *group = entry->pattern;
    group->kind = entry->known->kind;
    group->type = entry->known->type;
    group->address = group->previous_address = address->key;
    group->provider = plan_intern(intake->plan, entry->pattern.provider);
    return group;
}

static bool is_same_pool(const struct group_state *a,
                         const struct group_state *b)
{
    return !sizes_change(&a->sizes, &b->sizes) &&
           a->autoscaled == b->autoscaled && a->traits == b->traits &&
           a->zones == b->zones;
}

/* A group's own action, where its resource is a whole cluster. */
static void narrow_action(struct node_group *group)
{
    if (group->action == ACTION_REPLACE && !group->after.exists) {
        group->action = group->keeps_old ? ACTION_FORGET : ACTION_DELETE;
        group->keeps_old = false;
    } else if (group->action == ACTION_UPDATE && !group->after.exists) {
        group->after = group->before;
    }
    if (group->action == ACTION_UPDATE && group->type->read_cluster != NULL &&
        is_same_pool(&group->before, &group->after))
        group->action = ACTION_NONE;
    if (!group->before.exists &&
        (group->action == ACTION_UPDATE || group->action == ACTION_REPLACE))
        group->action = ACTION_CREATE;
}

static void add_group(struct intake *intake, const struct entry *entry,
                      const struct group_state *before,
                      const struct group_state *after)
{
    const struct group_state *named = before != NULL ? before : after;
    struct table_entry *address =
        address_of(intake, entry, entry->pattern.address, named);
    struct node_group *group = new_group(intake, entry, address);

    if (entry->pattern.previous_address != NULL)
        group->previous_address =
            address_of(intake, entry, entry->pattern.previous_address, named)
                ->key;
    if (before != NULL)
        group->before = *before;
    if (after != NULL)
        group->after = *after;
    narrow_action(group);
    if (intake->plan->keeps_arns)
        group->arn = plan_copy(intake->plan, field_text(entry->before, "arn"));
    if (address->value == NULL || !group->deposed)
        address->value = group;
    list_add(&intake->plan->groups, group);
}

/* Inline groups are paired by name, and those without one by position. */
static void add_inline_groups(struct intake *intake, const struct entry *entry)
{
    struct reading *before = &intake->before;
    struct table old = { 0 };

    for (size_t i = 0; i < before->count; i++) {
        struct group_state *state = &before->states[i];

        table_put(&old, &state->name, sizeof state->name)->value = state;
    }
    for (size_t i = 0; i < intake->after.count; i++) {
        const struct group_state *after = &intake->after.states[i];
        struct group_state *match =
            after->name == NULL && i < before->count
                ? &before->states[i]
                : table_get(&old, &after->name, sizeof after->name);
        bool is_free = match != NULL && match->exists;

        add_group(intake, entry, is_free ? match : NULL, after);
        if (is_free)
            match->exists = false;
    }
    for (size_t i = 0; i < before->count; i++) {
        if (before->states[i].exists)
            add_group(intake, entry, &before->states[i], NULL);
    }
    table_free(&old);
}

static void note_cluster(struct intake *intake, const struct entry *entry,
                         struct field side, bool deletes, bool creates)
{
    struct group_state state = { 0 };

    if (side.value == NULL)
        return;
    entry->known->type->read_cluster(&intake->before, side, &state);
    if (state.place.cluster == NULL ||
        (!deletes && !creates && state.zones == 0))
        return;

    struct cluster_change *change = arena_alloc(&intake->arena, sizeof *change);
    *change =
        (struct cluster_change){ state.place, state.zones, deletes, creates };
    list_add(&intake->cluster_changes, change);
}

static void note_tag(struct intake *intake, const struct entry *entry,
                     struct field side)
{
    const char *name = entry->known->type->tagged_group(side);

    if (name != NULL)
        table_put(&intake->tagged_names, name, strlen(name))->value = intake;
}

static void note_context(struct intake *intake, const struct entry *entry)
{
    const struct resource_type *type = entry->known->type;
    enum action action = entry->pattern.action;
    bool replaces = action == ACTION_REPLACE;

    if (type->read_cluster != NULL) {
        /* The old side of a replacement counts as created: it comes back. */
        note_cluster(intake, entry, entry->before,
                     replaces || action == ACTION_DELETE, replaces);
        note_cluster(intake, entry, entry->after, false,
                     replaces || action == ACTION_CREATE);
    }
    if (type->tagged_group != NULL) {
        note_tag(intake, entry, entry->before);
        note_tag(intake, entry, entry->after);
    }
}

static const struct group_state *only_state(const struct reading *reading)
{
    return reading->count > 0 ? reading->states : NULL;
}

bool intake_add_entry(struct intake *intake, const struct entry *entry,
                      struct error *err)
{
    struct reading *before = &intake->before;
    struct reading *after = &intake->after;

    after->creates =
        group_is_created(&entry->pattern) || entry->before.value == NULL;
    if (!intake_read_side(before, entry, entry->before, err) ||
        !intake_read_side(after, entry, entry->after, err))
        return false;
    if (entry->known->type->inline_block != NULL)
        add_inline_groups(intake, entry);
    else if (before->count + after->count > 0)
        add_group(intake, entry, only_state(before), only_state(after));
    note_context(intake, entry);
    return intake_check_limits(intake, err);
}

bool intake_add_drift(struct intake *intake, const struct entry *entry,
                      struct error *err)
{
    if (!intake_read_side(&intake->before, entry, entry->before, err))
        return false;
    for (size_t i = 0; i < intake->before.count; i++) {
        const struct group_state *state = &intake->before.states[i];
        struct drift *drift = arena_alloc(&intake->arena, sizeof *drift);

        drift->address =
            address_of(intake, entry, entry->pattern.address, state);
        drift->stored = state->sizes;
        list_add(&intake->drifts, drift);
    }
    return intake_check_limits(intake, err);
}

bool intake_add_held(struct intake *intake, const struct entry *entry,
                     struct error *err)
{
    const char *address = entry->pattern.address;

    if (table_get(&intake->plan->addresses, address, strlen(address)) != NULL)
        return true;
    if (!intake_read_side(&intake->before, entry, entry->before, err))
        return false;
    for (size_t i = 0; i < intake->before.count; i++) {
        const struct group_state *state = &intake->before.states[i];
        struct node_group *group =
            new_group(intake, entry, address_of(intake, entry, address, state));

        group->before = group->after = *state;
        group->omitted = true;
        list_add(&intake->held_groups, group);
    }
    note_context(intake, entry);
    return intake_check_limits(intake, err);
}
