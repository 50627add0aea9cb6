/* Where a run stands in time: all that its next steps depend on, beside the solution. */
#pragma once

#include <stdint.h>

#include "config/case.h"

typedef struct {
    double time;
    int64_t steps, rejected_steps; /* since tstart, across restarts */
    double dt;                     /* the next step, unless a target cuts it short */
    double previous_error;         /* the PI controller's */

    /* Equal steps are counted from an anchor and never summed, so time does not drift. */
    double anchor;
    int64_t steps_from_anchor;
} Clock;

typedef struct {
    double start, dt;
    double end; /* the target itself, where the step lands on it */
} Step;

Clock clock_start(double time, double dt);
void clock_set_dt(Clock *clock, double dt);

/* Whether what is left until `time`, if anything, is too little for a step. */
bool clock_has_reached(const Clock *clock, double time);

/* The next step towards `target`. One that lands there to within round-off keeps its size, so
 * that output does not change the solution. */
Step clock_plan(const Clock *clock, double target);

void clock_advance(Clock *clock, Step step);
