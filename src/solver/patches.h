#pragma once

#include "solver/solver.h"

/* Collective. Gives a patch that has its faces all else that it needs: geometry and kernels. */
bool patch_prepare(Solver *solver, Patch *patch, Error *error);
