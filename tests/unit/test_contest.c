/* Which solvers a contest keeps in memory between their turns. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cli/contest.h"
#include "cli/startup.h"

/* Returns the checksum after a step from the initial state. */
static uint64_t take_turn(Contest *contest, Entrant *entrant, double footprints_to_spare)
{
    assert_true(contest_enter(contest, entrant, &(Error){0}));
    if (footprints_to_spare > 0)
        contest->spare_bytes = footprints_to_spare * (double)entrant->solver.footprint_bytes;
    solver_set_initial_state(&entrant->solver);
    solver_step(&entrant->solver, 0, 1e-3);
    const uint64_t checksum = reduce_checksum(&entrant->solver);
    contest_leave(contest, entrant);
    return checksum;
}

static void what_does_not_fit_is_rebuilt(void **state)
{
    (void)state;
    const Options options = {.arguments = (const char *[]){"box:8x8"},
                             .overrides = (const char *[]){"solver.order=1"},
                             .override_count = 1,
                             .backend = "openmp",
                             .ordering = "locality"};
    Problem problem;
    Backend *backend = NULL;
    Error error = {0};
    assert_true(
        problem_load(&problem, &options, SOURCE_FOLDER "/configs/vortex.ini", NULL, &error));
    assert_true(startup_backend(&backend, &options, &problem.setup, false, &error));
    Contest contest = contest_begin(&options, &problem, backend);
    assert_true(contest_add(&contest, "aosoa", &error) &&
                contest_add(&contest, "aosoa:32", &error));
    Entrant *first = &contest.entrants[0], *second = &contest.entrants[1];

    const uint64_t checksum = take_turn(&contest, first, 2.5);
    for (int round = 0; round < 3; round++) {
        assert_int_equal(take_turn(&contest, second, 0), checksum);
        assert_int_equal(take_turn(&contest, first, 0), checksum);
        assert_int_not_equal(first->solver.footprint_bytes, 0);
        assert_int_equal(second->solver.footprint_bytes, 0);
    }
    contest_free(&contest);
    backend_destroy(backend);
    problem_free(&problem);
}

int main(void)
{
    int threading;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_does_not_fit_is_rebuilt)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures;
}
