/* [soln-plugin-NAME] and [soln-plugin-NAME-SUFFIX]: monitors, writers and the divergence check. */
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/macros.h"
#include "config/case_parts.h"
#include "config/pattern.h"

enum { PLUGIN_WRITER = MONITOR_DT_STATS + 1, PLUGIN_NAN_CHECK, MAX_QUADRATURE_DEGREE = 30 };

static const char *const plugin_names[] = {
    [MONITOR_INTEGRATE] = "integrate", [MONITOR_FLUID_FORCE] = "fluidforce",
    [MONITOR_SAMPLER] = "sampler",     [MONITOR_RESIDUAL] = "residual",
    [MONITOR_DT_STATS] = "dtstats",    [PLUGIN_WRITER] = "writer",
    [PLUGIN_NAN_CHECK] = "nancheck"};

static void refuse_regions(Reader *reader)
{
    reader_refuse(reader, "region", "*", "regions");
    reader_refuse(reader, "region-type", "volume", "regions");
    reader_refuse(reader, "region-expand", "0", "regions");
}

static int read_quadrature_degree(Reader *reader, const Case *setup)
{
    reader_refuse(reader, "quad-deg-*", NULL, "quadrature degree for each shape");
    case_check_quadrature_rules(reader, setup);
    if (!reader_has(reader, "quad-deg"))
        return 0;
    return reader_integer(reader, "quad-deg", NULL, 1, MAX_QUADRATURE_DEGREE);
}

/* `none` is allowed only where it is the default. */
static double read_norm(Reader *reader, const char *fallback)
{
    static const char *const words[] = {"inf", "infinity", "none"};
    int count = strcmp(fallback, "none") == 0 ? 3 : 2;
    int word = words_find(reader_peek(reader, "norm", fallback), words, count);
    if (word < 0)
        return reader_number(reader, "norm", fallback, POSITIVE);
    reader_store(reader, "norm", word == 2 ? "none" : "inf");
    return word == 2 ? 0 : INFINITY;
}

static void read_integrate(Reader *reader, const Case *setup, MonitorSettings *monitor)
{
    InputSet inputs = case_inputs(setup, INPUT_X, INPUT_P);
    if (setup->physics.viscous)
        inputs |= case_inputs(setup, INPUT_GRADIENT, INPUT_COUNT - 1);
    refuse_regions(reader);
    monitor->quadrature_degree = read_quadrature_degree(reader, setup);
    monitor->norm = read_norm(reader, "none");

    const IniSection *section = reader->section;
    monitor->integrand_names = ARENA_NEW(reader->arena, const char *, section->entry_count);
    monitor->integrands = ARENA_NEW(reader->arena, const Expression *, section->entry_count);
    for (int i = 0; i < section->entry_count; i++) {
        const char *key = section->entries[i].key;
        if (strncmp(key, "int-", 4) != 0)
            continue;
        int index = monitor->integrand_count++;
        monitor->integrand_names[index] = arena_printf(reader->arena, "%s", key);
        monitor->integrands[index] = reader_expression(reader, key, NULL, inputs);
    }
    if (!monitor->integrand_count)
        reader_fail(reader, NULL, "nothing to integrate; add a key such as int-mass = rho");
}

static void read_fluid_force(Reader *reader, const Case *setup, MonitorSettings *monitor)
{
    monitor->quadrature_degree = read_quadrature_degree(reader, setup);
    monitor->moments = reader_has(reader, "morigin");
    if (!monitor->moments)
        return;
    int count = reader_vector(reader, "morigin", monitor->moment_origin);
    if (reader->mesh && count != reader->dimensions)
        reader_fail(reader, "morigin", "has %d coordinates, but the mesh is %dD", count,
                    reader->dimensions);
}

static void read_sampler(Reader *reader, MonitorSettings *monitor)
{
    static const char *const formats[] = {"primitive", "conservative"};
    reader_refuse(reader, "sample-gradients", "false", "sampling of gradients");
    monitor->sample_count = reader_points(reader, "samp-pts", &monitor->samples);
    monitor->sample_conserved =
        reader_choice(reader, "format", formats[0], formats, LENGTH(formats)) == 1;
}

/* Both keys mean the same, but PyFR reads only the first. */
static bool read_header(Reader *reader)
{
    bool header = reader_flag(reader, "header", "true");
    if (!reader_has(reader, "file-header"))
        return header;
    const char *stored_name = reader->stored_name;
    reader->stored_name = NULL;
    bool file_header = reader_flag(reader, "file-header", NULL);
    reader->stored_name = stored_name;
    if (reader_has(reader, "header") && header != file_header)
        reader_fail(reader, "file-header", "contradicts header, which means the same; keep one");
    reader_store(reader, "header", file_header ? "true" : "false");
    return file_header;
}

static const char *read_csv_name(Reader *reader, const Case *setup)
{
    reader_refuse(reader, "file-format", "csv", "other format for monitors");
    const char *file = reader_path(reader, "file", NULL);
    const char *extension = strrchr(file, '.');
    if (!extension || strcmp(extension, ".csv") != 0)
        file = arena_printf(reader->arena, "%s.csv", file);
    for (int i = 0; i < setup->monitor_count; i++)
        if (strcmp(setup->monitors[i].file, file) == 0)
            reader_fail(reader, "file", "%.200s is also written by %s; give each its own file",
                        file, setup->monitors[i].place);
    return file;
}

static MonitorSettings read_monitor(Reader *reader, const Case *setup, MonitorType type,
                                    const char *suffix)
{
    MonitorSettings monitor = {.type = type, .place = reader_place(reader)};
    if (type == MONITOR_FLUID_FORCE) {
        if (!suffix)
            reader_fail(reader, NULL, "name the boundary, as in [soln-plugin-fluidforce-wall]");
        monitor.boundary = case_find_boundary(reader, suffix ? suffix : "");
        if (monitor.boundary >= 0)
            reader->stored_name = arena_printf(reader->arena, "soln-plugin-fluidforce-%s",
                                               reader->mesh->boundary_names[monitor.boundary]);
    }
    reader_allow(reader, "flushsteps");
    monitor.interval = type == MONITOR_DT_STATS
                           ? reader_integer(reader, "flushsteps", "500", 1, INT_MAX)
                           : reader_integer(reader, "nsteps", NULL, 1, INT_MAX);
    monitor.file = read_csv_name(reader, setup);
    monitor.header = read_header(reader);

    if (type == MONITOR_INTEGRATE)
        read_integrate(reader, setup, &monitor);
    else if (type == MONITOR_FLUID_FORCE)
        read_fluid_force(reader, setup, &monitor);
    else if (type == MONITOR_SAMPLER)
        read_sampler(reader, &monitor);
    else if (type == MONITOR_RESIDUAL)
        monitor.norm = read_norm(reader, "2");
    return monitor;
}

static WriterSettings read_writer(Reader *reader, const Case *setup)
{
    WriterSettings writer = {.place = reader_place(reader)};
    refuse_regions(reader);
    reader_refuse(reader, "write-gradients", "false", "output of gradients");
    reader_refuse(reader, "post-action", NULL, "commands after a write");
    reader_allow(reader, "post-action-mode");
    writer.interval = reader_number(reader, "dt-out", NULL, POSITIVE);
    writer.folder = reader_path(reader, "basedir", ".");
    writer.pattern = reader_path(reader, "basename", NULL);

    Error cause = {0};
    if (!pattern_check(writer.pattern, &cause))
        reader_fail(reader, "basename", "%s", cause.message);
    for (const WriterSettings *w = setup->writers; w < setup->writers + setup->writer_count; w++)
        if (strcmp(w->folder, writer.folder) == 0 && strcmp(w->pattern, writer.pattern) == 0)
            reader_fail(reader, "basename", "is also used by %s; give each its own", w->place);
    return writer;
}

static void read_nan_check(Reader *reader, Case *setup)
{
    int interval = reader_integer(reader, "nsteps", "50", 1, INT_MAX);
    setup->check_interval = setup->check_interval ? MIN(setup->check_interval, interval) : interval;
}

/* `instance` is the NAME or NAME-SUFFIX of the open section. */
static void read_plugin(Reader *reader, Case *setup, const char *instance)
{
    char *suffix = arena_printf(reader->arena, "%s", instance);
    const char *name = strsep(&suffix, "-");
    int plugin = words_find(name, plugin_names, LENGTH(plugin_names));
    if (plugin < 0) {
        reader_fail(reader, NULL, "miniFR has no plugin '%.60s'; it has %s", name,
                    words_join(reader->arena, plugin_names, LENGTH(plugin_names), "and"));
        return;
    }
    reader->stored_name = arena_printf(reader->arena, "soln-plugin-%s%s", plugin_names[plugin],
                                       instance + strlen(name));
    if (plugin == PLUGIN_NAN_CHECK) {
        read_nan_check(reader, setup);
    } else if (plugin == PLUGIN_WRITER) {
        setup->writers[setup->writer_count] = read_writer(reader, setup);
        setup->writer_count++;
    } else {
        setup->monitors[setup->monitor_count] =
            read_monitor(reader, setup, (MonitorType)plugin, suffix);
        setup->monitor_count++;
    }
}

void case_read_plugins(Reader *reader, Case *setup)
{
    const Ini *ini = reader->ini;
    setup->monitors = ARENA_NEW(reader->arena, MonitorSettings, ini->section_count);
    setup->writers = ARENA_NEW(reader->arena, WriterSettings, ini->section_count);
    for (int i = 0; i < ini->section_count && reader_ok(reader); i++) {
        const char *section = ini->sections[i].name;
        const char *instance = words_after(section, "soln-plugin-");
        const char *solver_plugin = words_after(section, "solver-plugin-");
        if (instance) {
            reader_open(reader, section);
            read_plugin(reader, setup, instance);
        } else if (solver_plugin && strcasecmp(solver_plugin, "source") != 0) {
            reader_open(reader, section);
            reader_fail(reader, NULL, "miniFR has no solver plugin '%.60s'; it has only source",
                        solver_plugin);
        }
    }
    for (int i = 0; i < LENGTH(plugin_names); i++) /* so that a misspelt section gets a hint */
        reader_open(reader, arena_printf(reader->arena, "soln-plugin-%s", plugin_names[i]));
    if (!setup->check_interval) {
        reader_open(reader, "soln-plugin-nancheck");
        read_nan_check(reader, setup);
    }
}
