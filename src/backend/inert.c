#include "backend/inert.h"

#include "backend/host_memory.h"

static const Kernel *find_nothing(Backend *backend, Module *module, const char *name)
{
    (void)backend, (void)module, (void)name;
    return NULL;
}

static size_t no_limit(Backend *backend)
{
    (void)backend;
    return (size_t)-1;
}

static void launch_nothing(Backend *backend, const Launch *launch)
{
    (void)backend, (void)launch;
}

static void sweep_nothing(Backend *backend, const Sweep *sweep, Poll poll)
{
    (void)backend, (void)sweep, (void)poll;
}

static void reduce_nothing(Backend *backend, const Kernel *kernel, const ReduceArguments *arguments,
                           Reduction *result)
{
    (void)backend, (void)kernel, (void)arguments;
    *result = (Reduction){.extreme.key = NO_KEY};
}

void inert_install(Backend *backend)
{
    host_memory_install(backend);
    backend->op.find = find_nothing;
    backend->op.available_bytes = no_limit;
    backend->op.launch = launch_nothing;
    backend->op.sweep = sweep_nothing;
    backend->op.reduce = reduce_nothing;
}
