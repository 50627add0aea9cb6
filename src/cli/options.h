/* A parsed command line. Options that a command does not take keep their defaults. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    Arena arena;
    int argument_count;
    const char **arguments; /* after the command's name */

    const char *backend;  /* "openmp", "cuda" or "hip" */
    const char *layout;   /* as typed, perhaps "auto"; "aosoa" */
    const char *ordering; /* "file", "locality" or "random" */
    int override_count;
    const char **overrides; /* each --set */
    int64_t steps;          /* -1 when not given */
    const char *report;     /* NULL when not given, as are the other texts below */
    bool force_metis, no_overlap, quiet;
    double walltime; /* seconds; 0 when not given */

    const char *layouts; /* bench */
    int repeats;         /* bench; 0 when not given */
    const char *arch;    /* precompile */
    double tolerance;    /* diff; 0 */

    int ranks;    /* check; 0 when not given */
    int order;    /* partition and export; 0 when not given */
    bool dry_run; /* partition, which also takes `json` */

    /* layout */
    int64_t elements;
    int points, variables;
    const char *at;
    bool single_precision, json;

    bool help;
    unsigned given; /* a set of TAKES(...) */
} Options;

typedef enum {
    OPTION_BACKEND,
    OPTION_LAYOUT,
    OPTION_SET,
    OPTION_STEPS,
    OPTION_REPORT,
    OPTION_ORDERING,
    OPTION_PARTITIONER,
    OPTION_NO_OVERLAP,
    OPTION_WALLTIME,
    OPTION_LAYOUTS,
    OPTION_REPEATS,
    OPTION_ARCH,
    OPTION_RANKS,
    OPTION_ORDER,
    OPTION_DRY_RUN,
    OPTION_TOLERANCE,
    OPTION_ELEMENTS,
    OPTION_POINTS,
    OPTION_VARIABLES,
    OPTION_AT,
    OPTION_PRECISION,
    OPTION_JSON,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_COUNT
} Option;

#define TAKES(name) (1u << OPTION_##name)

typedef struct {
    const char *name;
    const char *synopsis; /* what follows the name */
    int least_arguments, most_arguments;
    unsigned options, required_options; /* sets of TAKES(...); every command takes --help */
    const char *summary, *details;
    bool (*run)(const Options *options, Error *error);
} Command;

/* argv[0] is the command's name. `options` points into `argv`; free its arena whatever happens. */
bool options_parse(Options *options, const Command *command, int argc, char **argv, Error *error);

void options_print_help(const Command *command, FILE *stream);
