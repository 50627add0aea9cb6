#pragma once

#include "solver/readings.h"

/* Collective. Fails, naming the worst element and its position, unless the accepted state is
 * finite with positive density and pressure at every solution point. */
bool health_check(Readings *readings, Error *error);
