#pragma once

#include "solver/solver.h"

/* Collective. Divides the rank's cells into the solver's groups and orders each. It takes no device
 * memory, so that the case's size can be checked first. */
void groups_form(Solver *solver);

/* The registers and the keys. */
void groups_allocate(Solver *solver, Group *group);
