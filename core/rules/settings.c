#include "core/rules/settings.h"

#include "base/text.h"

void settings_init_defaults(struct settings *settings)
{
    *settings = (struct settings){
        .values = { [SETTING_FAIL_ON] = SEVERITY_ERROR,
                    [SETTING_MAX_PLAN_AGE_MINUTES] = 15,
                    [SETTING_CAPACITY_LOSS_PERCENT] = 50,
                    [SETTING_NODE_QUOTA] = 450,
                    [SETTING_ACKNOWLEDGEMENTS] = true },
    };
    for (size_t i = 0; i < rule_count; i++)
        settings->severities[i] = (int32_t)all_rules[i]->severity;
}

void settings_init_unset(struct settings *settings)
{
    *settings = (struct settings){ 0 };
    for (size_t i = 0; i < SETTING_COUNT; i++)
        settings->values[i] = SETTING_UNSET;
    for (size_t i = 0; i < MAX_RULES; i++)
        settings->severities[i] = SETTING_UNSET;
}

void settings_free(struct settings *settings)
{
    list_free(&settings->floors);
    list_free(&settings->ceilings);
    list_free(&settings->waivers);
}

static void override(int32_t *values, const int32_t *layer, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (layer[i] != SETTING_UNSET)
            values[i] = layer[i];
    }
}

static void add_all(struct list *list, const struct list *more)
{
    for (size_t i = 0; i < more->count; i++)
        list_add(list, more->items[i]);
}

void settings_apply(struct settings *settings, const struct settings *layer)
{
    override(settings->values, layer->values, SETTING_COUNT);
    override(settings->severities, layer->severities, MAX_RULES);
    add_all(&settings->floors, &layer->floors);
    add_all(&settings->ceilings, &layer->ceilings);
    add_all(&settings->waivers, &layer->waivers);
}

bool fail_on_parse(const char *word, int32_t *severity)
{
    *severity = text_equal(word, "error")     ? SEVERITY_ERROR
                : text_equal(word, "warning") ? SEVERITY_WARNING
                                              : SEVERITY_OFF;
    return *severity != SEVERITY_OFF || text_equal(word, "never");
}
