/* How the host launches a kernel. */
#pragma once

/* A module exports one of these beside each kernel, as NAME_shape. The grid has one column of
 * blocks for every `items` items. A pointwise kernel has a thread for each item and point, in as
 * many blocks to the column as that takes; the others have one block. */
typedef struct {
    int threads, items, is_pointwise;
} BlockShape;

/* The most blocks in a reduction: about four to each multiprocessor of a large device. */
enum { REDUCE_BLOCKS = 512 };
