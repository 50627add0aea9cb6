/* Expressions from a config, kept as trees with their constants folded in. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "kernels/choices.h"

typedef struct Expression Expression;

double expression_evaluate(const Expression *expression, const double inputs[INPUT_COUNT]);

/* Whether it reads any input from `first` to `last`, both included. False for NULL. */
bool expression_uses(const Expression *expression, Input first, Input last);

/* Prints it for a kernel, from the tree alone, in terms of `inputs[N]`, `real_splat(NUMBER)`,
 * + - * /, and `real_NAME(...)` for each function. Small whole powers become
 * `real_powi(base, N)` with N > 0. */
void expression_print_kernel(const Expression *expression, FILE *stream);
