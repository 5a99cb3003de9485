#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocated(void *memory)
{
    if (memory == NULL) {
        fputs("nodebounds: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *xmalloc(size_t bytes)
{
    return allocated(malloc(bytes > 0 ? bytes : 1));
}

void *xcalloc(size_t count, size_t bytes)
{
    return allocated(calloc(count > 0 ? count : 1, bytes));
}

void *xrealloc(void *memory, size_t bytes)
{
    return allocated(realloc(memory, bytes > 0 ? bytes : 1));
}

char *xstrdup(const char *text)
{
    return allocated(strdup(text));
}

char *xstrndup(const char *text, size_t len)
{
    return allocated(strndup(text, len));
}
