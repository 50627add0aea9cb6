#include "solver/footprint.h"

#include "solver/discretisation.h"
#include "solver/solver.h"

double footprint_element_bytes(const Case *setup, Shape shape, Geometry geometry)
{
    const int faces = shape_info[shape].face_count, dimensions = setup->dimensions;
    const int points = shape_points(shape, setup->order);
    const int flux_points = flux_points_before(shape, setup->order, faces);
    const Tableau tableau =
        scheme_tableau(setup->time.scheme, setup->time.controller == CONTROLLER_PI);

    int values = (tableau.register_count * points + 2 * flux_points) * setup->variables;
    if (geometry == GEOMETRY_CURVED)
        values += points * metric_variables(dimensions, geometry) + flux_points * (dimensions + 1);
    else
        values += metric_variables(dimensions, geometry);
    if (has_source(setup))
        values += points * dimensions;
    return (double)(values * value_bytes(setup) + faces * sizeof(Link) + sizeof(ElementKey));
}
