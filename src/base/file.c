#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"

bool file_read(Arena *arena, const char *path, size_t limit, char **data, size_t *size,
               Error *error)
{
    struct stat info;
    if (stat(path, &info))
        return error_input(error, "%s: cannot read it: %s", path, strerror(errno));
    if (!S_ISREG(info.st_mode))
        return error_input(error, "%s: not a regular file", path);
    *size = (size_t)info.st_size;
    if (*size > limit)
        return error_input(error, "%s: its size, %s, is over the limit of %s", path,
                           log_bytes((double)*size).text, log_bytes((double)limit).text);

    FILE *stream = fopen(path, "rb");
    if (!stream)
        return error_input(error, "%s: cannot read it: %s", path, strerror(errno));
    *data = ARENA_NEW(arena, char, *size + 1);
    bool whole = fread(*data, 1, *size, stream) == *size;
    fclose(stream);
    return whole || error_input(error, "%s: cannot read it to its end", path);
}

char *file_temporary_name(Arena *arena, const char *path)
{
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    return arena_printf(arena, "%s.%s-%ld.partial", path, host, (long)getpid());
}

static bool abandon(const char *temporary, const char *path, Error *error)
{
    error_failure(error, "%s: cannot write it: %s", path, strerror(errno));
    unlink(temporary);
    return false;
}

bool file_commit(const char *temporary, const char *path, Error *error)
{
    int descriptor = open(temporary, O_WRONLY);
    if (descriptor < 0)
        return abandon(temporary, path, error);
    bool flushed = fsync(descriptor) == 0;
    bool closed = close(descriptor) == 0;
    return (flushed && closed && rename(temporary, path) == 0) || abandon(temporary, path, error);
}

bool file_write(const char *path, const void *data, size_t size, Error *error)
{
    Arena arena = {0};
    const char *temporary = file_temporary_name(&arena, path);
    FILE *stream = fopen(temporary, "wb");
    bool written = stream && fwrite(data, 1, size, stream) == size;
    bool closed = stream && fclose(stream) == 0;
    bool ok =
        written && closed ? file_commit(temporary, path, error) : abandon(temporary, path, error);
    arena_free(&arena);
    return ok;
}

bool file_check_writable(const char *path, Error *error)
{
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return error_input(error, "%s: cannot write it: not a regular file", path);

    Arena arena = {0};
    const char *temporary = file_temporary_name(&arena, path);
    FILE *stream = fopen(temporary, "wb");
    if (stream) {
        fclose(stream);
        unlink(temporary);
    } else {
        error_input(error, "%s: cannot write in its folder: %s", path, strerror(errno));
    }
    arena_free(&arena);
    return stream != NULL;
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void file_make_parents(const char *path, unsigned mode)
{
    Arena arena = {0};
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(arena_printf(&arena, "%.*s", (int)(slash - path), path), mode);
    arena_free(&arena);
}
