/* Small dense matrices in extended precision, so that tables are right to the last digit of a
 * double. For set-up only. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    int rows, columns;
    long double *entries; /* row-major */
} Matrix;

static inline long double *matrix_row(Matrix matrix, int row)
{
    return matrix.entries + (ptrdiff_t)row * matrix.columns;
}

Matrix matrix_zero(Arena *arena, int rows, int columns);
Matrix matrix_transpose(Arena *arena, Matrix matrix);
Matrix matrix_multiply(Arena *arena, Matrix left, Matrix right);

/* Replaces `right` with square^-1 right, and spoils `square`, whose entries should be of order 1
 * or not far below. False if it is singular. */
bool matrix_solve(Matrix square, Matrix right);

/* Fills out[rows][columns]. What is left of an exact zero after round-off becomes zero again. */
void matrix_round(Matrix matrix, double *out);
