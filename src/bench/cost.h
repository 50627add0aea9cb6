/* A model of the work of the two element kernels, as docs/layouts.md states it. */
#pragma once

#include "solver/solver.h"

typedef struct {
    double flops;
    double touched_bytes; /* every array that it reads or writes, once in each direction */
    double bytes;         /* those of them that have to come from memory, or go there */
} KernelCost;

typedef struct {
    KernelCost flux, update;
} StageCost;

/* Collective. Of all ranks, padding lanes included, in the mean stage of a step. */
StageCost cost_of_stage(const Solver *solver);
