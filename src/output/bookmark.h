/* What a restart needs beside the solution. It travels as the ini text in a file's /stats, under
 * PyFR's names where PyFR has them. */
#pragma once

#include "solver/clock.h"

enum { NUMBER_UNKNOWN = -1 };

typedef struct {
    Clock clock;
    int64_t *output_numbers; /* [writer]: the {n} of its next file, or NUMBER_UNKNOWN */
} Bookmark;

/* That of a fresh run. */
Bookmark bookmark_start(Arena *arena, const Case *setup);

const char *bookmark_print(Arena *arena, const Bookmark *bookmark, const Case *setup);

/* Collective. `stats` is that of the solution file `path`, which may be PyFR's. Where `setup` has
 * another controller or fixed step than the earlier run, it wins. */
bool bookmark_read(Bookmark *bookmark, Arena *arena, const char *path, const char *stats,
                   const Case *setup, MPI_Comm comm, Error *error);
