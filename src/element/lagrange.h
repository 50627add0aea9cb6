/* Lagrange polynomials in extended precision. Those of the equispaced nodes have a closed form
 * and are well conditioned at our orders, so every other basis is expressed in them. */
#pragma once

#include "element/matrix.h"
#include "element/points.h"

/* In place of a direction to differentiate along. */
enum { LAGRANGE_VALUE = -1 };

/* The polynomial of the node with indices `node` in shape_lattice, or its derivative, at `x`. */
long double lagrange_equispaced(Shape shape, int order, const int node[3], const double *x,
                                int direction);

/* [to.count][from.count]: the basis through `from`, or its derivative, at `to`.
 * Without entries if `from` determines no basis. */
Matrix lagrange_matrix(Arena *arena, Shape shape, int order, Points from, Points to, int direction);
