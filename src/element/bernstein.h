/* The Bernstein basis of a line, a triangle or a tetrahedron, whose integrals have a closed form.
 */
#pragma once

#include "element/matrix.h"
#include "element/points.h"

/* Products of powers of a simplex's barycentric coordinates, one for each vertex, scaled so that
 * they add up to 1. */
typedef struct {
    int order, count;
    int (*powers)[4];
} Bernstein;

Bernstein bernstein_of(Arena *arena, Shape shape, int order);

/* The basis of a face's `shape`, in terms of the element's `vertices` that it spans. */
Bernstein bernstein_of_face(Arena *arena, Shape shape, int order, const int *vertices);

/* [basis][points] */
Matrix bernstein_values(Arena *arena, Shape shape, int order, Points points);

/* [left][right]: the integrals of their products over the reference simplex, of `dimensions`, that
 * `right` lives on. */
Matrix bernstein_integrals(Arena *arena, Bernstein left, Bernstein right, int dimensions);
