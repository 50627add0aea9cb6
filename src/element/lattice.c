#include "element/lattice.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "element/basis.h"
#include "element/factors.h"

LatticeDerivative lattice_create_derivative(Arena *arena, Shape shape, int order, int direction)
{
    Factors factors = factors_of(shape);
    int f = 0, stride = 1;
    while (f + 1 < factors.count && factors.list[f + 1].axis <= direction)
        stride *= shape_points(factors.list[f++].shape, order);

    Factor factor = factors.list[f];
    Points nodes = points_equispaced(arena, factor.shape, order);
    const double *matrices = basis_derivatives(arena, factor.shape, order, nodes, nodes);
    ptrdiff_t size = (ptrdiff_t)nodes.count * nodes.count;
    return (LatticeDerivative){shape_points(shape, order), nodes.count, stride,
                               matrices + (direction - factor.axis) * size};
}

void lattice_differentiate(const LatticeDerivative *derivative, const Vector *field, Vector *out)
{
    int count = derivative->count, stride = derivative->stride;
    for (int first = 0; first < derivative->nodes; first += count * stride) {
        const double *row = derivative->matrix;
        for (int i = 0; i < count; i++, row += count)
            for (int j = 0; j < stride; j++)
                *out++ = vector_combine(row, count, field + first + j, stride);
    }
}

/* Sampling fixes the last factor's coordinate, which leaves a field on a section of the element,
 * then the factor's before it, and so on. Points are visited in an order in which neighbours share
 * their sections, so that any set with a product structure, faces included, reuses them. */
typedef struct {
    double position[3];
    int point;
    int changed_factor; /* the last whose coordinate differs from the visit before */
} Visit;

struct LatticeSampler {
    int visit_count, factor_count;
    Visit *visits;
    int count[3], stride[3];  /* each factor's nodes, and their spacing */
    const double *weights[3]; /* [visit][count] */
};

static int compare_visits(const void *left, const void *right)
{
    const Visit *a = left, *b = right;
    for (int d = 2; d > 0; d--)
        if (a->position[d] != b->position[d])
            return a->position[d] < b->position[d] ? -1 : 1;
    return a->point - b->point;
}

static Visit *plan_visits(Arena *arena, Factors factors, Points points)
{
    Visit *visits = ARENA_NEW(arena, Visit, points.count);
    for (int i = 0; i < points.count; i++) {
        memcpy(visits[i].position, points.positions[i], sizeof visits[i].position);
        visits[i].point = i;
    }
    qsort(visits, (size_t)points.count, sizeof *visits, compare_visits);
    for (int i = 0; i < points.count; i++)
        for (int f = 1; f < factors.count; f++) {
            int axis = factors.list[f].axis;
            if (i == 0 || visits[i].position[axis] != visits[i - 1].position[axis])
                visits[i].changed_factor = f;
        }
    return visits;
}

LatticeSampler *lattice_create_sampler(Arena *arena, Shape shape, int order, Points points)
{
    assert(order <= MAX_ORDER);
    Factors factors = factors_of(shape);
    LatticeSampler *sampler = ARENA_NEW(arena, LatticeSampler, 1);
    sampler->visit_count = points.count;
    sampler->factor_count = factors.count;
    sampler->visits = plan_visits(arena, factors, points);

    for (int f = 0, stride = 1; f < factors.count; stride *= sampler->count[f++]) {
        Factor factor = factors.list[f];
        Points nodes = points_equispaced(arena, factor.shape, order);
        Points targets = points_allocate(arena, points.count, false);
        for (int i = 0; i < points.count; i++)
            for (int d = 0; d < shape_info[factor.shape].dimensions; d++)
                targets.positions[i][d] = sampler->visits[i].position[factor.axis + d];
        sampler->count[f] = nodes.count;
        sampler->stride[f] = stride;
        sampler->weights[f] = basis_interpolation(arena, factor.shape, order, nodes, targets);
    }
    return sampler;
}

void lattice_sample(const LatticeSampler *sampler, const Vector *field, void *out, size_t stride,
                    int components)
{
    Vector sections[2][(MAX_ORDER + 1) * (MAX_ORDER + 1)];
    const Vector *inputs[3] = {sections[0], sections[1], NULL};
    inputs[sampler->factor_count - 1] = field;

    for (ptrdiff_t i = 0; i < sampler->visit_count; i++) {
        const Visit *visit = &sampler->visits[i];
        for (int f = visit->changed_factor; f > 0; f--) {
            int count = sampler->count[f], size = sampler->stride[f];
            for (int j = 0; j < size; j++)
                sections[f - 1][j] =
                    vector_combine(sampler->weights[f] + i * count, count, inputs[f] + j, size);
        }
        int count = sampler->count[0];
        Vector value = vector_combine(sampler->weights[0] + i * count, count, inputs[0], 1);
        double *target = (double *)((char *)out + (size_t)visit->point * stride);
        target[0] = value.c[0];
        if (components == 3) {
            target[1] = value.c[1];
            target[2] = value.c[2];
        }
    }
}
