/* Chooses the size of each step and whether it stands: `controller = none`, `pi` or `cfl`.
 * Its whole memory is the Clock. Every function here is collective. */
#pragma once

#include "solver/clock.h"
#include "solver/readings.h"

typedef struct {
    Step step;
    bool accepted;
    double error_estimate; /* NaN except under the PI controller */
} Attempt;

/* Tries one step towards `target`, and moves the clock if it stands. Fails, naming the element to
 * blame, if the step would be below dt-min. At a fixed step the host does not wait for the device.
 */
bool controller_attempt(Readings *readings, Clock *clock, double target, Attempt *attempt,
                        Error *error);

/* Under the cfl controller: the step that the accepted state allows, and the element that sets it.
 */
double controller_cfl_step(Readings *readings, ElementKey *limiting);
