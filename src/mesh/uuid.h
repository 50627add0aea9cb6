/* The mesh-uuid that ties a solution to its mesh: a 128-bit hash, written like a UUID. */
#pragma once

#include "mesh/whole_mesh.h"

void uuid_of_text(char uuid[UUID_SIZE], const char *text);

/* Hashes the elements' node positions, in element order. Node numbers play no part. Nor do links,
 * because a config can turn a periodic pair into boundaries. */
void uuid_of_mesh(char uuid[UUID_SIZE], const WholeMesh *whole);
