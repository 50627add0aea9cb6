#include "backend/backend.h"

#include <string.h>

#include "backend/gpu.h"
#include "backend/inert.h"
#include "backend/openmp.h"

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

void backend_destroy(Backend *backend)
{
    if (backend)
        backend->op.destroy(backend);
}
