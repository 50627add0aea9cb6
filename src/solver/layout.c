#include "solver/layout.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

enum { MAX_K = 64, MAX_BLOCK = 1 << 20 };

static const struct {
    const char *name;
    Layout layout;
} named[] = {
    {"aos", {1, 1, false}}, {"soa", {LAYOUT_ALL, LAYOUT_ALL, false}}, {"element", {1, 1, true}}};

/* Reads ":N" if it comes next. */
static bool read_number(const char **text, long *number)
{
    if (**text != ':' || !isdigit((unsigned char)(*text)[1]))
        return false;
    char *end;
    *number = strtol(*text + 1, &end, 10);
    *text = end;
    return true;
}

static bool unknown_layout(const char *text, Error *error)
{
    return error_input(
        error,
        "layout '%s': unknown; use aos, soa, element, aosoa, aosoa:K, aosoa:K:B or aosoa:K:all",
        text);
}

bool layout_parse(const char *text, int default_k, Layout *layout, Error *error)
{
    for (int i = 0; i < LENGTH(named); i++)
        if (strcmp(text, named[i].name) == 0) {
            *layout = named[i].layout;
            return true;
        }
    if (strncmp(text, "aosoa", strlen("aosoa")) != 0)
        return unknown_layout(text, error);

    const char *rest = text + strlen("aosoa");
    long k = default_k;
    read_number(&rest, &k);
    long block = k;
    const bool one_block = strcmp(rest, ":all") == 0;
    read_number(&rest, &block);
    if (*rest && !one_block)
        return unknown_layout(text, error);
    if (k < 1 || k > MAX_K || (k & (k - 1)))
        return error_input(error, "layout '%s': K must be a power of two from 1 to %d", text,
                           MAX_K);
    if (block < k || block > MAX_BLOCK || block % k)
        return error_input(error, "layout '%s': B must be a multiple of K = %ld up to %d, or 'all'",
                           text, k, MAX_BLOCK);
    *layout = (Layout){.k = (int)k, .block = one_block ? LAYOUT_ALL : (int)block};
    return true;
}

const char *layout_name(Arena *arena, Layout layout)
{
    for (int i = 0; i < LENGTH(named); i++)
        if (memcmp(&layout, &named[i].layout, sizeof layout) == 0)
            return named[i].name;
    if (layout.block == LAYOUT_ALL)
        return arena_printf(arena, "aosoa:%d:all", layout.k);
    return layout.block == layout.k ? arena_printf(arena, "aosoa:%d", layout.k)
                                    : arena_printf(arena, "aosoa:%d:%d", layout.k, layout.block);
}

const char *const ordering_names[] = {
    [ORDERING_FILE] = "file", [ORDERING_LOCALITY] = "locality", [ORDERING_RANDOM] = "random"};

bool ordering_parse(const char *text, Ordering *ordering, Error *error)
{
    for (*ordering = ORDERING_FILE; *ordering <= ORDERING_RANDOM; ++*ordering)
        if (strcmp(text, ordering_names[*ordering]) == 0)
            return true;
    return error_input(error, "ordering '%s': unknown; use file, locality or random", text);
}
