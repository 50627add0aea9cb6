/* What the ranks and threads of this job can do, all working at once. */
#pragma once

#include "backend/backend.h"

typedef struct {
    double bytes_per_second; /* to and from main memory, or a device's */
    double flops_per_second; /* in the case's precision, with an FMA as two */
} Machine;

/* Collective. With `machine` NULL it only compiles its kernels. */
bool machine_measure(Machine *machine, Backend *backend, const Case *setup, Error *error);
