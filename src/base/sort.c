#include "base/sort.h"

#include <stdlib.h>

#include "base/macros.h"

static int compare_integers(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int compare_reals(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

void sort_integers(int64_t *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_integers);
}

void sort_reals(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_reals);
}

int64_t sort_search(const int64_t *numbers, int64_t count, int64_t number)
{
    if (count == 0 || number < numbers[0])
        return -1;
    /* Right at once where the numbers have no gaps, as on one rank. */
    int64_t guess = number - numbers[0];
    if (guess < count && numbers[guess] == number)
        return guess;
    const int64_t *found =
        bsearch(&number, numbers, (size_t)count, sizeof number, compare_integers);
    return found ? found - numbers : -1;
}
