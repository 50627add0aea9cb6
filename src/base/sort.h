/* Arrays of numbers in ascending order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void sort_integers(int64_t *numbers, size_t count);
void sort_reals(double *numbers, size_t count);

/* The index of `number` among ascending numbers, or -1. */
int64_t sort_search(const int64_t *numbers, int64_t count, int64_t number);
