/* [solver-time-integrator] */
#include <string.h>

#include "base/macros.h"
#include "config/case_parts.h"

static const char *const schemes[] = {[SCHEME_EULER] = "euler",
                                      [SCHEME_TVD_RK3] = "tvd-rk3",
                                      [SCHEME_RK4] = "rk4",
                                      [SCHEME_RK34] = "rk34",
                                      [SCHEME_RK45] = "rk45"};

static const char *const controllers[] = {
    [CONTROLLER_NONE] = "none", [CONTROLLER_PI] = "pi", [CONTROLLER_CFL] = "cfl"};

const char *case_scheme_name(Scheme scheme)
{
    return schemes[scheme];
}

const char *case_controller_name(ControllerType controller)
{
    return controllers[controller];
}

/* PyFR has no cfl controller, so the stored config gives it `none` and keeps ours under a key that
 * PyFR skips. That key yields to any later choice of a controller. */
static ControllerType read_controller(Reader *reader)
{
    const char *own_key = "minifr-controller";
    const int count = LENGTH(controllers);
    int controller = reader_choice(reader, "controller", "none", controllers, count);
    const IniEntry *given = ini_entry(reader->section, "controller");
    if (reader_has(reader, own_key) && controller == CONTROLLER_NONE && given && given->line &&
        words_find(reader_peek(reader, own_key, NULL), controllers, count) == CONTROLLER_CFL)
        controller = CONTROLLER_CFL;
    if (controller == CONTROLLER_CFL) {
        reader_store(reader, "controller", controllers[CONTROLLER_NONE]);
        reader_store(reader, own_key, controllers[CONTROLLER_CFL]);
    }
    return (ControllerType)controller;
}

static void read_pi(Reader *reader, TimeSettings *time)
{
    static const char *const norms[] = {"l2", "uniform"};
    if (time->scheme != SCHEME_RK34 && time->scheme != SCHEME_RK45)
        reader_fail(reader, "controller",
                    "pi needs an error estimate, which %s lacks; use scheme rk34 or rk45",
                    schemes[time->scheme]);
    time->atol = reader_number(reader, "atol", NULL, POSITIVE);
    time->rtol = reader_number(reader, "rtol", NULL, NOT_NEGATIVE);
    time->uniform_norm = reader_choice(reader, "errest-norm", "l2", norms, LENGTH(norms)) == 1;
    time->safety_factor = reader_number(reader, "safety-fact", "0.8", POSITIVE);
    time->min_factor = reader_number(reader, "min-fact", "0.3", POSITIVE);
    time->max_factor = reader_number(reader, "max-fact", "2.5", POSITIVE);
    time->pi_alpha = reader_number(reader, "pi-alpha", "0.58", POSITIVE);
    time->pi_beta = reader_number(reader, "pi-beta", "0.42", NOT_NEGATIVE);
    if (time->min_factor >= 1)
        reader_fail(reader, "min-fact", "must be below 1, or a rejected step could not shrink");
    if (time->max_factor < 1)
        reader_fail(reader, "max-fact", "must be 1 or more, or every step would shrink");
}

static void read_steps(Reader *reader, TimeSettings *time)
{
    time->dt_min = reader_number(reader, "dt-min", "1e-12", POSITIVE);
    time->dt_max = reader_number(reader, "dt-max", "100", POSITIVE);
    if (time->dt_max < time->dt_min)
        reader_fail(reader, "dt-max", "%g is below dt-min, %g", time->dt_max, time->dt_min);

    time->dt = time->dt_max;
    if (time->controller != CONTROLLER_CFL || reader_has(reader, "dt"))
        time->dt = reader_number(reader, "dt", NULL, POSITIVE);
    if (time->dt < time->dt_min)
        reader_fail(reader, "dt", "%g is below dt-min, %g; lower dt-min too", time->dt,
                    time->dt_min);
}

/* read_steps stores dt, if at all, on the line after dt-max. */
const char *case_text_with_step(Arena *arena, const Case *setup, double dt)
{
    const char *section = strstr(setup->text, "\n[solver-time-integrator]\n");
    const char *line = strchr(strstr(section, "\ndt-max = ") + 1, '\n') + 1;
    const char *rest = words_after(line, "dt = ") ? strchr(line, '\n') + 1 : line;
    return arena_printf(arena, "%.*sdt = %s\n%s", (int)(line - setup->text), setup->text,
                        words_number(dt).text, rest);
}

void case_read_time(Reader *reader, TimeSettings *time)
{
    reader_open(reader, "solver-time-integrator");
    reader_allow(reader, "tstart tend dt cfl atol rtol errest-norm safety-fact min-fact max-fact "
                         "pi-alpha pi-beta");
    reader_refuse(reader, "formulation", "std", "dual time stepping");
    time->scheme = (Scheme)reader_choice(reader, "scheme", NULL, schemes, LENGTH(schemes));
    time->controller = read_controller(reader);
    time->start = reader_number(reader, "tstart", "0", ANY_NUMBER);
    time->end = reader_number(reader, "tend", NULL, ANY_NUMBER);
    if (time->end < time->start)
        reader_fail(reader, "tend", "%g is before tstart, %g", time->end, time->start);
    read_steps(reader, time);
    if (time->controller == CONTROLLER_PI)
        read_pi(reader, time);
    if (time->controller == CONTROLLER_CFL)
        time->cfl = reader_number(reader, "cfl", NULL, POSITIVE);
}
