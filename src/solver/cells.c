#include "solver/cells.h"

void cell_centre(const Mesh *mesh, Shape shape, int cell, int face, double centre[3])
{
    const ShapeInfo *info = &shape_info[shape];
    const int count =
        face == WHOLE_CELL ? info->vertex_count : shape_info[info->faces[face].shape].vertex_count;
    const double *nodes = cell_nodes(mesh, shape, cell);
    centre[0] = centre[1] = centre[2] = 0;
    for (int i = 0; i < count; i++) {
        const int vertex = face == WHOLE_CELL ? i : info->faces[face].vertices[i];
        const int node = shape_vertex_node(shape, mesh->cells[shape].order, vertex);
        for (int d = 0; d < mesh->dimensions; d++)
            centre[d] += nodes[node * mesh->dimensions + d] / count;
    }
}

const char *cell_describe(Arena *arena, const Mesh *mesh, Shape shape, int cell)
{
    double centre[3];
    cell_centre(mesh, shape, cell, WHOLE_CELL, centre);
    return arena_printf(arena, "%s at (%.6g, %.6g%s)", mesh_name_element(arena, mesh, shape, cell),
                        centre[0], centre[1],
                        mesh->dimensions == 3 ? arena_printf(arena, ", %.6g", centre[2]) : "");
}
