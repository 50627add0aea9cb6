/* Metrics, normals and positions, from the mesh into the backend's memory. */
#pragma once

#include "solver/solver.h"

/* A tangled element is bad input. Not collective. */
bool geometry_for_group(Solver *solver, Group *group, Error *error);

/* Records that error for one of the mesh's cells. Returns false. */
bool geometry_refuse_tangled(const Mesh *mesh, Shape shape, int cell, Error *error);

void geometry_for_patch(Solver *solver, Patch *patch);
