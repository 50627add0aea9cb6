/* The arrays follow the XML as raw bytes, so the place of every value is known beforehand, and each
 * rank can write its slabs of elements straight there. */
#include "output/vtk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/comm.h"
#include "base/file.h"
#include "base/macros.h"
#include "output/solution_file_reader.h"
#include "output/solution_file_slabs.h"
#include "output/vtk_cells.h"
#include "output/vtk_flow.h"

typedef struct {
    const char *group, *name, *type;
    int components, component_bytes;
    bool per_cell;
    size_t member; /* of FlowPoint */
} Array;

#define FLOW(group, name, components, member)                                                      \
    {                                                                                              \
        group, name, "Float64", components, sizeof(double), false, offsetof(FlowPoint, member)     \
    }

enum { CONNECTIVITY, OFFSETS, TYPES, RANK, FIRST_FLOW_ARRAY, ARRAY_COUNT = FIRST_FLOW_ARRAY + 7 };

static const Array arrays[ARRAY_COUNT] = {
    [CONNECTIVITY] = {"Cells", "connectivity", "Int64", 1, 8, false, 0},
    [OFFSETS] = {"Cells", "offsets", "Int64", 1, 8, true, 0},
    [TYPES] = {"Cells", "types", "UInt8", 1, 1, true, 0},
    [RANK] = {"CellData", "Rank", "Int32", 1, 4, true, 0},
    FLOW("Points", "Position", 3, position),
    FLOW("PointData", "Density", 1, density),
    FLOW("PointData", "Velocity", 3, velocity),
    FLOW("PointData", "Pressure", 1, pressure),
    FLOW("PointData", "Mach", 1, mach),
    FLOW("PointData", "Vorticity", 3, vorticity),
    FLOW("PointData", "Q-criterion", 1, q_criterion),
};

/* Some consecutive cells and their points. */
typedef struct {
    int64_t cells, points;
} Span;

typedef struct {
    Arena arena;
    const VtkRequest *request;
    const Mesh *mesh;
    const Case *setup;
    MPI_Comm comm;
    int writers; /* the first so many ranks: all or one */
    SolutionReader reader;
    char *temporary;
    int descriptor;
    Span total;
    int64_t starts[ARRAY_COUNT + 1]; /* of each array's block, counted from the end of the XML */
    int64_t xml_bytes;
    Error *error;
} Exporter;

static int cell_order(const Exporter *exporter, Shape shape)
{
    int order = exporter->request->order;
    return order ? order : MAX(exporter->setup->order, exporter->mesh->cells[shape].order);
}

static int64_t array_bytes(int array, Span span)
{
    return (arrays[array].per_cell ? span.cells : span.points) * arrays[array].components *
           arrays[array].component_bytes;
}

static bool fail(const Exporter *exporter)
{
    return error_failure(exporter->error, "%s: cannot write it: %s", exporter->request->path,
                         strerror(errno));
}

static bool write_at(const Exporter *exporter, int64_t offset, const void *data, int64_t bytes)
{
    for (int64_t done = 0, step; done < bytes; done += step) {
        step = pwrite(exporter->descriptor, (const char *)data + done, (size_t)(bytes - done),
                      offset + done);
        if (step < 0)
            return fail(exporter);
    }
    return true;
}

static const char *describe_arrays(Exporter *exporter)
{
    const char *text = "";
    for (int a = 0; a < ARRAY_COUNT; a++) {
        const Array *array = &arrays[a];
        if (a == 0 || strcmp(array->group, arrays[a - 1].group) != 0)
            text = arena_printf(&exporter->arena, "%s<%s>\n", text, array->group);
        text = arena_printf(&exporter->arena,
                            "%s<DataArray Name=\"%s\" type=\"%s\" NumberOfComponents=\"%d\" "
                            "format=\"appended\" offset=\"%" PRId64 "\"/>\n",
                            text, array->name, array->type, array->components, exporter->starts[a]);
        if (a + 1 == ARRAY_COUNT || strcmp(array->group, arrays[a + 1].group) != 0)
            text = arena_printf(&exporter->arena, "%s</%s>\n", text, array->group);
    }
    return text;
}

/* Under a version before 2.1, readers would assume VTK 8's order of a hex's edges. */
static const char *describe(Exporter *exporter)
{
    const char *time = "";
    if (isfinite(exporter->reader.time))
        time =
            arena_printf(&exporter->arena,
                         "<FieldData>\n<DataArray Name=\"TimeValue\" type=\"Float64\" "
                         "NumberOfTuples=\"1\" format=\"ascii\">%.17g</DataArray>\n</FieldData>\n",
                         exporter->reader.time);
    return arena_printf(
        &exporter->arena,
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"2.1\" "
        "byte_order=\"%s\" header_type=\"UInt64\">\n<UnstructuredGrid>\n%s"
        "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfCells=\"%" PRId64 "\">\n%s"
        "</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_",
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian", time,
        exporter->total.points, exporter->total.cells, describe_arrays(exporter));
}

/* Each array's block starts with its size. */
static void lay_out(Exporter *exporter)
{
    for (int shape = 0; shape < ELEMENT_SHAPES; shape++) {
        int64_t cells = exporter->mesh->cells[shape].total;
        exporter->total.cells += cells;
        exporter->total.points += cells * shape_points(shape, cell_order(exporter, shape));
    }
    for (int a = 0; a < ARRAY_COUNT; a++)
        exporter->starts[a + 1] =
            exporter->starts[a] + (int64_t)sizeof(int64_t) + array_bytes(a, exporter->total);
}

static bool write_frame(Exporter *exporter, const char *xml)
{
    const char *ending = "\n</AppendedData>\n</VTKFile>\n";
    bool ok = write_at(exporter, 0, xml, exporter->xml_bytes);
    for (int a = 0; ok && a < ARRAY_COUNT; a++) {
        int64_t bytes = array_bytes(a, exporter->total);
        ok = write_at(exporter, exporter->xml_bytes + exporter->starts[a], &bytes, sizeof bytes);
    }
    return ok && write_at(exporter, exporter->xml_bytes + exporter->starts[ARRAY_COUNT], ending,
                          (int64_t)strlen(ending));
}

/* The part of an array that belongs to the cells of `span`, which come after those of `before`. */
static bool write_part(const Exporter *exporter, int array, Span before, Span span,
                       const void *data)
{
    int64_t start = exporter->xml_bytes + exporter->starts[array] + (int64_t)sizeof(int64_t);
    return write_at(exporter, start + array_bytes(array, before), data, array_bytes(array, span));
}

/* Cells share no points, because the solution jumps between them. */
static bool write_cells(const Exporter *exporter, Shape shape, Span before, Span span,
                        int64_t *buffer)
{
    for (int64_t i = 0; i < span.points; i++)
        buffer[i] = before.points + i;
    if (!write_part(exporter, CONNECTIVITY, before, span, buffer))
        return false;
    for (int64_t i = 0; i < span.cells; i++)
        buffer[i] = before.points + (i + 1) * (span.points / span.cells);
    if (!write_part(exporter, OFFSETS, before, span, buffer))
        return false;
    memset(buffer, vtk_cell_type(shape), (size_t)span.cells);
    return write_part(exporter, TYPES, before, span, buffer);
}

static bool write_flow(const Exporter *exporter, Span before, Span span, const FlowPoint *points,
                       double *buffer)
{
    for (int a = FIRST_FLOW_ARRAY; a < ARRAY_COUNT; a++) {
        int components = arrays[a].components;
        for (int64_t i = 0; i < span.points; i++)
            memcpy(buffer + i * components, (const char *)&points[i] + arrays[a].member,
                   (size_t)components * sizeof(double));
        if (!write_part(exporter, a, before, span, buffer))
            return false;
    }
    return true;
}

typedef struct {
    Shape shape;
    Span before;                                    /* the cells of earlier shapes */
    ptrdiff_t node_values, solution_values, points; /* for one element */
    FlowSampler *sampler;
} ShapePlan;

static bool export_slab(Exporter *exporter, const ShapePlan *plan, ElementNumber first, int count,
                        const double *nodes)
{
    Span span = {count, count * plan->points};
    Span before = {plan->before.cells + first, plan->before.points + first * plan->points};
    Arena scratch = {0};
    double *conserved = ARENA_NEW(&scratch, double, count * plan->solution_values);
    FlowPoint *points = ARENA_NEW(&scratch, FlowPoint, span.points);
    void *buffer = ARENA_NEW(&scratch, double, 3 * span.points);

    const SolutionReader *reader = &exporter->reader;
    bool ok = solution_reader_values(reader, plan->shape, first, count, conserved, exporter->error);
    for (int e = 0; ok && e < count; e++)
        flow_sample(plan->sampler, nodes + e * plan->node_values,
                    conserved + e * plan->solution_values, points + e * plan->points);
    ok = ok && write_flow(exporter, before, span, points, buffer) &&
         write_cells(exporter, plan->shape, before, span, buffer) &&
         solution_reader_owners(reader, plan->shape, first, count, buffer, exporter->error) &&
         write_part(exporter, RANK, before, span, buffer);
    arena_free(&scratch);
    return ok;
}

/* Adds the shape's cells to `written`. */
static bool export_shape(Exporter *exporter, Shape shape, Span *written)
{
    Arena arena = {0};
    const Cells *cells = &exporter->mesh->cells[shape];
    const Case *setup = exporter->setup;
    Points points = vtk_cell_nodes(&arena, shape, cell_order(exporter, shape));
    ShapePlan plan = {
        .shape = shape,
        .before = *written,
        .node_values = (ptrdiff_t)setup->dimensions * shape_points(shape, cells->order),
        .solution_values = (ptrdiff_t)setup->variables * shape_points(shape, setup->order),
        .points = points.count,
        .sampler = flow_sampler_create(&arena, shape, cells->order, setup, points)};
    size_t node_bytes = (size_t)plan.node_values * sizeof(double);
    size_t bytes = node_bytes + (size_t)plan.solution_values * sizeof(double) +
                   (size_t)plan.points * sizeof(FlowPoint);
    Slabs slabs = slabs_plan(&arena, cells, bytes, exporter->writers, exporter->comm);
    double *nodes = arena_allocate(&arena, (size_t)slabs.capacity, node_bytes);

    bool ok = true;
    while (ok && slabs_next(&slabs)) {
        slabs_gather(&slabs, node_bytes, cells->nodes, nodes);
        if (slabs.count > 0)
            export_slab(exporter, &plan, slabs.first, slabs.count, nodes);
        ok = error_agree(exporter->error, exporter->comm);
    }
    *written = (Span){written->cells + cells->total, written->points + cells->total * plan.points};
    arena_free(&arena);
    return ok;
}

static bool open_solution(Exporter *exporter)
{
    SolutionReader *reader = &exporter->reader;
    int order = exporter->setup->order;
    bool ok = solution_reader_open(reader, exporter->request->solution_path, exporter->error) &&
              solution_reader_check(reader, exporter->mesh, order, exporter->error);
    for (int shape = 0; ok && shape < ELEMENT_SHAPES; shape++)
        if (reader->arrays[shape].elements > 0)
            ok = solution_reader_choose_points(
                reader, shape, points_equispaced(&reader->arena, shape, order), exporter->error);
    return ok;
}

static bool open_picture(Exporter *exporter, int flags)
{
    exporter->descriptor = open(exporter->temporary, O_WRONLY | flags, 0666);
    return exporter->descriptor >= 0 || fail(exporter);
}

static bool start(Exporter *exporter)
{
    int rank = comm_rank(exporter->comm);
    if (rank < exporter->writers)
        open_solution(exporter);
    if (!error_agree(exporter->error, exporter->comm))
        return false;

    lay_out(exporter);
    const char *xml = describe(exporter);
    exporter->xml_bytes = (int64_t)strlen(xml);
    if (rank == 0 && open_picture(exporter, O_CREAT | O_TRUNC))
        write_frame(exporter, xml);
    if (!error_agree(exporter->error, exporter->comm))
        return false;
    if (rank > 0 && rank < exporter->writers)
        open_picture(exporter, 0);
    return error_agree(exporter->error, exporter->comm);
}

static bool finish(Exporter *exporter, bool ok)
{
    if (ok && exporter->descriptor >= 0 && fsync(exporter->descriptor))
        fail(exporter);
    if (exporter->descriptor >= 0 && close(exporter->descriptor) && ok)
        fail(exporter);
    ok = error_agree(exporter->error, exporter->comm);
    if (comm_rank(exporter->comm) == 0 && ok)
        file_commit(exporter->temporary, exporter->request->path, exporter->error);
    else if (comm_rank(exporter->comm) == 0)
        unlink(exporter->temporary);
    solution_reader_close(&exporter->reader);
    arena_free(&exporter->arena);
    return error_agree(exporter->error, exporter->comm);
}

bool vtk_export(const VtkRequest *request, const Mesh *mesh, const Case *setup, MPI_Comm comm,
                Error *error)
{
    Exporter exporter = {.request = request,
                         .mesh = mesh,
                         .setup = setup,
                         .comm = comm,
                         .writers = setup->single_writer ? 1 : comm_size(comm),
                         .descriptor = -1,
                         .error = error};
    exporter.temporary = comm_broadcast_text(
        &exporter.arena, file_temporary_name(&exporter.arena, request->path), 0, comm);

    bool ok = start(&exporter);
    Span written = {0};
    for (int shape = 0; ok && shape < ELEMENT_SHAPES; shape++)
        ok = mesh->cells[shape].total == 0 || export_shape(&exporter, shape, &written);
    return finish(&exporter, ok);
}
