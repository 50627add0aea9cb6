#include "solver/clock.h"

#include <math.h>

/* A step grows by up to this fraction rather than leave a sliver for another. */
static const double STRETCH = 1e-6;

Clock clock_start(double time, double dt)
{
    return (Clock){.time = time, .dt = dt, .previous_error = 1, .anchor = time};
}

static void drop_anchor(Clock *clock)
{
    clock->anchor = clock->time;
    clock->steps_from_anchor = 0;
}

void clock_set_dt(Clock *clock, double dt)
{
    if (dt != clock->dt)
        drop_anchor(clock);
    clock->dt = dt;
}

/* Times come from decimals of up to 15 digits. */
static double round_off(const Clock *clock, double time)
{
    return 1e-14 * fmax(fabs(time), fabs(clock->anchor));
}

bool clock_has_reached(const Clock *clock, double time)
{
    /* The second bound is for a dt that dwarfs the whole run; it still covers PyFR's drift. */
    const double sliver = fmin(STRETCH * clock->dt, 1e-9 * fabs(time));
    return time - clock->time <= fmax(sliver, round_off(clock, time));
}

static double after_steps(const Clock *clock, int64_t more)
{
    return clock->anchor + (double)(clock->steps_from_anchor + more) * clock->dt;
}

Step clock_plan(const Clock *clock, double target)
{
    const double start = after_steps(clock, 0), end = after_steps(clock, 1);
    if (fabs(target - end) <= round_off(clock, target))
        return (Step){start, clock->dt, target};
    if (target - end <= STRETCH * clock->dt)
        return (Step){start, target - start, target};
    return (Step){start, clock->dt, end};
}

void clock_advance(Clock *clock, Step step)
{
    clock->time = step.end;
    clock->steps++;
    clock->steps_from_anchor++;
    if (step.dt != clock->dt)
        drop_anchor(clock);
}
