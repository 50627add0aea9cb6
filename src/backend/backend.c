#include "backend/backend.h"

#include <string.h>

#include "backend/gpu.h"
#include "backend/inert.h"
#include "backend/openmp.h"
#include "base/macros.h"

const char *const phase_names[PHASE_COUNT] = {"flux", "update",    "boundary", "pack",
                                              "wait", "reduction", "output"};

bool backend_create(Backend **backend, const BackendRequest *request, MPI_Comm comm, Error *error)
{
    *backend = NULL;
    bool created = strcmp(request->name, "openmp") == 0
                       ? openmp_create(backend, request, comm, error)
                       : gpu_create(backend, request, comm, error);
    if (created && request->compile_only)
        inert_install(*backend);
    return created;
}

void backend_launch(Backend *backend, Phase phase, const Kernel *kernel, const void *arguments,
                    int argument_size, int count, int points)
{
    if (count > 0)
        backend->op.launch(backend, &(Launch){.kernel = kernel,
                                              .arguments = arguments,
                                              .argument_size = argument_size,
                                              .count = ROUND_UP(count, backend->width),
                                              .points = points,
                                              .phase = phase});
}

void backend_destroy(Backend *backend)
{
    if (backend)
        backend->op.destroy(backend);
}
