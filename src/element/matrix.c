#include "element/matrix.h"

#include <float.h>
#include <math.h>

static const long double smallest_pivot = 1e-10L;

Matrix matrix_zero(Arena *arena, int rows, int columns)
{
    return (Matrix){rows, columns, ARENA_NEW(arena, long double, ((ptrdiff_t)rows * columns))};
}

Matrix matrix_transpose(Arena *arena, Matrix matrix)
{
    Matrix transpose = matrix_zero(arena, matrix.columns, matrix.rows);
    for (int i = 0; i < matrix.rows; i++)
        for (int j = 0; j < matrix.columns; j++)
            matrix_row(transpose, j)[i] = matrix_row(matrix, i)[j];
    return transpose;
}

Matrix matrix_multiply(Arena *arena, Matrix left, Matrix right)
{
    Matrix product = matrix_zero(arena, left.rows, right.columns);
    for (int i = 0; i < left.rows; i++)
        for (int j = 0; j < right.columns; j++) {
            long double sum = 0;
            for (int k = 0; k < left.columns; k++)
                sum += matrix_row(left, i)[k] * matrix_row(right, k)[j];
            matrix_row(product, i)[j] = sum;
        }
    return product;
}

static void swap_rows(Matrix matrix, int a, int b)
{
    for (int j = 0; j < matrix.columns; j++) {
        long double kept = matrix_row(matrix, a)[j];
        matrix_row(matrix, a)[j] = matrix_row(matrix, b)[j];
        matrix_row(matrix, b)[j] = kept;
    }
}

/* Applies the row operations that turn column `k` of `square` into a unit vector. */
static void eliminate(Matrix matrix, int first_column, int k, Matrix square)
{
    long double *pivot_row = matrix_row(matrix, k);
    for (int j = first_column; j < matrix.columns; j++)
        pivot_row[j] /= matrix_row(square, k)[k];
    for (int i = 0; i < matrix.rows; i++) {
        long double multiple = matrix_row(square, i)[k];
        if (i != k && multiple != 0)
            for (int j = first_column; j < matrix.columns; j++)
                matrix_row(matrix, i)[j] -= multiple * pivot_row[j];
    }
}

bool matrix_solve(Matrix square, Matrix right)
{
    for (int k = 0; k < square.rows; k++) {
        int pivot = k;
        for (int i = k + 1; i < square.rows; i++)
            if (fabsl(matrix_row(square, i)[k]) > fabsl(matrix_row(square, pivot)[k]))
                pivot = i;
        if (!(fabsl(matrix_row(square, pivot)[k]) > smallest_pivot))
            return false;
        swap_rows(square, k, pivot);
        swap_rows(right, k, pivot);
        eliminate(right, 0, k, square);
        eliminate(square, k + 1, k, square);
    }
    return true;
}

void matrix_round(Matrix matrix, double *out)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)matrix.rows * matrix.columns; i++)
        out[i] = fabsl(matrix.entries[i]) < DBL_EPSILON / 8 ? 0 : (double)matrix.entries[i];
}
