#pragma once

#include "base/shape.h"

/* A rank's solution on the host: for each shape, [element][variable][point] with elements in the
 * Mesh's order and points as points_for_solution, as floats or doubles by the case's precision. */
typedef struct {
    void *values[ELEMENT_SHAPES];
} HostSolution;
