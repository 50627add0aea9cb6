/* Small pieces of text for messages and stored configs. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"

/* The word that `typed` is most likely a slip for, or NULL if none is close. Skips NULL words. */
const char *words_nearest(const char *typed, const char *const *words, int count);

/* "; did you mean WORD?", or "" if none is close. */
const char *words_suggest(Arena *arena, const char *typed, const char *const *words, int count);

/* "a, b or c", with `last` ("or", "and") before the final word. Skips NULL words. */
const char *words_join(Arena *arena, const char *const *words, int count, const char *last);

/* The index of `typed` among the words, whatever its case, or -1. Skips NULL words. */
int words_find(const char *typed, const char *const *words, int count);

/* The same, where case matters. */
int words_find_exactly(const char *typed, const char *const *words, int count);

/* Puts the letters A to Z in lower case, in place. */
char *words_lower(char *text);

/* What follows `prefix` in `text`, whatever its case, or NULL if it starts otherwise. */
const char *words_after(const char *text, const char *prefix);

/* Cuts white space off both ends, in place. */
char *words_trim(char *text);

/* The length of the C identifier that `text` starts with, or 0. */
size_t words_name_length(const char *text);

/* A short text that reads back as exactly this number: "0.1", "2.0", "1e-06", "inf". */
typedef struct {
    char text[32];
} NumberText;
NumberText words_number(double value);

/* A text built with stdio. It must stay where it is between the two calls. */
typedef struct {
    FILE *stream;
    char *data;
    size_t size;
} TextBuilder;
FILE *words_begin(TextBuilder *builder);
char *words_end(TextBuilder *builder, Arena *arena);
