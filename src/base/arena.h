/* An arena owns allocations and frees them together, which keeps error paths short.
 * Start one as `Arena arena = {0}`; it may be moved by assignment. Running out of memory aborts. */
#pragma once

#include <stddef.h>

typedef struct {
    struct Allocation *newest;
} Arena;

/* Zeroed, and never NULL, even for a count of 0. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, (size_t)(count), sizeof(type)))

/* Like realloc: `data` may be NULL, and added room is not zeroed. */
void *arena_resize(Arena *arena, void *data, size_t count, size_t size);

/* Frees one allocation early. */
void arena_release(Arena *arena, void *data);

char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Frees everything and leaves the arena ready for use. */
void arena_free(Arena *arena);
