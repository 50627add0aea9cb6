/* Reductions over fields. Start one, add each group's or patch's field, then combine the ranks. */
#pragma once

#include "solver/solver.h"

typedef struct {
    ReductionKind kind;
    Reduction partial;
} Reducer;

Reducer reduce_begin(ReductionKind kind);

/* One variable at every point of the first `count` items, which may be none. `keys` is on the
 * device, as in a Group or a Patch. */
void reduce_add(Solver *solver, Reducer *reducer, Field values, int variable,
                const ElementKey *keys, int count);

/* Collective: one message for all `count` of them. */
void reduce_across_ranks(Solver *solver, Reducer *reducers, int count);

/* The sum, correctly rounded, or the extreme. Its element is partial.extreme.key. */
double reduce_value(const Reducer *reducer);

/* Collective. A hash of the accepted state that depends on neither ranks nor layout. */
uint64_t reduce_checksum(Solver *solver);

/* Collective. "hex 12 (tag 108) at (0.1, 0.2, 0.3)", on every rank. */
const char *reduce_name_element(const Solver *solver, Arena *arena, ElementKey key);
