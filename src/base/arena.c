#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

typedef struct Allocation {
    struct Allocation *older, *newer;
    max_align_t data[];
} Allocation;

static size_t bytes_with_header(size_t count, size_t size)
{
    if (size && count > (PTRDIFF_MAX - sizeof(Allocation)) / size)
        error_abort("out of memory: %zu items of %zu bytes cannot be addressed", count, size);
    return sizeof(Allocation) + count * size;
}

static void *attach(Arena *arena, Allocation *allocation, size_t bytes)
{
    if (!allocation)
        error_abort("out of memory asking for %zu bytes; use more nodes or a smaller case", bytes);
    allocation->older = arena->newest;
    allocation->newer = NULL;
    if (arena->newest)
        arena->newest->newer = allocation;
    arena->newest = allocation;
    return allocation->data;
}

static Allocation *detach(Arena *arena, void *data)
{
    if (!data)
        return NULL;
    Allocation *allocation = (Allocation *)((char *)data - offsetof(Allocation, data));
    if (allocation->older)
        allocation->older->newer = allocation->newer;
    if (allocation->newer)
        allocation->newer->older = allocation->older;
    else
        arena->newest = allocation->older;
    return allocation;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes = bytes_with_header(count, size);
    return attach(arena, calloc(1, bytes), bytes);
}

void *arena_resize(Arena *arena, void *data, size_t count, size_t size)
{
    size_t bytes = bytes_with_header(count, size);
    return attach(arena, realloc(detach(arena, data), bytes), bytes);
}

void arena_release(Arena *arena, void *data)
{
    free(detach(arena, data));
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);

    char *text = ARENA_NEW(arena, char, size);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        Allocation *allocation = arena->newest;
        arena->newest = allocation->older;
        free(allocation);
    }
}
