/* What the flux pass of a batch prefetches: the rest of its own update's data, since the update
 * mostly follows at once, and then all that the next batch's flux pass reads. */
#pragma once

#include "kernels/cpu/neighbours.h"
#include "kernels/cpu/prefetch.h"
#include "kernels/metric.h"

enum { MAX_STREAMS = FACES * (LANES + 2) + MAX_OUTPUTS + 4 };

KERNEL_FUNCTION void lookahead_face(Prefetcher *ahead, const ElementArguments *args, int element,
                                    int f)
{
    const Face face = shape_face(f);
    const FaceFields *fields = &args->faces[face.kind];
    const Links links = links_load(args, element, f);
    mask wanted = LINKS_WHERE(&links, side_gives_share);
    if (!mask_any(wanted))
        return;
    prefetch_add(ahead, field_shaped(fields->shares, face.points, VARIABLES),
                 args->first_slot[f] + element);
    const mask batch = links.slot & -LANES;
    do {
        const int slot = (int)batch[mask_first_lane(wanted)];
        prefetch_add(ahead, field_shaped(fields->traces, face.points, VARIABLES), slot);
        wanted &= batch != slot;
    } while (mask_any(wanted));
}

static Prefetcher lookahead_plan(const ElementArguments *args, int element,
                                 Stream stack[MAX_STREAMS])
{
    Prefetcher ahead = prefetch_begin(stack);
    const int next = element + LANES;
    Field state = field_shaped(args->state, POINTS, VARIABLES);
    if (next + LANES <= state.pitch) {
        if (IS_CURVED) {
            prefetch_add(&ahead, field_shaped(args->normals, ALL_FACE_POINTS, NORMAL_VARIABLES),
                         next);
            prefetch_add(&ahead, field_shaped(args->metrics, POINTS, METRIC_VARIABLES), next);
        }
        EACH (f, FACES)
            lookahead_face(&ahead, args, next, f);
        prefetch_add(&ahead, state, next);
    }
    const void *last = args->state.data;
    for (int o = -1; o < args->output_count; o++) {
        state.data = o < 0 ? args->partial.data : (void *)args->outputs[o].from;
        if (state.data && state.data != last && state.data != args->state.data)
            prefetch_add(&ahead, state, element);
        last = state.data;
    }
    return ahead;
}
