/* Three-component vectors. In 2D the last component is 0. */
#pragma once

#include <math.h>

typedef struct {
    double c[3];
} Vector;

static inline Vector vector_scale(double factor, Vector a)
{
    return (Vector){{factor * a.c[0], factor * a.c[1], factor * a.c[2]}};
}

static inline Vector vector_add(Vector a, Vector b)
{
    return (Vector){{a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2]}};
}

/* a + factor b */
static inline Vector vector_add_scaled(Vector a, double factor, Vector b)
{
    return (Vector){{a.c[0] + factor * b.c[0], a.c[1] + factor * b.c[1], a.c[2] + factor * b.c[2]}};
}

static inline Vector vector_subtract(Vector a, Vector b)
{
    return (Vector){{a.c[0] - b.c[0], a.c[1] - b.c[1], a.c[2] - b.c[2]}};
}

static inline double vector_dot(Vector a, Vector b)
{
    return a.c[0] * b.c[0] + a.c[1] * b.c[1] + a.c[2] * b.c[2];
}

static inline double vector_distance(Vector a, Vector b)
{
    const Vector gap = vector_subtract(a, b);
    return sqrt(vector_dot(gap, gap));
}

static inline Vector vector_cross(Vector a, Vector b)
{
    return (Vector){{a.c[1] * b.c[2] - a.c[2] * b.c[1], a.c[2] * b.c[0] - a.c[0] * b.c[2],
                     a.c[0] * b.c[1] - a.c[1] * b.c[0]}};
}

/* The weighted sum of `count` vectors that lie `stride` apart. */
static inline Vector vector_combine(const double *weights, int count, const Vector *terms,
                                    int stride)
{
    Vector sum = {{0}};
    for (int k = 0; k < count; k++, terms += stride)
        sum = vector_add_scaled(sum, weights[k], *terms);
    return sum;
}
