/* A growing array of pointers, which it does not own. Start from `{ 0 }`. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdlib.h>

#include "base/alloc.h"

struct list {
    void **items;
    size_t count;
    size_t capacity;
};

static inline void list_add(struct list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity > 0 ? list->capacity * 2 : 16;
        list->items =
            xrealloc(list->items, list->capacity * sizeof *list->items);
    }
    list->items[list->count++] = item;
}

/* For a list of strings. */
void list_sort_texts(struct list *list);

static inline void list_free(struct list *list)
{
    free(list->items);
    *list = (struct list){ 0 };
}

#endif
