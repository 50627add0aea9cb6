#include "element/operators.h"

#include <assert.h>

#include "element/lagrange.h"

typedef struct {
    Arena scratch;
    Shape shape;
    LinePoints family;
    int order;
    Points solution;
} Element;

typedef struct {
    Matrix trace;   /* [face_points][points] */
    Matrix moments; /* B: [points][face_points] */
    const double *normal;
} Face;

static Matrix basis_at(Element *element, Points points, int direction)
{
    return lagrange_matrix(&element->scratch, element->shape, element->order, element->solution,
                           points, direction);
}

/* The integral of each column of `left` times each of `right`; rows belong to the rule's points. */
static Matrix integrate(Arena *arena, Points rule, Matrix left, Matrix right)
{
    Matrix weighted = matrix_transpose(arena, left);
    for (int i = 0; i < weighted.rows; i++)
        for (int q = 0; q < rule.count; q++)
            matrix_row(weighted, i)[q] *= rule.weights[q];
    return matrix_multiply(arena, weighted, right);
}

static Matrix inverse_mass(Element *element)
{
    Arena *arena = &element->scratch;
    Points rule = points_for_quadrature(arena, element->shape, POINTS_GAUSS, 2 * element->order);
    Matrix basis = basis_at(element, rule, LAGRANGE_VALUE);
    Matrix inverse = matrix_zero(arena, basis.columns, basis.columns);
    for (int i = 0; i < inverse.rows; i++)
        matrix_row(inverse, i)[i] = 1;
    bool regular = matrix_solve(integrate(arena, rule, basis, basis), inverse);
    assert(regular);
    (void)regular;
    return inverse;
}

static Face line_end(Element *element, int end)
{
    const double *vertex = shape_info[SHAPE_LINE].vertices[end];
    double position[1][3] = {{vertex[0]}};
    Matrix trace = basis_at(element, (Points){1, position, NULL}, LAGRANGE_VALUE);
    return (Face){trace, matrix_transpose(&element->scratch, trace), vertex};
}

static Face simplex_face(Element *element, int face)
{
    Arena *arena = &element->scratch;
    const ShapeFace *info = &shape_info[element->shape].faces[face];
    Points flux = points_for_solution(arena, info->shape, element->family, element->order);
    Points rule = points_for_quadrature(arena, info->shape, POINTS_GAUSS, 2 * element->order);

    Matrix inside =
        basis_at(element, points_on_face(arena, element->shape, face, rule), LAGRANGE_VALUE);
    Matrix on_face =
        lagrange_matrix(arena, info->shape, element->order, flux, rule, LAGRANGE_VALUE);
    return (Face){.trace = basis_at(element, points_on_face(arena, element->shape, face, flux),
                                    LAGRANGE_VALUE),
                  .moments = integrate(arena, rule, inside, on_face),
                  .normal = info->normal};
}

static void fill_tables(Element *element, FactorOperators *operators)
{
    ptrdiff_t size = (ptrdiff_t)operators->points * operators->points;
    ptrdiff_t face_size = (ptrdiff_t)operators->points * operators->face_points;
    int dimensions = operators->dimensions;
    Matrix divergence[3], inverse = inverse_mass(element);
    for (int d = 0; d < dimensions; d++) {
        divergence[d] = basis_at(element, element->solution, d);
        matrix_round(divergence[d], operators->derivative + d * size);
    }
    for (int f = 0; f < operators->faces; f++) {
        Face face = element->shape == SHAPE_LINE ? line_end(element, f) : simplex_face(element, f);
        Matrix lift = matrix_multiply(&element->scratch, inverse, face.moments);
        Matrix lifted_trace = matrix_multiply(&element->scratch, lift, face.trace);
        matrix_round(face.trace, operators->trace + f * face_size);
        matrix_round(lift, operators->lift + f * face_size);
        for (int d = 0; d < dimensions; d++)
            for (ptrdiff_t i = 0; i < size; i++)
                divergence[d].entries[i] -= face.normal[d] * lifted_trace.entries[i];
    }
    for (int d = 0; d < dimensions; d++)
        matrix_round(divergence[d], operators->divergence + d * size);
}

/* Makes a table read backwards exactly `sign` times itself. */
static void mirror(double *table, int size, double sign)
{
    for (int i = 0, j = size - 1; i <= j; i++, j--) {
        double mean = (table[i] + sign * table[j]) / 2;
        table[j] = mean == 0 ? 0 : sign * mean;
        table[i] = mean;
    }
}

/* The kernels split a line's tables into even and odd parts, which takes exact symmetry. */
static void mirror_line(FactorOperators *line)
{
    mirror(line->derivative, line->points * line->points, -1);
    mirror(line->divergence, line->points * line->points, -1);
    mirror(line->trace, 2 * line->points, 1);
    mirror(line->lift, 2 * line->points, 1);
}

FactorOperators operators_for_factor(Arena *arena, Shape shape, LinePoints family, int order)
{
    const ShapeInfo *info = &shape_info[shape];
    bool is_line = shape == SHAPE_LINE;
    FactorOperators operators = {
        .dimensions = info->dimensions,
        .points = shape_points(shape, order),
        .faces = is_line ? 2 : info->face_count,
        .face_points = is_line ? 1 : shape_points(info->faces[0].shape, order),
    };
    int volume_size = operators.dimensions * operators.points * operators.points;
    int surface_size = operators.faces * operators.face_points * operators.points;
    operators.derivative = ARENA_NEW(arena, double, volume_size);
    operators.divergence = ARENA_NEW(arena, double, volume_size);
    operators.trace = ARENA_NEW(arena, double, surface_size);
    operators.lift = ARENA_NEW(arena, double, surface_size);

    Element element = {.shape = shape, .family = family, .order = order};
    element.solution = points_for_solution(&element.scratch, shape, family, order);
    fill_tables(&element, &operators);
    arena_free(&element.scratch);
    if (is_line)
        mirror_line(&operators);
    return operators;
}
