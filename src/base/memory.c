#include "base/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/macros.h"

size_t memory_per_rank(int ranks_on_node)
{
    const size_t node = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit addresses, data;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    const size_t limit = MIN(addresses.rlim_cur, data.rlim_cur);
    return MIN(node / (size_t)ranks_on_node, limit);
}
