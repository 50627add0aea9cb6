/* One problem in several layouts, which take turns to be timed. All calls are collective. */
#pragma once

#include "cli/problem.h"
#include "output/ranking.h"
#include "output/timings.h"
#include "solver/readings.h"

typedef struct {
    const char *layout; /* with K filled in */
    Solver solver;      /* all zero while it is not in memory */
    Readings readings;  /* the caller's to create; zeroed along with the solver */
    double setup_seconds, kept_bytes;
    int turn_count;
    Timings *turns; /* each with the slowest rank's loop_seconds */
} Entrant;

typedef struct {
    Arena arena;
    const Options *options;
    const Problem *problem;
    Backend *backend;
    double spare_bytes; /* for solvers that wait for their next turn */
    int count;
    Entrant *entrants;
    Standing *standings; /* [count], after contest_rank */
    int *order;          /* [count], likewise: from the fastest entrant to the slowest */
} Contest;

Contest contest_begin(const Options *options, const Problem *problem, Backend *backend);
void contest_free(Contest *contest);

/* Before the first turn. A layout that is there already is passed over. */
bool contest_add(Contest *contest, const char *layout, Error *error);

/* Around each turn. The first builds the solver, unless it was kept, and leaves it warm but in no
 * particular state. The second frees it if memory is short. */
bool contest_enter(Contest *contest, Entrant *entrant, Error *error);
void contest_leave(Contest *contest, Entrant *entrant);

/* Around the timed part of a turn. */
Timings contest_start_clock(const Entrant *entrant);
void contest_stop_clock(const Entrant *entrant, Timings *timings);
void contest_record(Contest *contest, Entrant *entrant, const Timings *timings);

/* The middle turn, or the mean of the two in the middle. */
Timings contest_median_turn(const Entrant *entrant);

/* By seconds for each evaluation of the right-hand side. */
void contest_rank(Contest *contest);
