#include "config/words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/macros.h"

enum { LONGEST_WORD = 48 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`. */
static int edit_distance(const char *a, const char *b)
{
    int rows = (int)strnlen(a, LONGEST_WORD), columns = (int)strnlen(b, LONGEST_WORD);
    int edits[LONGEST_WORD + 1][LONGEST_WORD + 1], best = 0;
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            best = i + j;
            if (i && j) {
                best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = MIN(best, edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return best;
}

const char *words_nearest(const char *typed, const char *const *words, int count)
{
    const char *nearest = NULL;
    int length = (int)strnlen(typed, LONGEST_WORD);
    int too_far = length < 3 ? 1 : (length + 1) / 3 + 1;
    for (int i = 0; i < count; i++) {
        int distance = words[i] ? edit_distance(typed, words[i]) : too_far;
        if (distance < too_far) {
            nearest = words[i];
            too_far = distance;
        }
    }
    return nearest;
}

const char *words_suggest(Arena *arena, const char *typed, const char *const *words, int count)
{
    const char *nearest = words_nearest(typed, words, count);
    return nearest ? arena_printf(arena, "; did you mean %s?", nearest) : "";
}

const char *words_join(Arena *arena, const char *const *words, int count, const char *last)
{
    while (count > 0 && !words[count - 1])
        count--;
    TextBuilder builder;
    FILE *stream = words_begin(&builder);
    for (int i = 0, written = 0; i < count; i++) {
        if (!words[i])
            continue;
        if (written++)
            fprintf(stream, i + 1 < count ? ", " : " %s ", last);
        fputs(words[i], stream);
    }
    return words_end(&builder, arena);
}

int words_find(const char *typed, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (words[i] && strcasecmp(typed, words[i]) == 0)
            return i;
    return -1;
}

int words_find_exactly(const char *typed, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (words[i] && strcmp(typed, words[i]) == 0)
            return i;
    return -1;
}

char *words_lower(char *text)
{
    for (char *c = text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return text;
}

const char *words_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncasecmp(text, prefix, length) == 0 ? text + length : NULL;
}

char *words_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

size_t words_name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

NumberText words_number(double value)
{
    NumberText number;
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    if (isfinite(value) && !strpbrk(number.text, ".e"))
        memcpy(number.text + length, ".0", sizeof ".0");
    return number;
}

FILE *words_begin(TextBuilder *builder)
{
    builder->stream = open_memstream(&builder->data, &builder->size);
    if (!builder->stream)
        error_abort("out of memory");
    return builder->stream;
}

char *words_end(TextBuilder *builder, Arena *arena)
{
    if (fclose(builder->stream))
        error_abort("out of memory");
    char *text = memcpy(ARENA_NEW(arena, char, builder->size + 1), builder->data, builder->size);
    free(builder->data);
    return text;
}
