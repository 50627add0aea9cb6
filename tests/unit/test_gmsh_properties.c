/* Seeded random Gmsh files: scrambled grids must connect, and damaged files must do no harm. */
#include <stdlib.h>

#include "gmsh_support.h"

static int random_below(int limit)
{
    return (int)(lrand48() % limit);
}

static void shuffle(int *values, int count)
{
    for (int i = 0; i < count; i++) {
        const int j = random_below(i + 1);
        values[i] = values[j];
        values[j] = i;
    }
}

/* A grid of unit hexes. */
typedef struct {
    int cells[3];
    bool periodic[3];
    int node_tags[64]; /* in a random order, for tag_of to spread out */
} Grid;

/* Gmsh's order of a hex's vertices; the first four go round a quad. */
static const int CORNERS[8][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                                  {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};

static long long tag_of(const Grid *grid, const int at[3])
{
    return 7 + 1000000007LL * grid->node_tags[at[0] + 4 * at[1] + 16 * at[2]];
}

/* In any of its 48 orientations, half of them inside out. */
static void write_hex(Text *text, const Grid *grid, const int cell[3], int tag)
{
    int axes[3] = {0};
    shuffle(axes, 3);
    const int flips = random_below(8);
    text_add(text, "%d 5 0", tag);
    for (int v = 0; v < 8; v++) {
        int at[3];
        for (int d = 0; d < 3; d++)
            at[d] = cell[d] + (CORNERS[v][axes[d]] ^ (flips >> d & 1));
        text_add(text, " %lld", tag_of(grid, at));
    }
    text_add(text, "\n");
}

static void write_side(Text *text, const Grid *grid, const int cell[3], int axis, int side)
{
    text_add(text, "1 3 1 %d", 1 + 2 * axis + side);
    const int start = random_below(4), step = random_below(2) ? 1 : 3;
    for (int v = 0; v < 4; v++) {
        int at[3] = {cell[0], cell[1], cell[2]};
        at[axis] += side;
        for (int d = 0; d < 2; d++)
            at[(axis + 1 + d) % 3] += CORNERS[(start + step * v) % 4][d];
        text_add(text, " %lld", tag_of(grid, at));
    }
    text_add(text, "\n");
}

static void write_elements(Text *text, const Grid *grid)
{
    const int *n = grid->cells, count = n[0] * n[1] * n[2];
    int order[27] = {0};
    shuffle(order, count);
    text_add(text, "$Elements\n%d\n", count + 2 * (n[0] * n[1] + n[1] * n[2] + n[2] * n[0]));
    for (int e = 0; e < count; e++) {
        const int cell[3] = {order[e] % n[0], order[e] / n[0] % n[1], order[e] / n[0] / n[1]};
        write_hex(text, grid, cell, 100 + e);
        for (int axis = 0; axis < 3; axis++)
            for (int side = 0; side < 2; side++)
                if (cell[axis] == side * (n[axis] - 1))
                    write_side(text, grid, cell, axis, side);
    }
    text_add(text, "$EndElements\n");
}

static void write_grid(Text *text, const Grid *grid)
{
    text_add(text, FORMAT_22 "$PhysicalNames\n6\n");
    for (int i = 0; i < 6; i++)
        text_add(text, "2 %d \"%s_%d_%c\"\n", i + 1, grid->periodic[i / 2] ? "periodic" : "wall",
                 i / 2, "lr"[i % 2]);
    text_add(text, "$EndPhysicalNames\n$Nodes\n64\n");
    for (int n = 0; n < 64; n++) {
        const int at[3] = {n % 4, n / 4 % 4, n / 16};
        text_add(text, "%lld %d %d %d\n", tag_of(grid, at), at[0], at[1], at[2]);
    }
    text_add(text, "$EndNodes\n");
    write_elements(text, grid);
}

static void check_grid(const Grid *grid)
{
    Text text = {0}, expected = {0};
    write_grid(&text, grid);
    const WholeMesh mesh = read_text(text.data, NO_SECTIONS);

    const int count = grid->cells[0] * grid->cells[1] * grid->cells[2];
    for (int e = 0; e < count; e++) {
        double axes[3][3];
        assert_true(cell_axes(&mesh, SHAPE_HEX, e, axes) == 1);
        assert_int_equal(mesh.cells[SHAPE_HEX].tags[e], 100 + e);
    }
    double periods[3] = {0};
    text_add(&expected, "%d hex", count);
    for (int d = 0; d < 3; d++) {
        const int faces = count / grid->cells[d];
        if (grid->periodic[d])
            periods[d] = grid->cells[d];
        else
            text_add(&expected, ", %d wall_%d_l, %d wall_%d_r", faces, d, faces, d);
    }
    expect_mesh(mesh, periods, expected.data);
}

static void scrambled_grids_connect(void **state)
{
    (void)state;
    srand48(1);
    for (int trial = 0; trial < 200; trial++) {
        Grid grid = {0};
        for (int d = 0; d < 3; d++) {
            grid.cells[d] = 1 + random_below(3);
            grid.periodic[d] = random_below(2);
        }
        shuffle(grid.node_tags, LENGTH(grid.node_tags));
        check_grid(&grid);
    }
}

/* Returns whether it was read. Either way the result must be sound. */
static bool try_reading(const char *data, size_t size)
{
    WholeMesh mesh;
    Error error = {0};
    const bool read = gmsh_read_memory(&mesh, "m.msh", data, size, NO_SECTIONS, &error);
    if (read)
        check_links(&mesh, NULL);
    else
        assert_true(error.status == STATUS_BAD_INPUT && !strncmp(error.message, "m.msh:", 6));
    arena_free(&mesh.arena);
    return read;
}

static const char *const FIXTURES[] = {
    "duct-22",      "duct-22-binary",   "duct-41-partitioned", "duct-41-parametric",
    "plane-order3", "solids-incomplete"};

static void files_cut_short_are_refused(void **state)
{
    (void)state;
    for (int f = 0; f < LENGTH(FIXTURES); f++) {
        Arena arena = {0};
        size_t size = 0;
        char *data = load_fixture(&arena, FIXTURES[f], &size);
        const char *last = memmem(data, size, "$EndElements", strlen("$EndElements"));
        for (ptrdiff_t cut = last - data; cut >= 0; cut -= 7) {
            data[cut] = '\0';
            assert_false(try_reading(data, (size_t)cut));
        }
        arena_free(&arena);
    }
}

static void damaged_files_are_refused_or_sound(void **state)
{
    (void)state;
    srand48(2);
    for (int f = 0; f < LENGTH(FIXTURES); f++) {
        Arena arena = {0};
        size_t size = 0;
        char *data = load_fixture(&arena, FIXTURES[f], &size);
        for (int trial = 0; trial < 500; trial++) {
            const int at = random_below((int)size);
            const char original = data[at];
            data[at] = (char)(trial % 2 ? random_below(256) : '0' + random_below(10));
            try_reading(data, size);
            data[at] = original;
        }
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scrambled_grids_connect),
        cmocka_unit_test(files_cut_short_are_refused),
        cmocka_unit_test(damaged_files_are_refused_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
