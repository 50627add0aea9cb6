/* Layouts and orderings by name. */
#pragma once

#include "solver/solver.h"

/* `default_k` stands in where the text leaves K out. */
bool layout_parse(const char *text, int default_k, Layout *layout, Error *error);

/* With K filled in. */
const char *layout_name(Arena *arena, Layout layout);

extern const char *const ordering_names[]; /* [Ordering] */

bool ordering_parse(const char *text, Ordering *ordering, Error *error);
