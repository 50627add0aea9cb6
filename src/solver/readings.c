#include "solver/readings.h"

#include "solver/field.h"
#include "solver/parameters.h"
#include "solver/stability.h"

static bool load_kernels(Readings *readings, Error *error)
{
    Backend *backend = readings->solver->backend;
    Parameters parameters;
    Module *module;
    parameters_begin(&parameters, readings->solver);
    parameters_number(&parameters, "PENALTY_SPEED",
                      stability_penalty_speed(&readings->solver->setup->physics));
    if (!parameters_load(&parameters, readings->solver, "kernels/pointwise/readings.c", &module,
                         error))
        return false;
    readings->health = backend->op.find(backend, module, "read_health");
    readings->error = backend->op.find(backend, module, "read_error");
    readings->rate = backend->op.find(backend, module, "read_rate");
    return true;
}

typedef struct {
    const Group *group;
    const Stability *stability;
} StiffnessSource;

static void produce_stiffness(const void *context, int item, double *values)
{
    const StiffnessSource *source = context;
    const Stiffness stiffness = stability_stiffness(source->stability, source->group->cells[item]);
    values[STIFFNESS_CONVECTIVE] = stiffness.convective;
    values[STIFFNESS_VISCOUS] = stiffness.viscous;
}

static Field create_stiffness(Solver *solver, const Group *group)
{
    Arena arena = {0};
    const Stability stability = stability_create(&arena, solver->mesh, solver->setup, group->shape);
    const Field field = field_create_from(solver, group->count, 1, STIFFNESSES, produce_stiffness,
                                          &(StiffnessSource){group, &stability});
    arena_free(&arena);
    return field;
}

bool readings_create(Readings *readings, Solver *solver, Error *error)
{
    const TimeSettings *time = &solver->setup->time;
    *readings =
        (Readings){.solver = solver,
                   .arguments = ARENA_NEW(&solver->arena, ReadingArguments, solver->group_count)};
    for (int g = 0; g < solver->group_count; g++) {
        const Group *group = &solver->groups[g];
        if (group->count == 0)
            continue;
        readings->arguments[g] =
            (ReadingArguments){.results = field_create(solver, group->count, 1, READINGS),
                               .atol = time->atol,
                               .rtol = time->rtol};
        if (time->controller == CONTROLLER_CFL)
            readings->arguments[g].stiffness = create_stiffness(solver, group);
    }
    return load_kernels(readings, error);
}

void readings_take(Readings *readings, const Kernel *kernel)
{
    const Solver *solver = readings->solver;
    for (int g = 0; g < solver->group_count; g++) {
        const Group *group = &solver->groups[g];
        if (group->count == 0)
            continue;
        /* Registers trade places from step to step. */
        ReadingArguments *arguments = &readings->arguments[g];
        arguments->state = group->registers[REGISTER_SOLUTION];
        arguments->candidate = group->registers[solver->tableau.result];
        arguments->error = group->registers[REGISTER_ERROR];
        backend_launch(solver->backend, PHASE_REDUCTION, kernel, arguments, sizeof *arguments,
                       group->count, 1);
    }
}

Reducer readings_reduce(Readings *readings, ReductionKind kind, int reading)
{
    Solver *solver = readings->solver;
    Reducer reducer = reduce_begin(kind);
    for (int g = 0; g < solver->group_count; g++)
        reduce_add(solver, &reducer, readings->arguments[g].results, reading,
                   solver->groups[g].keys, solver->groups[g].count);
    return reducer;
}
