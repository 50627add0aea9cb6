/* The CUDA and HIP backends. They are one implementation over two driver tables. */
#pragma once

#include "backend/backend.h"

/* Collective. For the names "cuda" and "hip", whether or not this build has them. */
bool gpu_create(Backend **backend, const BackendRequest *request, MPI_Comm comm, Error *error);

/* Says for each GPU backend whether it was built, and lists its devices or why there are none. */
void gpu_print_info(void);
