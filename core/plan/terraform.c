/* Reads the output of `terraform show -json PLANFILE`, or OpenTofu's. */
#include "base/text.h"
#include "base/timestamp.h"
#include "core/plan/intake.h"
#include "core/plan/limits.h"

static const struct known_type terraform_data;

static const void *sift_type(const char *type)
{
    return kind_of_terraform_type(type);
}

static const void *sift_changed_type(const char *type)
{
    return strcmp(type, "terraform_data") == 0 ? &terraform_data
                                               : sift_type(type);
}

enum verb {
    VERB_NO_OP = 1 << 0,
    VERB_CREATE = 1 << 1,
    VERB_UPDATE = 1 << 2,
    VERB_DELETE = 1 << 3,
    VERB_FORGET = 1 << 4,
    VERB_OTHER = 1 << 5,
};

static unsigned verb_of(const struct value *word)
{
    static const char *const words[] = { "no-op", "create", "update", "delete",
                                         "forget" };
    size_t index = 0;

    while (index < ARRAY_LEN(words) &&
           !text_equal(value_text(word), words[index]))
        index++;
    return 1U << index;
}

/* An action that we have no word for is judged by the object it leaves. */
static void read_actions(const struct value *actions, struct node_group *group)
{
    unsigned verbs = 0;

    for (const struct value *each = actions->first; each; each = each->next)
        verbs |= verb_of(each);
    if ((verbs & VERB_CREATE) && (verbs & (VERB_DELETE | VERB_FORGET))) {
        group->action = ACTION_REPLACE;
        group->keeps_old = (verbs & VERB_FORGET) != 0;
        group->creates_first =
            group->keeps_old || verb_of(actions->first) == VERB_CREATE;
    } else {
        group->action = verbs == VERB_NO_OP    ? ACTION_NONE
                        : verbs == VERB_CREATE ? ACTION_CREATE
                        : verbs == VERB_DELETE ? ACTION_DELETE
                        : verbs == VERB_FORGET ? ACTION_FORGET
                                               : ACTION_UPDATE;
    }
}

static struct field side_of(const struct value *value,
                            const struct value *unknown,
                            const struct value *sensitive)
{
    static const struct value empty = { .type = VALUE_OBJECT };

    if (!value_is(value, VALUE_OBJECT))
        value = value_is(unknown, VALUE_TRUE) ? &empty : NULL;
    return (struct field){ value, unknown, sensitive };
}

/* An entry that holds no groups can be done without, if it is too large. */
static bool is_read(const struct pick *pick)
{
    const char *mode = value_text(value_get(pick->value, "mode"));
    const struct known_type *known = pick->tag;

    if (pick->overflowed && known != NULL && known->type != NULL &&
        known->type->read == NULL)
        return false;
    return !text_equal(mode, "data") && !text_equal(mode, "ephemeral");
}

static bool start_entry(const struct pick *pick, struct entry *entry,
                        struct error *err)
{
    const struct value *address = value_get(pick->value, "address");

    *entry = (struct entry){ .known = pick->tag,
                             .pattern.address = value_text(address) };
    if (!intake_check_pick(pick, "a resource's entry", err))
        return false;
    if (pick->tag == NULL || entry->pattern.address == NULL)
        return error_set(err, ERROR_MALFORMED,
                         "a resource's entry has no type or no address");
    return !address->clipped ||
           error_set(err, ERROR_TOO_LARGE,
                     "an address passes the limit of 64 KiB");
}

static void read_sides(const struct value *resource, struct entry *entry)
{
    const struct value *change = value_get(resource, "change");

    entry->before = side_of(value_get(change, "before"), NULL,
                            value_get(change, "before_sensitive"));
    entry->after =
        side_of(value_get(change, "after"), value_get(change, "after_unknown"),
                value_get(change, "after_sensitive"));
}

static bool read_change(const struct value *resource, struct entry *entry,
                        struct error *err)
{
    const struct value *actions = value_get(resource, "change.actions");
    struct node_group *group = &entry->pattern;

    if (!value_is(actions, VALUE_ARRAY) || actions->first == NULL)
        return error_set(err, ERROR_MALFORMED, "%.400s has no list of actions",
                         group->address);
    read_actions(actions, group);
    read_sides(resource, entry);

    bool leaves =
        group->action == ACTION_DELETE || group->action == ACTION_FORGET;
    if (leaves)
        entry->after.value = NULL;
    if (group->action == ACTION_CREATE)
        entry->before.value = NULL;
    if ((leaves ? entry->before : entry->after).value == NULL &&
        group->action != ACTION_NONE && !group->deferred)
        return error_set(err, ERROR_MALFORMED,
                         "the change to %.400s has no \"%s\" object",
                         group->address, leaves ? "before" : "after");

    group->previous_address =
        value_text(value_get(resource, "previous_address"));
    group->deposed = value_is_set(value_get(resource, "deposed"));
    group->imported = value_is_set(value_get(resource, "change.importing"));
    group->unexplained = group->action == ACTION_DELETE && !group->deposed &&
                         !value_is_set(value_get(resource, "action_reason"));
    group->rolls =
        group->action == ACTION_UPDATE &&
        update_rolls_nodes(entry->known->type, entry->before, entry->after);
    return true;
}

static bool take_change(void *context, const struct pick *pick,
                        struct error *err)
{
    struct intake *intake = context;
    struct entry entry = { 0 };

    if (pick->repeated_key == NULL && !is_read(pick))
        return true;
    if (pick->tag == &terraform_data) {
        read_sides(pick->value, &entry);
        return acknowledgements_read(intake->plan, pick, &entry, err) &&
               intake_check_limits(intake, err);
    }
    return start_entry(pick, &entry, err) &&
           read_change(pick->value, &entry, err) &&
           intake_add_entry(intake, &entry, err);
}

static bool take_deferred(void *context, const struct pick *pick,
                          struct error *err)
{
    static const struct value all = { .type = VALUE_TRUE };
    struct entry entry;

    if (!is_read(pick))
        return true;
    if (!start_entry(pick, &entry, err))
        return false;
    entry.pattern.deferred = true;
    if (!read_change(pick->value, &entry, err))
        return false;
    if (entry.before.value == NULL && entry.after.value == NULL)
        entry.after = side_of(NULL, &all, NULL);
    return intake_add_entry(context, &entry, err);
}

static bool take_drift(void *context, const struct pick *pick,
                       struct error *err)
{
    struct entry entry;

    if (!is_read(pick) || value_is_set(value_get(pick->value, "deposed")))
        return true;
    if (!start_entry(pick, &entry, err))
        return false;
    read_sides(pick->value, &entry);
    return intake_add_drift(context, &entry, err);
}

static bool take_held(void *context, const struct pick *pick, struct error *err)
{
    struct entry entry;

    if (!is_read(pick) || pick->tag == NULL)
        return true;
    if (!start_entry(pick, &entry, err))
        return false;
    entry.before = side_of(value_get(pick->value, "values"), NULL,
                           value_get(pick->value, "sensitive_values"));
    return intake_add_held(context, &entry, err);
}

static bool take_part(void *context, const struct pick *pick, struct error *err)
{
    (void)context;
    return intake_check_pick(pick, "the plan", err);
}

static bool take_planned(void *context, const struct pick *pick,
                         struct error *err)
{
    struct intake *intake = context;

    (void)pick;
    (void)err;
    intake->plans_resources = true;
    return true;
}

/* A failed `check` block only warns, so it is not why a plan errored. */
static bool take_check(void *context, const struct pick *pick,
                       struct error *err)
{
    struct intake *intake = context;
    const struct value *instance =
        value_first(value_get(pick->value, "instances"));

    (void)err;
    if (text_equal(value_text(value_get(pick->value, "address.kind")), "check"))
        return true;
    for (; instance != NULL; instance = instance->next) {
        const struct value *problem =
            value_first(value_get(instance, "problems"));

        for (; problem != NULL; problem = problem->next)
            plan_add_problem(intake->plan,
                             value_text(value_get(problem, "message")));
    }
    return true;
}

static struct shape *add_taken(struct arena *arena, struct shape *shape,
                               const char *path, shape_take *take)
{
    shape = shape_add(arena, shape, path);
    shape->take = take;
    shape->max_bytes = PLAN_MAX_ENTRY_BYTES;
    return shape;
}

static struct shape *add_resource(struct arena *arena, struct shape *shape,
                                  const char *path, shape_take *take)
{
    shape = add_taken(arena, shape, path, take);
    shape_add_essential(arena, shape, "type")->sift = sift_type;
    shape_add_essential(arena, shape, "mode")->hollow = true;
    shape_add(arena, shape, "address")->hollow = true;
    return shape;
}

static void add_change(struct arena *arena, struct shape *resource,
                       struct shape *attributes)
{
    static const char *const sides[] = { "before", "before_sensitive", "after",
                                         "after_sensitive", "after_unknown" };
    struct shape *change = shape_add(arena, resource, "change");

    shape_add(arena, resource, "previous_address")->hollow = true;
    shape_add(arena, resource, "deposed")->hollow = true;
    shape_add(arena, resource, "action_reason")->hollow = true;
    shape_add(arena, change, "importing")->hollow = true;
    shape_add(arena, change, "actions");
    for (size_t i = 0; i < ARRAY_LEN(sides); i++)
        shape_link(arena, change, sides[i], attributes);
}

static void add_changes(struct arena *arena, struct shape *root,
                        struct shape *attributes)
{
    struct shape *shape =
        add_resource(arena, root, "resource_changes.[]", take_change);

    shape_add(arena, shape, "type")->sift = sift_changed_type;
    shape_add_essential(arena, shape, "name")->hollow = true;
    add_change(arena, shape, attributes);

    shape = add_taken(arena, root, "deferred_changes.[]", take_part);
    shape = add_resource(arena, shape, "resource_change", take_deferred);
    add_change(arena, shape, attributes);

    shape = add_resource(arena, root, "resource_drift.[]", take_drift);
    shape_add(arena, shape, "deposed")->hollow = true;
    shape = shape_add(arena, shape, "change");
    shape_link(arena, shape, "before", attributes);
    shape_link(arena, shape, "before_sensitive", attributes);
}

static void add_state(struct arena *arena, struct shape *root,
                      struct shape *attributes)
{
    struct shape *module =
        add_taken(arena, root, "prior_state.values.root_module", take_part);
    struct shape *resource =
        add_resource(arena, module, "resources.[]", take_held);

    shape_add(arena, module, "child_modules")->element = module;
    shape_link(arena, resource, "values", attributes);
    shape_link(arena, resource, "sensitive_values", attributes);
}

void terraform_add_shapes(struct arena *arena, struct shape *root)
{
    struct shape *attributes = shape_new(arena);
    struct shape *check = add_taken(arena, root, "checks.[]", take_check);
    struct shape *planned =
        shape_add(arena, root, "planned_values.root_module");

    intake_add_fields(arena, attributes, false);
    acknowledgements_add_fields(arena, attributes);
    add_changes(arena, root, attributes);
    add_state(arena, root, attributes);

    shape_add(arena, root, "format_version")->hollow = true;
    shape_add(arena, root, "errored")->hollow = true;
    shape_add(arena, root, "timestamp")->hollow = true;
    add_taken(arena, planned, "resources.[]", take_planned)->hollow = true;
    add_taken(arena, planned, "child_modules.[]", take_planned)->hollow = true;
    shape_add(arena, check, "address.kind");
    shape_add(arena, check, "instances.problems.message");
}

bool terraform_is_plan(const struct value *root)
{
    return value_get(root, "format_version") != NULL &&
           (value_get(root, "planned_values") != NULL ||
            value_get(root, "resource_changes") != NULL ||
            value_get(root, "errored") != NULL);
}

static bool check_version(const char *version, struct error *err)
{
    size_t digits = version != NULL ? strspn(version, "0123456789") : 0;

    if (digits == 0)
        return error_set(err, ERROR_MALFORMED,
                         "format_version is not a version such as \"1.2\"");
    return (digits == 1 && version[0] < '2') ||
           error_set(err, ERROR_UNSUPPORTED_VERSION,
                     "the plan's format_version is 2 or later, and this "
                     "nodebounds reads 0.1 to 1.x, so it may need an upgrade");
}

bool terraform_finish(struct intake *intake, const struct value *root,
                      struct error *err)
{
    static const char *const lists[] = { "resource_changes", "resource_drift",
                                         "deferred_changes" };
    const char *version = value_text(value_get(root, "format_version"));
    const char *timestamp = value_text(value_get(root, "timestamp"));
    const struct value *errored = value_get(root, "errored");
    struct plan *plan = intake->plan;

    if (!check_version(version, err))
        return false;
    for (size_t i = 0; i < ARRAY_LEN(lists); i++) {
        const struct value *list = value_get(root, lists[i]);

        if (value_is_set(list) && !value_is(list, VALUE_ARRAY))
            return error_set(err, ERROR_MALFORMED, "%s is not a list",
                             lists[i]);
    }
    plan->errored = value_is(errored, VALUE_TRUE);
    if (value_is_set(errored) && !plan->errored &&
        !value_is(errored, VALUE_FALSE))
        return error_set(err, ERROR_MALFORMED, "errored is not true or false");
    plan->has_timestamp =
        timestamp != NULL && timestamp_parse(timestamp, &plan->timestamp);
    intake->explains_deletes = version[0] != '0';
    return !intake->has_steps ||
           error_set(err, ERROR_MALFORMED,
                     "this is both a Terraform plan and a Pulumi preview");
}
