#include "cli/contest.h"

#include <stdlib.h>
#include <string.h>

#include "cli/startup.h"
#include "solver/field.h"
#include "solver/layout.h"
#include "solver/stage.h"

Contest contest_begin(const Options *options, const Problem *problem, Backend *backend)
{
    /* The other half is for the mesh, MPI, and whatever else runs on the node. */
    return (Contest){.options = options,
                     .problem = problem,
                     .backend = backend,
                     .spare_bytes = (double)backend->op.available_bytes(backend) / 2};
}

void contest_free(Contest *contest)
{
    for (int i = 0; i < contest->count; i++)
        solver_free(&contest->entrants[i].solver);
    arena_free(&contest->arena);
}

bool contest_add(Contest *contest, const char *layout, Error *error)
{
    Layout parsed;
    if (!layout_parse(layout, contest->backend->width, &parsed, error))
        return false;
    const char *name = layout_name(&contest->arena, parsed);
    for (int i = 0; i < contest->count; i++)
        if (strcmp(name, contest->entrants[i].layout) == 0)
            return true;
    contest->entrants = arena_resize(&contest->arena, contest->entrants, (size_t)contest->count + 1,
                                     sizeof(Entrant));
    contest->entrants[contest->count++] = (Entrant){.layout = name};
    return true;
}

static void produce_uniform_flow(const void *context, int element, double *values)
{
    (void)element;
    const Field *field = context;
    for (int p = 0; p < field->points; p++)
        for (int v = 0; v < field->variables; v++)
            *values++ = v == 0 ? 1 : v + 1 < field->variables ? 0.1 : 2.5;
}

/* A step of no length touches all the memory and code of a real one, and cannot diverge. */
static void warm_up(Solver *solver)
{
    for (const Group *group = solver->groups; group < solver->groups + solver->group_count; group++)
        field_write(solver, group->registers[REGISTER_SOLUTION], group->count, produce_uniform_flow,
                    &group->registers[REGISTER_SOLUTION]);
    stage_refresh_traces(solver);
    solver_step(solver, solver->setup->time.start, 0);
}

bool contest_enter(Contest *contest, Entrant *entrant, Error *error)
{
    contest->spare_bytes += entrant->kept_bytes;
    entrant->kept_bytes = 0;
    if (entrant->solver.backend)
        return true;
    const double began = MPI_Wtime();
    if (!startup_solver(&entrant->solver, contest->options, entrant->layout, contest->problem,
                        contest->backend, error))
        return error_prefix(error, "in layout %s: ", entrant->layout);
    entrant->setup_seconds = MPI_Wtime() - began;
    warm_up(&entrant->solver);
    return true;
}

void contest_leave(Contest *contest, Entrant *entrant)
{
    const double bytes = (double)entrant->solver.footprint_bytes;
    int leaves_room = 2 * bytes <= contest->spare_bytes; /* for the next one, of a like size */
    MPI_Allreduce(MPI_IN_PLACE, &leaves_room, 1, MPI_INT, MPI_MIN, contest->backend->comm);
    if (leaves_room) {
        entrant->kept_bytes = bytes;
        contest->spare_bytes -= bytes;
    } else {
        solver_free(&entrant->solver);
        entrant->readings = (Readings){0};
    }
}

Timings contest_start_clock(const Entrant *entrant)
{
    const Solver *solver = &entrant->solver;
    Timings timings = {.setup_seconds = entrant->setup_seconds};
    solver->backend->op.synchronize(solver->backend);
    MPI_Barrier(solver->comm);
    timings_resume(&timings, solver);
    return timings;
}

void contest_stop_clock(const Entrant *entrant, Timings *timings)
{
    timings_pause(timings, &entrant->solver);
    MPI_Allreduce(MPI_IN_PLACE, &timings->loop_seconds, 1, MPI_DOUBLE, MPI_MAX,
                  entrant->solver.comm);
}

void contest_record(Contest *contest, Entrant *entrant, const Timings *timings)
{
    entrant->turns = arena_resize(&contest->arena, entrant->turns, (size_t)entrant->turn_count + 1,
                                  sizeof *timings);
    entrant->turns[entrant->turn_count++] = *timings;
}

static int by_loop_seconds(const void *a, const void *b)
{
    const double x = ((const Timings *)a)->loop_seconds, y = ((const Timings *)b)->loop_seconds;
    return (x > y) - (x < y);
}

Timings contest_median_turn(const Entrant *entrant)
{
    Arena arena = {0};
    const size_t count = (size_t)entrant->turn_count;
    Timings *sorted = ARENA_NEW(&arena, Timings, count);
    memcpy(sorted, entrant->turns, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_loop_seconds);
    Timings median = sorted[(count - 1) / 2];
    median.loop_seconds = (median.loop_seconds + sorted[count / 2].loop_seconds) / 2;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        median.phases[phase] = (median.phases[phase] + sorted[count / 2].phases[phase]) / 2;
    arena_free(&arena);
    return median;
}

void contest_rank(Contest *contest)
{
    contest->standings = ARENA_NEW(&contest->arena, Standing, contest->count);
    contest->order = ARENA_NEW(&contest->arena, int, contest->count);
    for (int i = 0; i < contest->count; i++) {
        const Entrant *entrant = &contest->entrants[i];
        double *seconds = ARENA_NEW(&contest->arena, double, entrant->turn_count);
        for (int turn = 0; turn < entrant->turn_count; turn++)
            seconds[turn] =
                entrant->turns[turn].loop_seconds / (double)entrant->turns[turn].rhs_evaluations;
        contest->standings[i] = ranking_summarise(seconds, entrant->turn_count);
    }
    ranking_assign(contest->standings, contest->count, contest->order);
}
