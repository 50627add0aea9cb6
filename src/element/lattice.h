/* Vector fields given at an element's equispaced nodes, differentiated and interpolated one factor
 * at a time (sum factorisation). Only the two create functions allocate. */
#pragma once

#include "element/points.h"
#include "element/vector.h"

enum { MAX_LATTICE_NODES = (MAX_ORDER + 1) * (MAX_ORDER + 1) * (MAX_ORDER + 1) };

typedef struct {
    int nodes;            /* of the element */
    int count, stride;    /* the nodes of the factor that spans the direction, and their spacing */
    const double *matrix; /* [count][count] */
} LatticeDerivative;

LatticeDerivative lattice_create_derivative(Arena *arena, Shape shape, int order, int direction);

/* Both arrays are [nodes]. */
void lattice_differentiate(const LatticeDerivative *derivative, const Vector *field, Vector *out);

typedef struct LatticeSampler LatticeSampler;

LatticeSampler *lattice_create_sampler(Arena *arena, Shape shape, int order, Points points);

/* Writes the field's value at point i to out + i * stride bytes: three doubles or, with
 * `components` 1, only the first. */
void lattice_sample(const LatticeSampler *sampler, const Vector *field, void *out, size_t stride,
                    int components);
