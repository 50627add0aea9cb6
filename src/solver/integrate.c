/* Integrals, or norms, of the user's expressions over the whole mesh. */
#include <string.h>

#include "element/mapping.h"
#include "solver/field.h"
#include "solver/gauge.h"

typedef struct {
    const Kernel *kernel;
    Norm norm;
    IntegrateArguments *arguments; /* [group] */
} Integrals;

/* A group's geometry at the points of a rule. */
typedef struct {
    const Solver *solver;
    const Group *group;
    const Mapping *mapping;
    int points;
} RuleGeometry;

static void produce_positions(const void *context, int element, double *values)
{
    const RuleGeometry *at = context;
    const size_t dimensions = (size_t)at->solver->mesh->dimensions;
    Arena scratch = {0};
    double(*positions)[3] = arena_allocate(&scratch, (size_t)at->points, sizeof *positions);
    mapping_positions(at->mapping, gauge_element_nodes(at->solver, at->group, element), positions);
    for (int q = 0; q < at->points; q++)
        memcpy(values + q * dimensions, positions[q], dimensions * sizeof *values);
    arena_free(&scratch);
}

static void produce_inverse_jacobians(const void *context, int element, double *values)
{
    const RuleGeometry *at = context;
    Arena scratch = {0};
    Metric *metrics = ARENA_NEW(&scratch, Metric, at->points);
    mapping_metrics(at->mapping, gauge_element_nodes(at->solver, at->group, element), metrics);
    for (int q = 0; q < at->points; q++)
        values[q] = 1 / metrics[q].jacobian;
    arena_free(&scratch);
}

static Field geometry_field(Solver *solver, const Group *group, int degree, int variables,
                            FieldProducer *produce)
{
    Arena scratch = {0};
    const Points points = gauge_rule(&scratch, solver->setup, group->shape, degree);
    const Mapping *mapping =
        mapping_create(&scratch, group->shape, solver->mesh->cells[group->shape].order,
                       solver->setup->order, points);
    const Field field = field_create(solver, group->count, points.count, variables);
    field_write(solver, field, group->count, produce,
                &(RuleGeometry){solver, group, mapping, points.count});
    arena_free(&scratch);
    return field;
}

static bool any_uses(const MonitorSettings *settings, Input first, Input last)
{
    for (int i = 0; i < settings->integrand_count; i++)
        if (expression_uses(settings->integrands[i], first, last))
            return true;
    return false;
}

static IntegrateArguments prepare_group(Solver *solver, const Group *group,
                                        const MonitorSettings *settings)
{
    const int degree = settings->quadrature_degree;
    IntegrateArguments arguments = {
        .rule = gauge_upload_rule(solver, group->shape, degree),
        .metrics = group->arguments.metrics,
        .norm = gauge_norm(settings->norm),
        .results = field_create(solver, group->count, 1, settings->integrand_count)};
    if (degree && group->geometry == GEOMETRY_CURVED)
        arguments.metrics = geometry_field(solver, group, degree, 1, produce_inverse_jacobians);
    if (any_uses(settings, INPUT_X, INPUT_Z))
        arguments.positions =
            geometry_field(solver, group, degree, solver->mesh->dimensions, produce_positions);
    return arguments;
}

static void read_integrals(const Gauge *gauge, Solver *solver, Instant instant, double *values)
{
    const Integrals *integrals = gauge->context;
    Totals totals = totals_begin(gauge->columns, integrals->norm);
    for (int g = 0; g < solver->group_count; g++) {
        const Group *group = &solver->groups[g];
        if (!group->count)
            continue;
        IntegrateArguments arguments = integrals->arguments[g];
        arguments.state = group->registers[REGISTER_SOLUTION];
        arguments.gradient = group->gradient;
        arguments.time = instant.time;
        gauge_launch(solver, integrals->kernel, &arguments, sizeof arguments, group->count);
        totals_add(solver, &totals, arguments.results, group->keys, group->count);
    }
    totals_end(solver, &totals, values);
}

bool integrate_create(Gauge *gauge, Solver *solver, const MonitorSettings *settings, Error *error)
{
    const bool uses_gradient = any_uses(settings, INPUT_GRADIENT, INPUT_COUNT - 1);
    Integrals *integrals = ARENA_NEW(&solver->arena, Integrals, 1);
    integrals->norm = gauge_norm(settings->norm);
    integrals->arguments = ARENA_NEW(&solver->arena, IntegrateArguments, solver->group_count);
    for (int g = 0; g < solver->group_count; g++)
        if (solver->groups[g].count)
            integrals->arguments[g] = prepare_group(solver, &solver->groups[g], settings);
    if (uses_gradient)
        solver_keep_gradient(solver);
    *gauge = (Gauge){.rows = 1,
                     .columns = settings->integrand_count,
                     .names = settings->integrand_names,
                     .needs_evaluation = uses_gradient,
                     .read = read_integrals,
                     .context = integrals};

    Parameters parameters;
    parameters_begin(&parameters, solver);
    parameters_integer(&parameters, "USES_POSITIONS", any_uses(settings, INPUT_X, INPUT_Z));
    parameters_integer(&parameters, "USES_GRADIENT", uses_gradient);
    parameters_integer(&parameters, "INTEGRANDS", settings->integrand_count);
    parameters_expressions(&parameters, "INTEGRAND_VALUES", settings->integrands,
                           settings->integrand_count);
    return gauge_load_kernel(&parameters, solver, "kernels/pointwise/integrate.c", "integrate",
                             &integrals->kernel, error);
}
