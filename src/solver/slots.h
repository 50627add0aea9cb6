/* Gives every face a slot in the face arrays, and links it to the slot across from it. */
#pragma once

#include "solver/halo.h"

typedef struct {
    int count;
    HaloFace *faces;
} HaloFaces;

/* Collective. Allocates the face arrays, fills the groups' links, and forms the patches, without
 * their kernels and geometry. Returns, in `arena`, the faces that are shared with other ranks. */
HaloFaces slots_assign(Solver *solver, Arena *arena);
