/* Questions about a tree that need no evaluation. */
#include "core/hcl/syntax.h"

#define ITEMS_PASSED_PER_STEP 16

const struct hcl_expression *hcl_unquoted(struct hcl_run *run,
                                          const struct hcl_expression *quoted)
{
    if (quoted->form != FORM_STRING && quoted->form != FORM_JSON_STRING)
        return quoted;
    return hcl_parse_expression(run, quoted->text, quoted->place);
}

const struct hcl_expression *hcl_attribute(struct hcl_run *run,
                                           const struct hcl_item *block,
                                           const char *name)
{
    const struct hcl_expression *found = NULL;
    size_t passed = 0;

    for (; block != NULL && found == NULL; block = block->base) {
        for (const struct hcl_item *item = block->first;
             item != NULL && found == NULL; item = item->next, passed++) {
            if (strcmp(item->name, name) == 0)
                found = item->value;
        }
    }
    hcl_spend(run, passed / ITEMS_PASSED_PER_STEP);
    return found;
}

struct hcl_place hcl_first_place(const struct hcl_item *block)
{
    while (block->base != NULL)
        block = block->base;
    return block->place;
}

static bool is_step(const struct hcl_expression *path)
{
    if (path->form != FORM_INDEX)
        return path->form == FORM_MEMBER;
    return path->first->next->form == FORM_STRING ||
           path->first->next->form == FORM_NUMBER;
}

size_t hcl_split_path(const struct hcl_expression *path, struct hcl_step *steps,
                      size_t room)
{
    const struct hcl_expression *root = path;
    size_t count = 1;

    for (; is_step(root) && count <= room; root = root->first)
        count++;
    if (root->form != FORM_NAME || count > room)
        return 0;
    for (size_t i = count; i-- > 0; path = path->first) {
        const struct hcl_expression *key =
            path->form == FORM_INDEX ? path->first->next : NULL;

        steps[i] = key != NULL ? (struct hcl_step){ key->form, key->text }
                               : (struct hcl_step){ FORM_NAME, path->text };
    }
    return count;
}
