#include "cli/commands.h"
#include "cli/simulation.h"

bool command_run(const Options *options, Error *error)
{
    Simulation simulation;
    simulation_begin(&simulation, options);
    bool ok = simulation_load(&simulation, options->arguments[1], NULL, error);
    if (ok) {
        const Bookmark start = bookmark_start(&simulation.arena, &simulation.problem.setup);
        solver_set_initial_state(&simulation.solver);
        ok = simulation_run(&simulation, &start, NULL, error);
    }
    simulation_free(&simulation);
    return ok;
}
