/* The published solution points of the triangle and the tetrahedron. */
#pragma once

#include "element/points.h"

/* `order` is at most MAX_SIMPLEX_ORDER. */
Points simplex_rule(Arena *arena, Shape shape, int order);
