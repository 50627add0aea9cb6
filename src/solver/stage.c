/* One Runge-Kutta stage, and the steps that are made of them. */
#include "solver/stage.h"

#include "solver/field.h"
#include "solver/halo.h"
#include "solver/schedule.h"

typedef enum { BOUNDARY_STATE, BOUNDARY_FLUX } BoundaryPass;

static void run_boundaries(Solver *solver, BoundaryPass pass)
{
    for (const Patch *patch = solver->patches; patch < solver->patches + solver->patch_count;
         patch++)
        backend_launch(solver->backend, PHASE_BOUNDARY,
                       pass == BOUNDARY_STATE ? patch->state : patch->flux, &patch->arguments,
                       sizeof patch->arguments, patch->count, patch->points);
}

static void run_sweep(Solver *solver, SweepName name, Poll poll)
{
    solver->backend->op.sweep(solver->backend, &solver->schedule->sweeps[name], poll);
}

static void run_stage(Solver *solver)
{
    halo_begin(solver->trace_halo);
    if (solver->setup->physics.viscous)
        run_boundaries(solver, BOUNDARY_STATE);
    run_sweep(solver, SWEEP_BEHIND_TRACES, halo_poll(solver->trace_halo));
    halo_end(solver->trace_halo);

    run_sweep(solver, SWEEP_HALO, (Poll){0});

    halo_begin(solver->share_halo);
    run_sweep(solver, SWEEP_BEHIND_SHARES, halo_poll(solver->share_halo));
    run_boundaries(solver, BOUNDARY_FLUX);
    halo_end(solver->share_halo);

    run_sweep(solver, SWEEP_LAST, (Poll){0});
}

static void aim_group(Group *group, int state, const Stage *stage, double dt)
{
    ElementArguments *arguments = &group->arguments;
    arguments->state = group->registers[state];
    arguments->partial = group->registers[REGISTER_STAGE];
    arguments->output_count = stage->update_count;
    for (int o = 0; o < stage->update_count; o++) {
        const RegisterUpdate *update = &stage->updates[o];
        arguments->outputs[o] =
            (Output){group->registers[update->to].data,
                     update->from == REGISTER_ZERO ? NULL : group->registers[update->from].data,
                     update->weight * dt};
    }
}

/* Sets the kernels' arguments. A stage that does not advance is there to be looked at. */
static void aim_stage(Solver *solver, int state, const Stage *stage, double time, double dt,
                      bool advances)
{
    for (Group *group = solver->groups; group < solver->groups + solver->group_count; group++) {
        aim_group(group, state, stage, dt);
        group->arguments.time = time;
        group->arguments.store_traces = advances;
        group->arguments.gradient = advances ? (Field){0} : group->gradient;
    }
    for (int i = 0; i < solver->patch_count; i++)
        solver->patches[i].arguments.time = time;
}

void solver_step(Solver *solver, double time, double dt)
{
    for (int i = 0; i < solver->tableau.stage_count; i++) {
        const Stage *stage = &solver->tableau.stages[i];
        aim_stage(solver, i == 0 ? REGISTER_SOLUTION : REGISTER_STAGE, stage,
                  time + stage->time * dt, dt, true);
        run_stage(solver);
        solver->rhs_evaluations++;
    }
}

void solver_accept(Solver *solver)
{
    for (Group *group = solver->groups; group < solver->groups + solver->group_count; group++) {
        const Field old = group->registers[REGISTER_SOLUTION];
        group->registers[REGISTER_SOLUTION] = group->registers[solver->tableau.result];
        group->registers[solver->tableau.result] = old;
    }
}

void solver_reject(Solver *solver)
{
    stage_refresh_traces(solver);
}

int solver_evaluate(Solver *solver, double time)
{
    const Stage rate = {.update_count = 1, .updates = {{REGISTER_STAGE, REGISTER_ZERO, 1}}};
    aim_stage(solver, REGISTER_SOLUTION, &rate, time, 1, false);
    run_stage(solver);
    return REGISTER_STAGE;
}

void solver_keep_gradient(Solver *solver)
{
    for (Group *group = solver->groups; group < solver->groups + solver->group_count; group++)
        if (!group->gradient.data)
            group->gradient = field_create(solver, group->count, group->points,
                                           solver->setup->variables * solver->setup->dimensions);
}

void stage_refresh_traces(Solver *solver)
{
    for (Group *group = solver->groups; group < solver->groups + solver->group_count; group++) {
        group->arguments.state = group->registers[REGISTER_SOLUTION];
        backend_launch(solver->backend, PHASE_UPDATE, group->traces, &group->arguments,
                       sizeof group->arguments, group->count, 0);
    }
}
