#include "core/rules/advice.h"

#include "base/text.h"
#include "core/rules/node_limits.h"

void say(struct buffer *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    for (;;) {
        const char *percent = strchrnul(format, '%');

        buffer_append(out, format, (size_t)(percent - format));
        if (*percent == '\0')
            break;
        if (percent[1] == 's')
            text_add_visible(out, va_arg(arguments, const char *));
        else if (percent[1] == 'd')
            buffer_add_number(out, va_arg(arguments, int));
        else
            abort();
        format = percent + 2;
    }
    va_end(arguments);
}

/* Returns the end of what it wrote. */
static char *write_size(char *out, struct size size)
{
    char digits[12];
    size_t count = 0;

    if (!size_is_shown(size))
        return stpcpy(out, size.secret ? "(sensitive)" : "(unknown)");
    do {
        digits[count++] = (char)('0' + size.nodes % 10);
        size.nodes /= 10;
    } while (size.nodes > 0);
    while (count > 0)
        *out++ = digits[--count];
    *out = '\0';
    return out;
}

struct phrase size_phrase(struct size size)
{
    struct phrase phrase;

    write_size(phrase.text, size);
    return phrase;
}

struct phrase nodes_phrase(const struct node_group *group, struct size size)
{
    bool counts_nodes =
        group == NULL || group_identity(group)->unit == UNIT_NODES;
    struct phrase phrase;
    char *end = stpcpy(write_size(phrase.text, size),
                       counts_nodes ? " node" : " capacity unit");

    if (!size_is_shown(size) || size.nodes != 1)
        memcpy(end, "s", sizeof "s");
    return phrase;
}

struct phrase field_phrase(const struct advice *advice, enum slot slot)
{
    const struct node_group *group = advice->group;
    const char *name = size_field(group->type, slot);
    struct buffer spelling = { 0 };
    struct phrase phrase = { 0 };

    if (group->configured.alternative[slot])
        name = last_step(group->type->other_size_paths[slot]);
    if (advice->judgement->plan->is_pulumi) {
        text_add_camel_case(&spelling, name);
        name = spelling.bytes;
    }
    memcpy(phrase.text, name, strnlen(name, sizeof phrase.text - 1));
    buffer_free(&spelling);
    return phrase;
}

const char *plan_word(const struct advice *advice)
{
    return advice->judgement->plan->is_pulumi ? "preview" : "plan";
}

const char *plan_again(const struct advice *advice)
{
    return advice->judgement->plan->is_pulumi ? "preview again with --refresh"
                                              : "plan again";
}

const char *ignore_word(const struct advice *advice)
{
    return advice->judgement->plan->is_pulumi ? "ignoreChanges"
                                              : "ignore_changes";
}

void advise_setting(struct advice *advice, enum slot slot, struct size size)
{
    const struct node_group *group = advice->group;
    int zones = group->kind->zones_of_setting != NULL
                    ? group->kind->zones_of_setting(group, slot)
                    : 1;

    if (size_is_shown(size))
        say(&advice->fix, "\n  %s%s %d", FIELD(advice, slot),
            advice->judgement->plan->is_pulumi ? ":" : " =",
            (int)(((int64_t)size.nodes + zones - 1) / zones));
}

void advise_ignoring_desired(struct advice *advice)
{
    const struct resource_type *type = advice->group->type;
    struct buffer *fix = &advice->fix;

    if (!advice->judgement->plan->is_pulumi) {
        if (type->ignore_desired != NULL)
            say(fix, "\n  lifecycle { ignore_changes = [%s] }",
                type->ignore_desired);
        else
            say(fix, "\n  # remove %s from this %s block",
                FIELD(advice, SLOT_DESIRED), type->inline_block);
        return;
    }
    buffer_add(fix, "\n  ignoreChanges: [\"");
    text_add_camel_case(fix, type->size_paths[SLOT_DESIRED]);
    buffer_add(fix, "\"]");
    if (strstr(advice->group->address, "eks:index:") != NULL)
        say(fix, "\nThat option belongs on this child of the pulumi-eks "
                 "component: add it through transforms, or set "
                 "ignoreScalingChanges on the component.");
}

bool advise_resize(const struct advice *advice, const struct sizes *sizes,
                   struct buffer *out)
{
    const struct node_group *group = advice->group;
    struct command command = { .out = out };
    size_t start = out->len;

    if (group_has_secret_names(group) || group_holds_secret(group) ||
        bounds_break_policy(advice->judgement->settings, group))
        return false;
    group->kind->resize(&command, &group->before, sizes);
    if (command.unusable)
        buffer_truncate(out, start);
    return !command.unusable;
}

void advise_bounds_first(struct advice *advice)
{
    struct sizes bounds = advice->group->after.sizes;
    struct buffer *fix = &advice->fix;

    /* That could give up a floor that a refused group was to take over. */
    if (advice->group->cluster->refused || !size_is_known(bounds.min) ||
        !size_is_known(bounds.max) ||
        bounds_break_policy(advice->judgement->settings, advice->group)) {
        say(fix, "Settle the other findings first, then %s.",
            plan_again(advice));
        return;
    }
    say(fix,
        "Set the bounds through %s first, which keeps the live size. Then %s: "
        "it will have no size to send.",
        advice->group->kind->service, plan_again(advice));

    size_t end = fix->len;
    bounds.desired = (struct size){ 0 };
    say(fix, "\n  ");
    if (!advise_resize(advice, &bounds, fix))
        buffer_truncate(fix, end);
    say(fix, advice->judgement->plan->is_pulumi
                 ? "\nOr give --refresh to both preview and up."
                 : "\nOr plan again and apply at once.");
}

void advise_recording_bounds(struct advice *advice)
{
    const struct sizes *now = group_current_sizes(advice->group);

    say(&advice->fix,
        "The bounds were moved outside %s, maybe on purpose. To keep them, "
        "record them in code and %s.",
        advice->judgement->plan->is_pulumi ? "Pulumi" : "Terraform",
        plan_again(advice));
    advise_setting(advice, SLOT_MIN, now->min);
    advise_setting(advice, SLOT_MAX, now->max);
}

/* What a report would have to escape becomes `*`, which still matches it. */
static void add_hcl_pattern(struct buffer *out, const char *text)
{
    while (*text != '\0') {
        uint32_t character = utf8_next(&text);

        if (character == '"' || character == '\\')
            buffer_add_char(out, '\\');
        if ((character == '$' || character == '%') && *text == '{')
            buffer_add_char(out, (char)character);
        if (character == '`' || character == REPLACEMENT_CHARACTER ||
            !character_is_visible(character))
            character = '*';
        text_add_character(out, character);
    }
}

static void advise_acknowledging(struct advice *advice)
{
    const struct finding *finding = advice->finding;
    const struct judgement *judgement = advice->judgement;
    struct buffer *fix = &advice->fix;
    size_t number = judgement->plan->acknowledgements.count +
                    (size_t)(finding - judgement->findings) + 1;

    if (judgement->plan->is_pulumi ||
        !judgement->settings->values[SETTING_ACKNOWLEDGEMENTS]) {
        say(fix, "\nIf the loss is meant, waive %s for it in the policy.",
            finding->rule->id);
        return;
    }
    if (finding->acknowledged_earlier)
        say(fix, "\nAn earlier change acknowledged this, which no longer "
                 "counts. If the loss is meant, give that entry a new reason:");
    else
        say(fix, "\nIf the loss is meant, say so in the same change:");
    say(fix, "\n  resource \"terraform_data\" \"nodebounds_allow");
    /* Terraform refuses two resources of one name. */
    if (number > 1 && !finding->acknowledged_earlier)
        say(fix, "_%d", (int)number);
    say(fix, "\" {\n    input = [{ rule = \"%s\", address = \"",
        finding->rule->id);
    add_hcl_pattern(fix, finding->address);
    say(fix, "\", reason = \"WHY\" }]\n  }");
}

void advice_write(struct advice *advice, const struct judgement *judgement,
                  const struct finding *finding)
{
    advice->judgement = judgement;
    advice->finding = finding;
    advice->group = finding->group;
    advice->pictures_sizes = false;
    buffer_truncate(&advice->message, 0);
    buffer_truncate(&advice->fix, 0);
    buffer_truncate(&advice->command, 0);

    finding->rule->describe(advice);
    /* Even without its numbers, a bar would give a secret size away. */
    advice->pictures_sizes =
        advice->pictures_sizes && !group_holds_secret(finding->group);
    if (finding->waived_because != NULL)
        return;
    if (finding->waiver_expired_on != NULL)
        say(&advice->message, " Its waiver expired on %s.",
            finding->waiver_expired_on);
    if (finding->rule->can_acknowledge)
        advise_acknowledging(advice);
}

void advice_free(struct advice *advice)
{
    buffer_free(&advice->message);
    buffer_free(&advice->fix);
    buffer_free(&advice->command);
}
