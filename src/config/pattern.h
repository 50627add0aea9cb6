/* File names with Python-style fields: {t} is the time and {n} the output's number, each with an
 * optional format such as {t:.2f} or {n:03d}. {{ and }} are braces. All else stays as it is. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

/* The error gives the cause alone. */
bool pattern_check(const char *pattern, Error *error);

/* `pattern` must have passed pattern_check. */
char *pattern_expand(Arena *arena, const char *pattern, double t, int64_t n);
