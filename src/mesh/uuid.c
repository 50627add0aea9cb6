#include "mesh/uuid.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static void format(char uuid[UUID_SIZE], XXH128_hash_t hash)
{
    snprintf(uuid, UUID_SIZE, "%08x-%04x-%04x-%04x-%012llx", (unsigned)(hash.high64 >> 32),
             (unsigned)(hash.high64 >> 16 & 0xffff), (unsigned)(hash.high64 & 0xffff),
             (unsigned)(hash.low64 >> 48), (unsigned long long)(hash.low64 & 0xffffffffffff));
}

void uuid_of_text(char uuid[UUID_SIZE], const char *text)
{
    format(uuid, XXH3_128bits(text, strlen(text)));
}

void uuid_of_mesh(char uuid[UUID_SIZE], const WholeMesh *whole)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        error_abort("out of memory");
    XXH3_128bits_reset(state);
    for (Shape shape = 0; shape < (Shape)ELEMENT_SHAPES; shape++) {
        const WholeCells *cells = &whole->cells[shape];
        if (cells->count == 0)
            continue;
        const int64_t header[] = {shape, cells->order, cells->count};
        XXH3_128bits_update(state, header, sizeof header);
        int64_t nodes = cells->count * shape_points(shape, cells->order);
        for (int64_t n = 0; n < nodes; n++)
            XXH3_128bits_update(state, whole->coordinates + cells->nodes[n] * whole->dimensions,
                                sizeof(double) * whole->dimensions);
    }
    format(uuid, XXH3_128bits_digest(state));
    XXH3_freeState(state);
}
