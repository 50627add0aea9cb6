/* Whole files. None of these is collective. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Reads a regular file of at most `limit` bytes into `arena`, followed by a NUL. */
bool file_read(Arena *arena, const char *path, size_t limit, char **data, size_t *size,
               Error *error);

/* A name beside `path` that no other process uses, to write under before file_commit. */
char *file_temporary_name(Arena *arena, const char *path);

/* Flushes `temporary` to disk and renames it to `path`; on failure it is removed. */
bool file_commit(const char *temporary, const char *path, Error *error);

/* Replaces `path` with the data, whole or not at all. */
bool file_write(const char *path, const void *data, size_t size, Error *error);

/* Bad input unless `path` could be created or replaced. Leaves nothing behind. */
bool file_check_writable(const char *path, Error *error);

/* Whether both names exist and lead to one file. */
bool file_is_same(const char *a, const char *b);

/* Makes the folders before the last slash, as far as it can; opening the file reports a failure. */
void file_make_parents(const char *path, unsigned mode);
