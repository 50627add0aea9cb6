#pragma once

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1, as qsort wants */
#define DIVIDE_UP(count, step) (((count) + (step)-1) / (step))
#define ROUND_UP(count, step) (DIVIDE_UP(count, step) * (step))
