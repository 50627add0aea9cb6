/* An estimate of the largest stable step. At each solution point,
 *
 *     1 / dt = convective (|v| + c + penalty speed) + viscous mu / rho,
 *
 * where the two stiffnesses belong to the element and hold all that does not change in a run. */
#pragma once

#include "config/case.h"
#include "element/mapping.h"
#include "mesh/mesh.h"

typedef struct {
    double convective, viscous;
} Stiffness;

/* For the elements of one shape. */
typedef struct {
    const Mesh *mesh;
    Shape shape;
    int points;
    const Mapping *mapping; /* at the solution points */
    double face_weights[MAX_FACES];
    Stiffness scale;
} Stability;

Stability stability_create(Arena *arena, const Mesh *mesh, const Case *setup, Shape shape);

/* `cell` indexes the mesh's Cells. Thread-safe. */
Stiffness stability_stiffness(const Stability *stability, int cell);

/* The LDG penalty damps a jump as a wave of this speed would. */
double stability_penalty_speed(const Physics *physics);
