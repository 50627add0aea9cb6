#pragma once

#include "kernels/physics/state.h"

enum { ANY_AXIS = -1, NORMAL_VARIABLES = DIMENSIONS + 1 };

typedef struct {
    real unit[DIMENSIONS];
    real area; /* |N| */
    int axis;  /* a constant: the one component that is not zero, or ANY_AXIS */
} Normal;

KERNEL_FUNCTION Normal normal_load(Field normals, int item, int point)
{
    Normal normal;
    EACH (d, DIMENSIONS)
        normal.unit[d] = field_load(normals, item, point, d);
    normal.area = field_load(normals, item, point, DIMENSIONS);
    normal.axis = ANY_AXIS;
    return normal;
}

KERNEL_FUNCTION real normal_dot(const Normal *normal, const real vector[DIMENSIONS])
{
    return normal->axis == ANY_AXIS ? vector_dot(normal->unit, vector)
                                    : normal->unit[normal->axis] * vector[normal->axis];
}

/* Component d of: vector + length n. */
KERNEL_FUNCTION real normal_add(const Normal *normal, int d, real length, real component)
{
    return normal->axis == ANY_AXIS || normal->axis == d
               ? real_fma(length, normal->unit[d], component)
               : component;
}
