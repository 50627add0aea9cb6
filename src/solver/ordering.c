/* The locality order is a Morton curve on a grid as fine as the mean cell, so that on a box a batch
 * is a small brick. It runs from left sides towards right sides. An update waits for the flux pass
 * of its left neighbours, and in this direction they have just had it. */
#include "solver/ordering.h"

#include <math.h>
#include <stdlib.h>

#include "base/macros.h"
#include "solver/cells.h"

enum { AXIS_BITS = 21 };

typedef struct {
    uint64_t key;
    int cell;
    double centre[3];
} Ranked;

typedef struct {
    double lower[3], upper[3]; /* of the centres */
    double size[3];            /* of a cell, summed and then averaged */
    double towards_right[3];
} Survey;

static void survey_cell(const Mesh *mesh, Shape shape, Ranked *item, Survey *survey)
{
    double reach[3] = {0};
    cell_centre(mesh, shape, item->cell, WHOLE_CELL, item->centre);
    for (int f = 0; f < shape_info[shape].face_count; f++) {
        double centre[3];
        cell_centre(mesh, shape, item->cell, f, centre);
        const bool is_left = cell_side(mesh, shape, item->cell, f) == SIDE_LEFT;
        for (int d = 0; d < 3; d++) {
            reach[d] = MAX(reach[d], fabs(centre[d] - item->centre[d]));
            survey->towards_right[d] += is_left ? centre[d] - item->centre[d] : 0;
        }
    }
    for (int d = 0; d < 3; d++) {
        survey->size[d] += 2 * reach[d];
        survey->lower[d] = MIN(survey->lower[d], item->centre[d]);
        survey->upper[d] = MAX(survey->upper[d], item->centre[d]);
    }
}

static uint64_t morton_key(const Survey *survey, int dimensions, double subdivisions,
                           const double centre[3])
{
    uint64_t key = 0;
    for (int d = 0; d < dimensions; d++) {
        const double distance = survey->towards_right[d] < 0 ? survey->upper[d] - centre[d]
                                                             : centre[d] - survey->lower[d];
        /* A box's centres fall in the middle of the finest cells, safe from noise in the nodes. */
        const uint64_t index = (uint64_t)((distance / survey->size[d] + 0.5) * subdivisions + 0.5);
        for (int bit = 0; bit < AXIS_BITS; bit++)
            key |= (index >> bit & 1) << (3 * bit + d);
    }
    return key;
}

static void rank_by_locality(const Mesh *mesh, Shape shape, Ranked *items, int count)
{
    Survey survey = {.lower = {INFINITY, INFINITY, INFINITY},
                     .upper = {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < count; i++)
        survey_cell(mesh, shape, &items[i], &survey);
    double cells_across = 1;
    for (int d = 0; d < mesh->dimensions; d++) {
        survey.size[d] = survey.size[d] > 0 ? survey.size[d] / count : 1;
        cells_across = MAX(cells_across, (survey.upper[d] - survey.lower[d]) / survey.size[d] + 2);
    }
    const double subdivisions = ldexp(1, AXIS_BITS - 1 - ilogb(cells_across));
    for (int i = 0; i < count; i++)
        items[i].key = morton_key(&survey, mesh->dimensions, subdivisions, items[i].centre);
}

static int by_key(const void *a, const void *b)
{
    const Ranked *first = a, *second = b;
    return first->key != second->key ? (first->key < second->key ? -1 : 1)
                                     : first->cell - second->cell;
}

void ordering_sort(const Solver *solver, Shape shape, int *cells, int count)
{
    if (solver->options.ordering == ORDERING_FILE || count == 0)
        return;
    Arena arena = {0};
    Ranked *items = ARENA_NEW(&arena, Ranked, count);
    for (int i = 0; i < count; i++)
        items[i] =
            (Ranked){.key = reduction_mix((uint64_t)cell_key(solver->mesh, shape, cells[i]) + 1),
                     .cell = cells[i]};
    if (solver->options.ordering == ORDERING_LOCALITY)
        rank_by_locality(solver->mesh, shape, items, count);
    qsort(items, (size_t)count, sizeof *items, by_key);
    for (int i = 0; i < count; i++)
        cells[i] = items[i].cell;
    arena_free(&arena);
}
