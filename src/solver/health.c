#include "solver/health.h"

#include <math.h>

#include "base/macros.h"

static bool report_fault(const Solver *solver, const Reducer *lowest, const char *quantity,
                         Error *error)
{
    Arena arena = {0};
    const char *element = reduce_name_element(solver, &arena, lowest->partial.extreme.key);
    if (isnan(reduce_value(lowest)))
        error_failure(error, "a value is not finite in %s", element);
    else
        error_failure(error, "the %s is %.6g in %s", quantity, reduce_value(lowest), element);
    arena_free(&arena);
    return false;
}

bool health_check(Readings *readings, Error *error)
{
    static const char *const quantities[] = {"density", "pressure"};
    readings_take(readings, readings->health);
    Reducer lowest[] = {readings_reduce(readings, REDUCE_MIN, LOWEST_DENSITY),
                        readings_reduce(readings, REDUCE_MIN, LOWEST_PRESSURE)};
    reduce_across_ranks(readings->solver, lowest, LENGTH(lowest));
    for (int i = 0; i < LENGTH(lowest); i++)
        if (!(reduce_value(&lowest[i]) > 0))
            return report_fault(readings->solver, &lowest[i], quantities[i], error);
    return true;
}
