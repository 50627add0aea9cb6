#include "base/memory.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/macros.h"

static size_t read_limit(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return SIZE_MAX;
    char text[32];
    const size_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return limit ? limit : SIZE_MAX; /* "max" reads as 0 */
}

/* Shortens `group` as it climbs. */
static size_t lowest_limit(const char *root, const char *controller, char *group, const char *name)
{
    Arena arena = {0};
    size_t lowest = SIZE_MAX;
    for (char *end = strchr(group, '\n'); end; end = strrchr(group, '/')) {
        *end = '\0';
        const size_t limit = read_limit(
            arena_printf(&arena, "%s/sys/fs/cgroup%s%s/%s", root, controller, group, name));
        lowest = MIN(lowest, limit);
    }
    arena_free(&arena);
    return lowest;
}

size_t memory_of_job(const char *root)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "r");
    if (!groups)
        return SIZE_MAX;
    size_t lowest = SIZE_MAX;
    while (fgets(line, sizeof line, groups)) {
        /* Version 1 names the controller, as in "4:memory:/job"; version 2 has "0::/job". */
        char *group = strchr(line, '/');
        size_t limit = SIZE_MAX;
        if (strstr(line, ":memory:/"))
            limit = lowest_limit(root, "/memory", group, "memory.limit_in_bytes");
        else if (strstr(line, "0::/") == line)
            limit = lowest_limit(root, "", group, "memory.max");
        lowest = MIN(lowest, limit);
    }
    fclose(groups);
    return lowest;
}

size_t memory_per_rank(int ranks_on_node)
{
    const size_t node = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    const size_t job = memory_of_job("");
    struct rlimit addresses, data;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    const size_t limit = MIN(addresses.rlim_cur, data.rlim_cur);
    return MIN(MIN(node, job) / (size_t)ranks_on_node, limit);
}
