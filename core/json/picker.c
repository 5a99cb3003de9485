#include "core/json/picker.h"

#include <stdlib.h>

#include "core/json/scanner.h"

/* An object or array that is open. */
struct frame {
    const struct shape *shape;
    struct value *value;
    struct value **tail;
    size_t mark;         /* Of the scratch memory, before the value. */
    struct frame *owner; /* The innermost with a `take`, maybe this one. */
    struct pick pick;    /* Of an owner. */
    uint64_t wanted_keys;
    bool unwanted; /* Its `sift` said so. */
};

struct picker {
    struct scanner scanner;
    struct arena scratch;
    void *context;

    struct picker *second; /* While a second reading is under way. */

    /* For the value that comes next, in an object or at the start. */
    const struct shape *member_shape;
    const char *member_key;
    size_t member_key_len;
    size_t member_mark;

    struct frame *top; /* frames[0] stands outside the document. */
    struct frame frames[SCANNER_MAX_DEPTH + 1];
};

struct picker *picker_new(const struct shape *root, void *context)
{
    struct picker *picker = xmalloc(sizeof *picker);

    /* Frames are set as they open, so that unused ones cost no memory. */
    memset(picker, 0, offsetof(struct picker, frames) + sizeof(struct frame));
    picker->context = context;
    picker->member_shape = root;
    picker->top = picker->frames;
    return picker;
}

/* NOLINTNEXTLINE(misc-no-recursion): a second reading has no third. */
void picker_free(struct picker *picker)
{
    if (picker == NULL)
        return;
    picker_free(picker->second);
    scanner_free(&picker->scanner);
    arena_free(&picker->scratch);
    free(picker);
}

static bool has_room(struct picker *picker)
{
    struct frame *owner = picker->top->owner;

    if (picker->scratch.used <= owner->shape->max_bytes)
        return true;
    owner->pick.overflowed = true;
    return false;
}

/* A member's name is its own copy, so equal pointers mean the same key. */
static bool is_repeated(struct frame *frame, const char *name)
{
    for (struct value *each = frame->value->first; each; each = each->next) {
        if (each->key == name) {
            frame->owner->pick.repeated_key = name;
            return true;
        }
    }
    return false;
}

static bool wants_member(struct picker *picker)
{
    const struct scanner *scanner = &picker->scanner;
    struct frame *frame = picker->top;
    const struct shape_member *member =
        shape_find(frame->shape, scanner->text, scanner->len);
    const struct shape *shape =
        member != NULL ? member->shape : frame->shape->any_member;

    if (shape == NULL || (frame->unwanted && shape->sift == NULL) ||
        (!shape->essential && !has_room(picker)))
        return false;
    picker->member_shape = shape;
    picker->member_mark = picker->scratch.used;
    if (member != NULL) {
        picker->member_key = member->name;
        picker->member_key_len = member->name_len;
        return !is_repeated(frame, member->name);
    }
    picker->member_key =
        arena_text(&picker->scratch, scanner->text, scanner->len);
    picker->member_key_len = scanner->len;
    return true;
}

static bool hand_over(struct picker *picker, const struct shape *shape,
                      const struct pick *pick, size_t mark, struct error *err)
{
    bool ok = shape->take(picker->context, pick, err);

    arena_rewind(&picker->scratch, mark);
    return ok;
}

static struct value *new_value(struct picker *picker, enum token token)
{
    const struct scanner *scanner = &picker->scanner;
    struct value *value = arena_alloc(&picker->scratch, sizeof *value);

    *value = (struct value){ .type = (uint8_t)(token - TOKEN_OBJECT) };
    if (token == TOKEN_STRING || token == TOKEN_NUMBER) {
        value->text = arena_text(&picker->scratch, scanner->text, scanner->len);
        value->clipped = scanner->clipped;
    }
    return value;
}

_Static_assert(TOKEN_NULL - TOKEN_OBJECT == VALUE_NULL - VALUE_OBJECT,
               "new_value() needs tokens and value types in the same order");

static void open_frame(struct picker *picker, const struct shape *shape,
                       struct value *value, size_t mark)
{
    struct frame *parent = picker->top;
    struct frame *frame = ++picker->top;

    *frame = (struct frame){
        .shape = shape,
        .value = value,
        .tail = &value->first,
        .mark = mark,
        .owner = shape->take != NULL ? frame : parent->owner,
        .pick = { .value = value },
        .wanted_keys =
            shape->any_member != NULL ? EVERY_KEY : shape->named_keys,
    };
}

static bool close_frame(struct picker *picker, struct error *err)
{
    struct frame *frame = picker->top--;

    if (frame->owner != frame)
        return true;
    if (frame->unwanted && frame->pick.repeated_key == NULL) {
        arena_rewind(&picker->scratch, frame->mark);
        return true;
    }
    return hand_over(picker, frame->shape, &frame->pick, frame->mark, err);
}

/* NULL if there is no room for another element. */
static const struct shape *element_shape(struct picker *picker)
{
    const struct shape *list = picker->top->shape;

    if (list->element != NULL &&
        (list->element->take != NULL || list->element->choose != NULL))
        return list->element;
    /* An array where an object to take should be is taken empty. */
    if (list->take != NULL || !has_room(picker))
        return NULL;
    return list->element != NULL ? list->element : list;
}

static bool add_value(struct picker *picker, enum token token,
                      struct error *err)
{
    struct frame *parent = picker->top;
    bool is_element = value_is(parent->value, VALUE_ARRAY);
    bool is_container = token == TOKEN_OBJECT || token == TOKEN_ARRAY;
    const struct shape *shape =
        is_element ? element_shape(picker) : picker->member_shape;
    size_t mark = is_element ? picker->scratch.used : picker->member_mark;

    if (shape != NULL && shape->choose != NULL)
        shape = shape->choose(picker->context, &parent->owner->pick);
    if (shape == NULL) {
        if (is_container)
            scanner_skip_container(&picker->scanner);
        return true;
    }

    struct value *value = new_value(picker, token);
    if (!is_element) {
        value->key = picker->member_key;
        value->key_len = (uint32_t)picker->member_key_len;
    }
    if (shape->begin != NULL)
        shape->begin(picker->context);
    if (shape->take == NULL) {
        *parent->tail = value;
        parent->tail = &value->next;
    }
    if (is_container && shape->hollow)
        scanner_skip_container(&picker->scanner);
    if (is_container && !shape->hollow) {
        open_frame(picker, shape, value, mark);
    } else if (shape->take != NULL) {
        return hand_over(picker, shape, &(struct pick){ .value = value }, mark,
                         err);
    } else if (shape->diversion != NULL && token == TOKEN_STRING &&
               !is_element && strcmp(value->text, shape->diverting_text) == 0) {
        parent->shape = shape->diversion;
        parent->wanted_keys = parent->shape->named_keys;
    } else if (shape->sift != NULL && token == TOKEN_STRING && !is_element) {
        parent->pick.tag = shape->sift(value->text);
        parent->unwanted = parent->pick.tag == NULL;
        /* Only this same key again could change that. */
        if (parent->unwanted)
            parent->wanted_keys = (uint64_t)1
                                  << key_class(value->key, value->key_len);
    }
    return true;
}

/* It runs ahead of the first, and stops by itself where its object ends. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool feed_second(struct picker *picker, size_t offset, const char *bytes,
                        struct error *err)
{
    size_t used;
    bool ok =
        picker_feed(picker->second, bytes,
                    (size_t)(picker->scanner.end - bytes), offset, &used, err);

    if (picker_is_complete(picker->second)) {
        picker_free(picker->second);
        picker->second = NULL;
    }
    return ok;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool add_object(struct picker *picker, const char *bytes, size_t offset,
                       struct error *err)
{
    const struct frame *parent = picker->top;
    const char *start = picker->scanner.next - 1;

    if (!add_value(picker, TOKEN_OBJECT, err))
        return false;
    if (picker->top == parent || picker->top->shape->second_reading == NULL ||
        !picker->top->shape->wants_second_reading(picker->context))
        return true;
    picker->second =
        picker_new(picker->top->shape->second_reading, picker->context);
    return feed_second(picker, offset + (size_t)(start - bytes), start, err);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
bool picker_feed(struct picker *picker, const char *bytes, size_t len,
                 size_t offset, size_t *used, struct error *err)
{
    struct scanner *scanner = &picker->scanner;
    bool ok = true;

    scanner_feed(scanner, bytes, len < STOPS_MAX_BYTES ? len : STOPS_MAX_BYTES);
    if (picker->second != NULL)
        ok = feed_second(picker, offset, bytes, err);
    while (ok) {
        enum token token = scanner_next(scanner);

        if (token == TOKEN_KEY) {
            if (!wants_member(picker))
                scanner_skip_value(scanner, picker->top->wanted_keys);
        } else if (token == TOKEN_OBJECT) {
            ok = add_object(picker, bytes, offset, err);
        } else if (token > TOKEN_OBJECT) {
            ok = add_value(picker, token, err);
        } else if (token == TOKEN_CLOSE) {
            ok = close_frame(picker, err);
        } else {
            *used = (size_t)(scanner->next - bytes);
            if (token == TOKEN_TOO_DEEP)
                return error_set(err, ERROR_TOO_DEEP,
                                 "the JSON passes the limit of %d levels of "
                                 "nesting at byte %zu",
                                 SCANNER_MAX_DEPTH, offset + *used);
            return token == TOKEN_NONE ||
                   error_set(err, ERROR_MALFORMED,
                             "malformed JSON at byte %zu%s", offset + *used,
                             token == TOKEN_NOT_UTF8 ? ": the text is not UTF-8"
                                                     : "");
        }
    }
    return false;
}

bool picker_is_complete(const struct picker *picker)
{
    return picker->scanner.state == COMPLETE;
}

size_t picker_held_bytes(const struct picker *picker)
{
    size_t bytes = 0;

    for (; picker != NULL; picker = picker->second)
        bytes += picker->scratch.used + picker->scanner.partial.capacity;
    return bytes;
}
