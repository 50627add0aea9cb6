/* The exchange of one face array with the neighbouring ranks, through persistent requests. */
#pragma once

#include "solver/solver.h"

typedef struct {
    int rank;
    int64_t name; /* the same on both ranks, and so the order of a message */
    int kind;
    Side side;
    int own_slot, halo_slot;
} HaloFace;

typedef enum { HALO_TRACES, HALO_SHARES } HaloContent;

typedef struct Halo Halo;

/* Collective. Adds to the solver's halo_bytes and sets its neighbour_count. */
bool halo_create(Halo **halo, Solver *solver, HaloContent content, const HaloFace *faces, int count,
                 Error *error);

/* Accepts NULL. */
void halo_free(Halo *halo);

/* Work queued between these two overlaps the messages. It may read or write any slot but a halo's.
 */
void halo_begin(Halo *halo);
void halo_end(Halo *halo);

/* For the sweep between them. */
Poll halo_poll(Halo *halo);
