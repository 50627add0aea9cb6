#include "backend/c_compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/embedded.h"
#include "base/file.h"

#if defined(__aarch64__) || defined(__powerpc__)
#define ARCH_FLAG "-mcpu="
#else
#define ARCH_FLAG "-march="
#endif

/* Without contraction, an inline function gives the same bits wherever it is called. */
#define FLAGS "-std=gnu11 -O2 -fPIC -shared -pipe -ffp-contract=off -fno-math-errno"

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

static bool write_source(Arena *arena, const char *folder, const char *name, const char *text,
                         Error *error)
{
    char *path = arena_printf(arena, "%s/%s", folder, name);
    file_make_parents(path, 0700);
    FILE *stream = fopen(path, "w");
    const bool written = stream && fputs(text, stream) >= 0;
    return (stream && fclose(stream) == 0 && written) ||
           error_failure(error, "%s: cannot write it: %s; set TMPDIR to a folder with room", path,
                         strerror(errno));
}

static bool write_sources(Arena *arena, const char *folder, const char *parameters, Error *error)
{
    for (int i = 0; i < embedded_file_count; i++)
        if (!write_source(arena, folder, embedded_files[i].path, embedded_files[i].text, error))
            return false;
    return write_source(arena, folder, "parameters.h", parameters, error);
}

/* The command's words, split at white space with no shell, and then the paths. */
static char **command_line(Arena *arena, const char *command, const char *folder,
                           const char *source)
{
    char **words = ARENA_NEW(arena, char *, strlen(command) + 6), **next = words, *rest;
    char *text = arena_printf(arena, "%s", command);
    for (char *word = strtok_r(text, " \t\n", &rest); word; word = strtok_r(NULL, " \t\n", &rest))
        *next++ = word;
    *next++ = arena_printf(arena, "-I%s", folder);
    *next++ = arena_printf(arena, "%s/%s", folder, source);
    *next++ = "-o";
    *next++ = arena_printf(arena, "%s/kernels.so", folder);
    *next = "-lm";
    return words;
}

static bool run(Arena *arena, char **words, const char *log, Error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    const int problem = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (problem)
        return error_failure(error,
                             "cannot run the C compiler '%s': %s; name one in MINIFR_CC, or "
                             "fill the kernel cache with 'minifr precompile' where there is one",
                             words[0], strerror(problem));

    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status == 0)
        return true;
    Blob output = {.data = ""};
    file_read(arena, log, SIZE_MAX, &output.data, &output.size, error);
    return error_failure(error,
                         "'%s' could not compile the kernels; check MINIFR_CC, MINIFR_CFLAGS "
                         "and --arch. It said:\n%s",
                         words[0], output.data);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info, (void)type, (void)place;
    return remove(path);
}

static bool compile(const Compiler *compiler, const char *source, const char *parameters,
                    Arena *arena, Blob *object, Error *error)
{
    const char *parent = variable_or("TMPDIR", "/tmp");
    char *folder = arena_printf(arena, "%s/minifr-XXXXXX", parent);
    if (!mkdtemp(folder))
        return error_failure(error, "%s: cannot make a folder to compile in: %s; set TMPDIR",
                             parent, strerror(errno));
    const bool ok = write_sources(arena, folder, parameters, error) &&
                    run(arena, command_line(arena, compiler->context, folder, source),
                        arena_printf(arena, "%s/log", folder), error) &&
                    file_read(arena, arena_printf(arena, "%s/kernels.so", folder), SIZE_MAX,
                              &object->data, &object->size, error);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return ok;
}

Compiler *c_compiler_create(Arena *arena, const char *arch, const char *features)
{
    const char *command =
        arena_printf(arena, "%s " FLAGS " " ARCH_FLAG "%s %s", variable_or("MINIFR_CC", "cc"), arch,
                     variable_or("MINIFR_CFLAGS", ""));
    Compiler *compiler = ARENA_NEW(arena, Compiler, 1);
    *compiler = (Compiler){.identity = arena_printf(arena, "%s\n%s", command, features),
                           .compile = compile,
                           .context = command};
    return compiler;
}
