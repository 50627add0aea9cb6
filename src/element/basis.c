#include "element/basis.h"

#include "element/factors.h"
#include "element/lagrange.h"

/* The factor's coordinates of `count` points, `stride` apart. */
static Points project(Arena *arena, Factor factor, Points points, int count, int stride)
{
    Points projected = points_allocate(arena, count, false);
    for (int i = 0, source = 0; i < count; i++, source += stride)
        for (int d = 0; d < shape_info[factor.shape].dimensions; d++)
            projected.positions[i][d] = points.positions[source][factor.axis + d];
    return projected;
}

static bool is_product(Factors factors, int order, Points points)
{
    for (int f = 0, stride = 1; f < factors.count; f++) {
        Factor factor = factors.list[f];
        int count = shape_points(factor.shape, order);
        for (int i = 0; i < points.count; i++) {
            int first_alike = i / stride % count * stride;
            for (int d = factor.axis; d < factor.axis + shape_info[factor.shape].dimensions; d++)
                if (points.positions[i][d] != points.positions[first_alike][d])
                    return false;
        }
        stride *= count;
    }
    return true;
}

/* Row by row, every product of an entry of `fast` with one of `slow`. */
static Matrix row_products(Arena *arena, Matrix fast, Matrix slow)
{
    Matrix product = matrix_zero(arena, fast.rows, fast.columns * slow.columns);
    for (int i = 0; i < fast.rows; i++)
        for (int j = 0; j < product.columns; j++)
            matrix_row(product, i)[j] =
                matrix_row(fast, i)[j % fast.columns] * matrix_row(slow, i)[j / fast.columns];
    return product;
}

/* Factor by factor where the points allow it, which spares a hex a system of 512 equations. */
static Matrix evaluate(Arena *arena, Shape shape, int order, Points from, Points to, int direction)
{
    Factors factors = factors_of(shape);
    if (!is_product(factors, order, from))
        return lagrange_matrix(arena, shape, order, from, to, direction);

    Matrix product = {.columns = 1};
    for (int f = 0; f < factors.count; f++) {
        Factor factor = factors.list[f];
        int along = direction - factor.axis, count = shape_points(factor.shape, order);
        bool spans = along >= 0 && along < shape_info[factor.shape].dimensions;
        Matrix part = lagrange_matrix(
            arena, factor.shape, order, project(arena, factor, from, count, product.columns),
            project(arena, factor, to, to.count, 1), spans ? along : LAGRANGE_VALUE);
        if (!part.entries)
            return part;
        product = f == 0 ? part : row_products(arena, product, part);
    }
    return product;
}

static bool fill(double *out, Shape shape, int order, Points from, Points to, int direction)
{
    Arena scratch = {0};
    Matrix matrix = evaluate(&scratch, shape, order, from, to, direction);
    bool exists = matrix.entries != NULL;
    matrix_round(matrix, out);
    arena_free(&scratch);
    return exists;
}

double *basis_interpolation(Arena *arena, Shape shape, int order, Points from, Points to)
{
    double *matrix = ARENA_NEW(arena, double, ((ptrdiff_t)to.count * from.count));
    return fill(matrix, shape, order, from, to, LAGRANGE_VALUE) ? matrix : NULL;
}

double *basis_derivatives(Arena *arena, Shape shape, int order, Points from, Points to)
{
    int dimensions = shape_info[shape].dimensions;
    ptrdiff_t size = (ptrdiff_t)to.count * from.count;
    double *matrices = ARENA_NEW(arena, double, (size * dimensions));
    for (int d = 0; d < dimensions; d++)
        if (!fill(matrices + d * size, shape, order, from, to, d))
            return NULL;
    return matrices;
}
