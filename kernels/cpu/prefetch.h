/* Asks for data a little at a time while a batch computes. The hardware cannot do it: a batch reads
 * its arrays in bursts, with long spells of arithmetic between them. */
#pragma once

#include "kernels/cpu/tile.h"

/* One batch of one field, in steps of VARIABLES vectors. */
typedef struct {
    const char *at;
    Offset step, vector; /* in bytes */
    int steps;
} Stream;

typedef struct {
    Stream now;
    Stream *waiting; /* the end of a stack whose lowest stream never runs out */
} Prefetcher;

KERNEL_FUNCTION Prefetcher prefetch_begin(Stream *stack)
{
    const Prefetcher prefetcher = {{(const char *)stack, 0, 0, 1 << 30}, stack};
    return prefetcher;
}

/* The last to be added comes first. */
KERNEL_FUNCTION void prefetch_add(Prefetcher *prefetcher, Field field, int item)
{
    const Strides strides = layout_strides(kernel_layout(), field);
    const Offset vector = IN_PLACE ? strides.variable * (Offset)sizeof(scalar) : VECTOR_BYTES;
    const int by_points = field.variables == VARIABLES && !BLOCKS_IN_BATCH;
    const Stream stream = {(const char *)field_address(field, item, 0, 0),
                           by_points ? strides.point * (Offset)sizeof(scalar) : VARIABLES * vector,
                           vector, (field.points * field.variables + VARIABLES - 1) / VARIABLES};
    *prefetcher->waiting++ = prefetcher->now;
    prefetcher->now = stream;
}

/* Into the second-level cache, because the first is full of the batch at hand. */
KERNEL_FUNCTION void prefetch_some(Prefetcher *prefetcher, int steps)
{
    Stream *now = &prefetcher->now;
    const Offset vector = LAYOUT_K == LAYOUT_ALL ? now->vector
                          : IN_PLACE             ? LAYOUT_K * (Offset)sizeof(scalar)
                                                 : VECTOR_BYTES;
    ROLLED
    for (int i = 0; i < steps; i++) {
        EACH (v, VARIABLES)
            __builtin_prefetch(now->at + v * vector, 0, 2);
        now->at += now->step;
        if (__builtin_expect(--now->steps == 0, 0))
            *now = *--prefetcher->waiting;
    }
}
