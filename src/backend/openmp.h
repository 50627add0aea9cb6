#pragma once

#include "backend/backend.h"

/* Collective. It uses omp_get_max_threads() threads. */
bool openmp_create(Backend **backend, const BackendRequest *request, MPI_Comm comm, Error *error);
