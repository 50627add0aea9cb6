/* The order in which a stage runs its element kernels, worked out once from the links. */
#pragma once

#include "solver/solver.h"

typedef enum {
    SWEEP_BEHIND_TRACES, /* interior work, while the traces travel */
    SWEEP_HALO,          /* the flux pass of the elements that touch another rank */
    SWEEP_BEHIND_SHARES, /* the rest of the interior, while the shares travel */
    SWEEP_LAST,          /* the updates that had to wait for halos, boundaries or other threads */
    SWEEP_COUNT
} SweepName;

typedef struct Schedule {
    Sweep sweeps[SWEEP_COUNT];
} Schedule;

Schedule *schedule_create(Solver *solver);
