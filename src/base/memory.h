/* How much main memory there is to plan with. */
#pragma once

#include <stddef.h>

/* One rank's share of the node's memory in bytes, or its ulimit where that is lower. */
size_t memory_per_rank(int ranks_on_node);
