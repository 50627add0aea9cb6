/* The lift, M^-1 B, is formed in the Bernstein basis, whose integrals have a closed form. With a
 * quadrature rule held in doubles it would lose two digits at the highest orders. */
#include "element/operators.h"

#include "element/bernstein.h"
#include "element/lagrange.h"

typedef struct {
    Arena scratch;
    Shape shape;
    LinePoints family;
    int order;
    Points solution;
} Element;

typedef struct {
    const double *normal;
    Points flux;         /* in the element's coordinates */
    Bernstein basis;     /* the element's polynomials that do not vanish on the face */
    Matrix basis_values; /* [basis][flux] */
} Face;

static Face line_end(Element *element, int end)
{
    Arena *arena = &element->scratch;
    Face face = {.normal = shape_info[SHAPE_LINE].vertices[end],
                 .flux = points_allocate(arena, 1, false),
                 .basis = {element->order, 1, arena_allocate(arena, 1, sizeof(int[4]))},
                 .basis_values = matrix_zero(arena, 1, 1)};
    face.flux.positions[0][0] = face.normal[0];
    face.basis.powers[0][end] = element->order;
    face.basis_values.entries[0] = 1;
    return face;
}

static Face simplex_face(Element *element, int face)
{
    Arena *arena = &element->scratch;
    const ShapeFace *info = &shape_info[element->shape].faces[face];
    Points flux = points_for_solution(arena, info->shape, element->family, element->order);
    return (Face){.normal = info->normal,
                  .flux = points_on_face(arena, element->shape, face, flux),
                  .basis = bernstein_of_face(arena, info->shape, element->order, info->vertices),
                  .basis_values = bernstein_values(arena, info->shape, element->order, flux)};
}

/* [points][face_points]. It spoils the face's basis values. */
static Matrix lift_of(Element *element, Face face)
{
    Arena *arena = &element->scratch;
    int dimensions = shape_info[element->shape].dimensions;
    Bernstein basis = bernstein_of(arena, element->shape, element->order);
    Matrix modes = bernstein_integrals(arena, basis, face.basis, dimensions - 1);
    matrix_solve(bernstein_integrals(arena, basis, basis, dimensions), modes);

    Matrix values = bernstein_values(arena, element->shape, element->order, element->solution);
    Matrix transpose = matrix_multiply(arena, matrix_transpose(arena, modes), values);
    matrix_solve(face.basis_values, transpose);
    return matrix_transpose(arena, transpose);
}

static Matrix basis_at(Element *element, Points points, int direction)
{
    return lagrange_matrix(&element->scratch, element->shape, element->order, element->solution,
                           points, direction);
}

static void fill_tables(Element *element, FactorOperators *operators)
{
    ptrdiff_t size = (ptrdiff_t)operators->points * operators->points;
    ptrdiff_t face_size = (ptrdiff_t)operators->points * operators->face_points;
    int dimensions = operators->dimensions;
    Matrix divergence[3];
    for (int d = 0; d < dimensions; d++) {
        divergence[d] = basis_at(element, element->solution, d);
        matrix_round(divergence[d], operators->derivative + d * size);
    }
    for (int f = 0; f < operators->faces; f++) {
        Face face = element->shape == SHAPE_LINE ? line_end(element, f) : simplex_face(element, f);
        Matrix lift = lift_of(element, face), trace = basis_at(element, face.flux, LAGRANGE_VALUE);
        Matrix lifted_trace = matrix_multiply(&element->scratch, lift, trace);
        matrix_round(trace, operators->trace + f * face_size);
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
