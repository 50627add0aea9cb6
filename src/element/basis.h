/* Lagrange bases of degree `order` through shape_points(shape, order) points.
 * Matrices are row-major and live in `arena`. They are NULL if `from` determines no basis, which
 * can only happen to points from outside this module. */
#pragma once

#include "element/points.h"

/* [to.count][from.count] */
double *basis_interpolation(Arena *arena, Shape shape, int order, Points from, Points to);

/* [dimensions][to.count][from.count] */
double *basis_derivatives(Arena *arena, Shape shape, int order, Points from, Points to);
