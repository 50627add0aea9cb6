/* A parsed command line. Options that a command does not take keep their defaults. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    Arena arena;
    int argument_count;
    const char **arguments; /* after the command's name */

    const char *backend;  /* "openmp", "cuda" or "hip" */
    const char *layout;   /* as typed; "aosoa" */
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

    /* layout */
    int64_t elements;
    int points, variables;
    const char *at;
    bool single_precision, json;
} Options;
