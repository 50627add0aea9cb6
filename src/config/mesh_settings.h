/* The part of a config that is needed before there is a mesh. */
#pragma once

#include <stdbool.h>

typedef struct {
    double box_lower[3], box_upper[3];
    bool box_periodic[3];
    /* The NAME of each [soln-bcs-NAME] but `default`. Such a group is a boundary even where
     * $Periodic pairs it. */
    int named_boundary_count;
    const char **named_boundaries;
} MeshSettings;
