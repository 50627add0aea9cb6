/* The per-user cache of compiled kernels: MINIFR_CACHE, else minifr in the XDG cache folder.
 * It only ever saves time: a damaged entry is rebuilt, and an unwritable folder is passed over. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    char *data;
    size_t size;
} Blob;

typedef struct Compiler {
    /* All that decides the result beside the sources: the compiler, its flags and the target. */
    const char *identity;
    /* `source` is the path of an embedded file. The result goes in `arena`. */
    bool (*compile)(const struct Compiler *, const char *source, const char *parameters,
                    Arena *arena, Blob *object, Error *error);
    const void *context;
    /* Another target whose cached objects serve as well, or NULL. */
    const struct Compiler *alternative;
} Compiler;

/* Collective. Of the ranks with one identity, the first reads or compiles, and the rest receive. */
bool cache_get_object(const Compiler *compiler, const char *source, const char *parameters,
                      MPI_Comm comm, Arena *arena, Blob *object, Error *error);

/* Small notes under any key, for this rank alone. A NUL follows the data. */
bool cache_read(const char *key, Arena *arena, Blob *blob);
void cache_write(const char *key, Blob blob);

/* Whether cache_get_object would find the object on this rank. */
bool cache_has_object(const Compiler *compiler, const char *source, const char *parameters);

/* NULL if there is none that is private to this user. */
const char *cache_folder(Arena *arena);
