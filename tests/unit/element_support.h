/* What the tests of src/element share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "base/arena.h"

#define assert_near(a, b, tolerance)                                                               \
    do {                                                                                           \
        if (!(fabs((a) - (b)) <= (tolerance)))                                                     \
            fail_msg("%s is %.17g, not %.17g", #a, (double)(a), (double)(b));                      \
    } while (0)

static Arena arena;

static inline int free_arena(void **state)
{
    (void)state;
    arena_free(&arena);
    return 0;
}
