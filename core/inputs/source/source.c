#include "core/inputs/source/source.h"

#include "core/inputs/source/scripts.h"
#include "core/inputs/source/sizes.h"

/* Kept with the plan, since a finding's line is looked for only when needed. */
struct reader {
    struct diff diff;
    struct tree tree;
};

static struct location locate(void *context, const char *address,
                              const char *attribute)
{
    struct tree *tree = &((struct reader *)context)->tree;
    struct hcl_resource resource = hcl_locate(tree->root, address);

    if (attribute == NULL || resource.body.block == NULL)
        return location_of(resource.place);

    struct hcl_value value = hcl_argument(&tree->run, resource.body, attribute);
    if (!hcl_failed(value) && value.type != HCL_NULL && value.origin.line > 0 &&
        !(value.marks & HCL_SENSITIVE))
        return location_of(value.origin);
    return location_of(
        hcl_argument_place(&tree->run, resource.body, attribute));
}

static void release(void *context)
{
    struct reader *reader = context;

    tree_close(&reader->tree);
    diff_free(&reader->diff);
    free(reader);
}

/* Reads the code again with the diff undone. Returns a limit that it passes. */
static const char *find_edits(struct plan *plan, struct tree *present)
{
    struct tree past;

    if (tree_open(&past, plan, present->bundle, present->diff, present)) {
        for (size_t i = 0; i < plan->groups.count; i++)
            sizes_compare(&past, plan_group(plan, i));
    }
    tree_close(&past);
    return past.run.refusal;
}

static void note_limit(struct plan *plan, const char *limit)
{
    struct buffer problem = { 0 };

    buffer_printf(&problem, "it passes %s", limit);
    plan->source.problem = plan_copy(plan, problem.bytes);
    plan->source.state = SOURCE_UNREADABLE;
    buffer_free(&problem);
}

static void follow_groups(struct plan *plan, struct tree *tree)
{
    const char *limit = NULL;

    for (size_t i = 0; i < plan->groups.count && tree->run.refusal == NULL; i++)
        sizes_follow(tree, plan_group(plan, i));
    if (tree->meets_diff && !tree->diff->deletes_override &&
        tree->run.refusal == NULL)
        limit = find_edits(plan, tree);
    scripts_find(plan, tree);
    if (limit != NULL || tree->run.refusal != NULL)
        note_limit(plan, limit != NULL ? limit : tree->run.refusal);
}

static void read_code(struct plan *plan, const struct bundle *bundle)
{
    struct plan_source *source = &plan->source;
    struct reader *reader = xcalloc(1, sizeof *reader);
    struct tree *tree = &reader->tree;
    bool has_diff = diff_read(&reader->diff, bundle);

    if (!tree_open(tree, plan, bundle, &reader->diff, NULL)) {
        source->state = SOURCE_UNREADABLE;
        source->problem = tree_problem(tree, &tree->root_callee);
        release(reader);
        return;
    }
    source->state = SOURCE_READ;
    source->problem = has_diff ? tree->var_file_problem
                               : "the diff is not as `git diff` prints it";
    source->locate = locate;
    source->release = release;
    source->reader = reader;
    follow_groups(plan, tree);
    source->reader_bytes =
        tree->run.arena.used + table_bytes(&tree->run.memory);
}

/* What the plan shows by itself, which stands over what a module should do. */
static enum ignoring infer_ignoring(const struct node_group *group,
                                    enum slot slot)
{
    const struct coded_size *code = &group->code[slot];
    struct size planned = group->after.sizes.of[slot];

    if (group_is_created(group) || group->change.omitted ||
        (slot == SLOT_DESIRED && code->alternative))
        return IGNORED_UNKNOWN;
    if (code->origin == ORIGIN_CERTAIN && size_differs(code->value, planned))
        return IGNORED_YES;
    return size_differs(group->before.sizes.of[slot], planned)
               ? IGNORED_NO
               : IGNORED_UNKNOWN;
}

static void finish_code(struct node_group *group)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        struct coded_size *code = &group->code[slot];
        enum ignoring shown = infer_ignoring(group, (enum slot)slot);

        if (shown != IGNORED_UNKNOWN)
            code->ignored = (uint8_t)shown;
        if (code->origin == ORIGIN_CERTAIN)
            code->written = code->value;
    }
}

void source_join(struct plan *plan, const struct bundle *bundle)
{
    if (!plan->source.applies)
        return;
    if (bundle != NULL && bundle->problem != NULL) {
        plan->source.state = SOURCE_UNREADABLE;
        plan->source.problem = plan_copy(plan, bundle->problem);
    } else if (bundle != NULL && bundle->form != BUNDLE_NO_CODE) {
        read_code(plan, bundle);
    }
    if (plan->source.reader == NULL)
        scripts_find(plan, NULL);
    for (size_t i = 0; i < plan->groups.count; i++)
        finish_code(plan_group(plan, i));
}
