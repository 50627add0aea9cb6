/* A tile is one batch of a field, seen as vectors. Where the layout keeps a batch's lanes side by
 * side, the tile is the field's own memory. Otherwise the lanes are brought together in a staging
 * buffer as they are loaded, and parted again as they are stored. */
#pragma once

#include "kernels/target.h"

typedef struct {
    real *at;
    Offset point, variable; /* strides */
} Tile;

#define AT(tile, p, v) (tile).at[(p) * (tile).point + (v) * (tile).variable]

enum {
    IN_PLACE = (int)RUN_LANES == (int)LANES,
    RUNS = LANES / RUN_LANES,
    BLOCKS_IN_BATCH = HAS_BLOCKS_IN_BATCH(LAYOUT_K, LAYOUT_BLOCK, LANES)
};

/* Over a [point][variable] array. */
KERNEL_FUNCTION Tile tile_over(real *values, int variables)
{
    const Tile tile = {values, variables, 1};
    return tile;
}

/* Variables first, first + step, and so on. */
KERNEL_FUNCTION Tile tile_variables(Tile tile, int first, int step)
{
    const Tile part = {&AT(tile, 0, first), tile.point, tile.variable * step};
    return part;
}

KERNEL_FUNCTION Tile tile_points(Tile tile, int first)
{
    const Tile part = {&AT(tile, first, 0), tile.point, tile.variable};
    return part;
}

/* Swaps the off-diagonal quarters of ever smaller squares of runs. It is its own inverse. */
KERNEL_FUNCTION void tile_transpose(real rows[RUNS])
{
    EACH (level, __builtin_ctz(RUNS)) {
        const int apart = 1 << level, span = apart * RUN_LANES;
        mask lower, upper;
        EACH (lane, LANES) {
            lower[lane] = lane & span ? LANES + lane - span : lane;
            upper[lane] = lane & span ? LANES + lane : lane + span;
        }
        EACH (row, RUNS)
            if (!(row & apart)) {
                const real a = rows[row], b = rows[row | apart];
                rows[row] = real_shuffle(a, b, lower);
                rows[row | apart] = real_shuffle(a, b, upper);
            }
    }
}

typedef scalar unaligned_real __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(scalar))));

/* Between RUNS consecutive blocks of `count` runs each, and `count` vectors. Where RUNS does not
 * divide the count, the last square overlaps the one before it. */
static __attribute__((noinline, unused)) void tile_gather_blocks(const scalar *blocks, int count,
                                                                 real *staging)
{
    for (int next = 0; next < count; next += RUNS) {
        const int first = next + RUNS <= count ? next : count - RUNS;
        real rows[RUNS];
        EACH (row, RUNS)
            rows[row] = *(const unaligned_real *)&blocks[(row * count + first) * RUN_LANES];
        tile_transpose(rows);
        EACH (row, RUNS)
            staging[first + row] = rows[row];
    }
}

static __attribute__((noinline, unused)) void tile_scatter_blocks(const real *staging, int count,
                                                                  scalar *blocks)
{
    for (int next = 0; next < count; next += RUNS) {
        const int first = next + RUNS <= count ? next : count - RUNS;
        real rows[RUNS];
        EACH (row, RUNS)
            rows[row] = staging[first + row];
        tile_transpose(rows);
        EACH (row, RUNS)
            *(unaligned_real *)&blocks[(row * count + first) * RUN_LANES] = rows[row];
    }
}

KERNEL_FUNCTION int tile_is_transposed(Field field)
{
    return runs_are_transposed(kernel_layout(), field, LANES);
}

/* Over a staging buffer, with points and variables in the layout's order. */
KERNEL_FUNCTION Tile tile_staged(Field field, real *staging)
{
    const Tile by_variable = {staging, 1, field.points};
    return LAYOUT_BY_VARIABLE ? by_variable : tile_over(staging, field.variables);
}

/* For writing; finish with tile_store. */
KERNEL_FUNCTION Tile tile_open(Field field, int item, real *staging)
{
    const Strides strides = layout_strides(kernel_layout(), field);
    const Tile in_place = {(real *)field_address(field, item, 0, 0), strides.point / LANES,
                           strides.variable / LANES};
    return IN_PLACE ? in_place : tile_staged(field, staging);
}

KERNEL_FUNCTION Tile tile_load(Field field, int item, real *staging)
{
    const Tile tile = tile_open(field, item, staging);
    if (tile_is_transposed(field))
        tile_gather_blocks(field_address(field, item, 0, 0), field.points * field.variables,
                           staging);
    else if (!IN_PLACE)
        for (int p = 0; p < field.points; p++)
            EACH (v, field.variables)
                AT(tile, p, v) = field_load(field, item, p, v);
    return tile;
}

KERNEL_FUNCTION void tile_store(Field field, int item, Tile tile)
{
    if (tile_is_transposed(field))
        tile_scatter_blocks(tile.at, field.points * field.variables,
                            field_address(field, item, 0, 0));
    else if (!IN_PLACE)
        for (int p = 0; p < field.points; p++)
            EACH (v, field.variables)
                field_store(field, item, p, v, AT(tile, p, v));
}
