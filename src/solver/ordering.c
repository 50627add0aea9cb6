/* The locality order is a Morton curve on a grid as fine as the mean cell, so that on a box a batch
 * is a small brick. It runs from left sides towards right sides. An update waits for the flux pass
 * of its left neighbours, and in this direction they have just had it. */
#include "solver/ordering.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "solver/cells.h"
#include "solver/discretisation.h"

enum { AXIS_BITS = 21, REACH_IN_BATCHES = 16 };

typedef struct {
    uint64_t key;
    int cell;
    unsigned pattern;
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

/* A bit for each face on which the cell is left, and one for each on which it is right. */
static unsigned side_pattern(const Mesh *mesh, Shape shape, int cell)
{
    unsigned pattern = 0;
    for (int f = 0; f < shape_info[shape].face_count; f++) {
        const Side side = cell_side(mesh, shape, cell, f);
        pattern |= (unsigned)(side == SIDE_LEFT) << f | (unsigned)(side == SIDE_RIGHT)
                                                            << (MAX_FACES + f);
    }
    return pattern;
}

/* The first of the items that would add the fewest faces to a batch's work. Left sides cost most.
 */
static int best_companion(const Ranked *items, int count, unsigned batch)
{
    int best = 0, least = INT_MAX;
    for (int i = 0; i < count && least > 0; i++) {
        const unsigned added = items[i].pattern & ~batch;
        const int cost =
            __builtin_popcount(added) + 2 * __builtin_popcount(added % (1 << MAX_FACES));
        if (cost < least) {
            best = i;
            least = cost;
        }
    }
    return best;
}

/* A batch works on a face if any of its elements is left there, so each batch is filled with nearby
 * elements that are left on the same faces. On a box they all are, and nothing moves. */
static void batch_like_patterns(const Solver *solver, Shape shape, Ranked *items, int first,
                                int count)
{
    const int width = solver->backend->width, reach = REACH_IN_BATCHES * width;
    for (int i = 0; i < count; i++)
        items[i].pattern = side_pattern(solver->mesh, shape, items[i].cell);
    unsigned batch = 0;
    for (int i = 0; i < count; i++) {
        if ((first + i) % width == 0)
            batch = items[i].pattern;
        const int skipped = best_companion(&items[i], MIN(reach, count - i), batch);
        const Ranked chosen = items[i + skipped];
        memmove(&items[i + 1], &items[i], (size_t)skipped * sizeof *items);
        items[i] = chosen;
        batch |= chosen.pattern;
    }
}

void ordering_sort(const Solver *solver, Shape shape, int *cells, int first, int count)
{
    cells += first;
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
    if (solver->options.ordering == ORDERING_LOCALITY && !is_two_sided(solver->setup))
        batch_like_patterns(solver, shape, items, first, count);
    for (int i = 0; i < count; i++)
        cells[i] = items[i].cell;
    arena_free(&arena);
}
