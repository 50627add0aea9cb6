#pragma once

#include "solver/solver.h"

/* Sorts some cells of one shape, given in the file's order, into the solver's ordering. */
void ordering_sort(const Solver *solver, Shape shape, int *cells, int count);
