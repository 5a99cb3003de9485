#include "core/inputs/intake.h"

#include "base/text.h"
#include "core/model/limits.h"

void intake_init(struct intake *intake, struct plan *plan)
{
    *intake = (struct intake){
        .plan = plan,
        .before.plan = plan,
        .after.plan = plan,
    };
}

void intake_free(struct intake *intake)
{
    reading_free(&intake->before);
    reading_free(&intake->after);
    buffer_free(&intake->text);
    list_free(&intake->held_groups);
    list_free(&intake->held_clusters);
    list_free(&intake->held_attachments);

    for (size_t i = 0; i < MAX_INPUTS && intake->kept[i].input != NULL; i++) {
        if (intake->kept[i].input->free_notes != NULL)
            intake->kept[i].input->free_notes(intake->kept[i].notes);
        free(intake->kept[i].notes);
    }
}

void *intake_notes(struct intake *intake, const struct input *input)
{
    size_t i = 0;

    while (intake->kept[i].input != NULL && intake->kept[i].input != input)
        i++;
    if (intake->kept[i].input == NULL) {
        intake->kept[i].input = input;
        intake->kept[i].notes = xcalloc(1, input->notes_bytes);
    }
    return intake->kept[i].notes;
}

size_t intake_kept_bytes(const struct intake *intake)
{
    size_t pointers = intake->held_groups.capacity +
                      intake->held_clusters.capacity +
                      intake->held_attachments.capacity;
    size_t bytes = plan_kept_bytes(intake->plan) + pointers * sizeof(void *);

    for (size_t i = 0; i < MAX_INPUTS && intake->kept[i].input != NULL; i++) {
        if (intake->kept[i].input->kept_bytes != NULL)
            bytes += intake->kept[i].input->kept_bytes(intake->kept[i].notes);
    }
    return bytes;
}

bool intake_check_limits(const struct intake *intake, struct error *err)
{
    if (intake->plan->groups.count > PLAN_MAX_GROUPS ||
        intake->held_groups.count > PLAN_MAX_GROUPS)
        return error_set(err, ERROR_TOO_LARGE,
                         "the plan passes the limit of %d node groups",
                         PLAN_MAX_GROUPS);
    if (intake_kept_bytes(intake) > PLAN_MAX_KEPT_BYTES)
        return error_set(err, ERROR_TOO_LARGE,
                         "the plan passes the limit of %zu MiB kept from one "
                         "plan",
                         PLAN_MAX_KEPT_BYTES / MIB);
    return true;
}

bool intake_check_pick(const struct pick *pick, const char *what,
                       struct error *err)
{
    if (pick->repeated_key != NULL)
        return error_set(err, ERROR_MALFORMED,
                         "the key \"%s\" is repeated in %s", pick->repeated_key,
                         what);
    if (pick->overflowed)
        return error_set(err, ERROR_TOO_LARGE,
                         "the fields that are read from %s pass the limit of "
                         "%zu MiB",
                         what, PLAN_MAX_ENTRY_BYTES / MIB);
    return true;
}

static void add_paths(struct arena *arena, struct shape *shape,
                      const char *const *paths, size_t most,
                      path_adder *add_path)
{
    for (size_t i = 0; paths != NULL && i < most && paths[i] != NULL; i++)
        add_path(arena, shape, paths[i]);
}

void intake_add_fields_of(const struct resource_type *type, bool for_update,
                          struct arena *arena, struct shape *shape,
                          path_adder *add_path)
{
    const struct layout *layout = type->layout;

    add_paths(arena, shape, type->fields, SIZE_MAX, add_path);
    if (for_update)
        add_paths(arena, shape, type->watched_paths, SIZE_MAX, add_path);
    if (layout == NULL)
        return;

    struct shape *block =
        layout->block != NULL ? add_path(arena, shape, layout->block) : shape;
    add_paths(arena, block, layout->roll_paths, SIZE_MAX, add_path);
    add_paths(arena, block, layout->upgrade_paths, SIZE_MAX, add_path);
    add_paths(arena, shape, layout->size_paths, SLOT_COUNT, add_path);
    add_paths(arena, shape, layout->other_size_paths, SLOT_COUNT, add_path);
}

void intake_add_fields(struct arena *arena, struct shape *shape,
                       path_adder *add_path)
{
    for (size_t i = 0; i < kind_count; i++) {
        for (size_t j = 0; j < all_kinds[i]->type_count; j++)
            intake_add_fields_of(&all_kinds[i]->types[j], true, arena, shape,
                                 add_path);
    }
}

bool intake_lists(const struct intake *intake, const char *address)
{
    size_t len = strlen(address);

    return table_get(&intake->plan->addresses, address, len) != NULL ||
           table_get(&intake->plan->other_addresses, address, len) != NULL;
}
