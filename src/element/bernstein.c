#include "element/bernstein.h"

#include <math.h>

static long double factorial(int n)
{
    long double product = 1;
    for (; n > 1; n--)
        product *= n;
    return product;
}

static long double multinomial(int total, const int parts[4])
{
    return factorial(total) /
           (factorial(parts[0]) * factorial(parts[1]) * factorial(parts[2]) * factorial(parts[3]));
}

Bernstein bernstein_of_face(Arena *arena, Shape shape, int order, const int *vertices)
{
    Bernstein basis = {.order = order, .count = shape_points(shape, order)};
    basis.powers = arena_allocate(arena, (size_t)basis.count, sizeof *basis.powers);
    int(*lattice)[3] = arena_allocate(arena, (size_t)basis.count, sizeof *lattice);
    shape_lattice(shape, order, lattice);
    for (int n = 0; n < basis.count; n++) {
        basis.powers[n][vertices[0]] = order - lattice[n][0] - lattice[n][1] - lattice[n][2];
        for (int d = 0; d < shape_info[shape].dimensions; d++)
            basis.powers[n][vertices[d + 1]] = lattice[n][d];
    }
    return basis;
}

Bernstein bernstein_of(Arena *arena, Shape shape, int order)
{
    return bernstein_of_face(arena, shape, order, (int[]){0, 1, 2, 3});
}

Matrix bernstein_values(Arena *arena, Shape shape, int order, Points points)
{
    Bernstein basis = bernstein_of(arena, shape, order);
    Matrix values = matrix_zero(arena, basis.count, points.count);
    for (int n = 0; n < basis.count; n++)
        for (int i = 0; i < points.count; i++) {
            long double value = multinomial(order, basis.powers[n]), rest = 1;
            for (int d = 0; d < shape_info[shape].dimensions; d++) {
                long double coordinate = (points.positions[i][d] + 1.0L) / 2;
                value *= powl(coordinate, basis.powers[n][d + 1]);
                rest -= coordinate;
            }
            matrix_row(values, n)[i] = value * powl(rest, basis.powers[n][0]);
        }
    return values;
}

Matrix bernstein_integrals(Arena *arena, Bernstein left, Bernstein right, int dimensions)
{
    int order = left.order;
    bool spanned[4] = {false};
    for (int j = 0; j < right.count; j++)
        for (int v = 0; v < 4; v++)
            spanned[v] |= right.powers[j][v] > 0;

    Matrix integrals = matrix_zero(arena, left.count, right.count);
    long double each = (1 << dimensions) * factorial(2 * order) / factorial(2 * order + dimensions);
    for (int i = 0; i < left.count; i++)
        for (int j = 0; j < right.count; j++) {
            int sum[4];
            bool vanishes = false;
            for (int v = 0; v < 4; v++) {
                sum[v] = left.powers[i][v] + right.powers[j][v];
                vanishes |= sum[v] > 0 && !spanned[v];
            }
            if (!vanishes)
                matrix_row(integrals, i)[j] = each * multinomial(order, left.powers[i]) *
                                              multinomial(order, right.powers[j]) /
                                              multinomial(2 * order, sum);
        }
    return integrals;
}
