#pragma once

#include "solver/solver.h"

/* Makes the face arrays hold the traces of the accepted state, as a step expects to find them. */
void stage_refresh_traces(Solver *solver);
