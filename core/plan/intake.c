#include "core/plan/intake.h"

#include "base/text.h"
#include "core/plan/limits.h"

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
    arena_free(&intake->arena);
    list_free(&intake->drifts);
    list_free(&intake->cluster_changes);
    list_free(&intake->held_groups);
    table_free(&intake->tagged_names);
    configuration_free(&intake->configuration);
}

size_t intake_kept_bytes(const struct intake *intake)
{
    size_t pointers = intake->drifts.capacity + intake->held_groups.capacity +
                      intake->cluster_changes.capacity;

    return plan_kept_bytes(intake->plan) + intake->arena.used +
           pointers * sizeof(void *) + table_bytes(&intake->tagged_names) +
           configuration_bytes(&intake->configuration);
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
                      const char *const *paths, size_t most, bool for_pulumi)
{
    for (size_t i = 0; paths != NULL && i < most && paths[i] != NULL; i++) {
        if (for_pulumi)
            shape_add_camel_case(arena, shape, paths[i]);
        else
            shape_add(arena, shape, paths[i]);
    }
}

void intake_add_fields(struct arena *arena, struct shape *shape,
                       bool for_pulumi)
{
    for (size_t i = 0; i < kind_count; i++) {
        for (size_t j = 0; j < all_kinds[i]->type_count; j++) {
            const struct resource_type *type = &all_kinds[i]->types[j];

            if (for_pulumi && type->pulumi == NULL)
                continue;
            add_paths(arena, shape, type->fields, SIZE_MAX, for_pulumi);
            add_paths(arena, shape, type->roll_paths, SIZE_MAX, for_pulumi);
            add_paths(arena, shape, type->size_paths, SLOT_COUNT, for_pulumi);
            add_paths(arena, shape, type->other_size_paths, SLOT_COUNT,
                      for_pulumi);
        }
    }
}
