#include "config/pattern.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "config/words.h"

/* {name[:[0][width][.precision][type]]} */
typedef struct {
    char name, type; /* the type is 0 where it is left out */
    bool zero_padded;
    int width, precision; /* the precision is -1 where it is left out */
} Field;

static int take_two_digits(const char **at)
{
    int value = 0;
    for (int i = 0; i < 2 && isdigit((unsigned char)**at); i++)
        value = 10 * value + (*(*at)++ - '0');
    return value;
}

/* `at` is just past the opening brace. Returns what follows the field, or NULL if it is not one. */
static const char *parse_field(const char *at, Field *field)
{
    *field = (Field){.name = *at, .precision = -1};
    if (*at != 't' && *at != 'n')
        return NULL;
    if (*++at == ':') {
        field->zero_padded = *++at == '0';
        at += field->zero_padded;
        field->width = take_two_digits(&at);
        if (*at == '.' && isdigit((unsigned char)at[1])) {
            at++;
            field->precision = take_two_digits(&at);
        }
        if (*at && strchr(field->name == 'n' ? "defg" : "efg", *at))
            field->type = *at++;
    }
    bool is_real = field->type && field->type != 'd';
    return *at == '}' && (is_real || field->precision < 0) ? at + 1 : NULL;
}

static void print_field(const Field *field, double t, int64_t n, FILE *stream)
{
    char text[512]; /* the largest double with 99 decimals fits */
    double value = field->name == 't' ? t : (double)n;
    if (field->type == 'f')
        snprintf(text, sizeof text, "%.*f", field->precision, value);
    else if (field->type == 'e')
        snprintf(text, sizeof text, "%.*e", field->precision, value);
    else if (field->type == 'g')
        snprintf(text, sizeof text, "%.*g", field->precision, value);
    else if (field->name == 'n')
        snprintf(text, sizeof text, "%" PRId64, n);
    else
        snprintf(text, sizeof text, "%s", words_number(t).text);

    int sign_length = field->zero_padded && *text == '-';
    fprintf(stream, "%.*s", sign_length, text);
    for (int i = (int)strlen(text); i < field->width; i++)
        fputc(field->zero_padded ? '0' : ' ', stream);
    fputs(text + sign_length, stream);
}

/* Prints to `stream` unless it is NULL. Returns the first bad field, or NULL. */
static const char *walk(const char *at, double t, int64_t n, FILE *stream)
{
    while (*at) {
        bool is_brace = *at == '{' || *at == '}';
        if (!is_brace || at[1] == *at) {
            if (stream)
                fputc(*at, stream);
            at += 1 + is_brace;
            continue;
        }
        Field field;
        const char *rest = *at == '{' ? parse_field(at + 1, &field) : NULL;
        if (!rest)
            return at;
        if (stream)
            print_field(&field, t, n, stream);
        at = rest;
    }
    return NULL;
}

bool pattern_check(const char *pattern, Error *error)
{
    const char *bad = walk(pattern, 0, 0, NULL);
    return !bad || error_input(error,
                               "cannot read the field at '%.24s'; "
                               "write one like {t:.2f} or {n:03d}, or double a brace to keep it",
                               bad);
}

char *pattern_expand(Arena *arena, const char *pattern, double t, int64_t n)
{
    TextBuilder builder;
    const char *bad = walk(pattern, t, n, words_begin(&builder));
    assert(!bad);
    (void)bad;
    return words_end(&builder, arena);
}
