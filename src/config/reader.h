/* Reads typed values from a config, one section at a time.
 *
 * The first error stands, and later calls return harmless values, so a section reads as a plain
 * list of its keys. Each value is also recorded, resolved, for the stored config, and each key
 * asked for becomes known, which leaves the others to be warned about. Defaults are texts, read as
 * if they were in the file; a default of NULL means that the key must be there. */
#pragma once

#include "config/case.h"
#include "config/words.h"

typedef struct {
    const char **words;
    int count;
} WordList;

typedef enum { CONSTANT_UNREAD, CONSTANT_OPEN, CONSTANT_READ } ConstantState;

typedef struct {
    Ini *ini;
    Arena *arena; /* for results */
    Error *error;
    /* NULL in a preview, which assumes 3D and leaves what depends on the mesh unchecked. */
    const MeshFacts *mesh;
    int dimensions;

    IniSection *section; /* the open one; NULL if the config lacks it */
    const char *section_name;
    const char *stored_name; /* its name in the stored config; NULL to leave it out */
    Ini stored;              /* its arena also serves for scratch */
    WordList *known_keys;    /* [sections of `ini`] */
    WordList known_sections;

    ExpressionScope scope;
    double *constant_values;
    ConstantState *constant_states;
} Reader;

typedef enum { ANY_NUMBER, NOT_NEGATIVE, POSITIVE } Sign;

/* Reads [constants] too. */
void reader_start(Reader *reader, Ini *ini, const MeshFacts *mesh, Arena *arena, Error *error);
void reader_free(Reader *reader);

bool reader_ok(const Reader *reader);

/* Returns whether the config has the section. */
bool reader_open(Reader *reader, const char *section);

/* Makes the key known without reading it. */
bool reader_has(Reader *reader, const char *key);

/* The same for keys separated by spaces, which have no effect in this case. */
void reader_allow(Reader *reader, const char *keys);

/* Records an error at the key, or at the section if `key` is NULL. */
void reader_fail(Reader *reader, const char *key, const char *format, ...) PRINTF_LIKE(3);

/* "case.ini:31: [section]" */
const char *reader_place(Reader *reader);

void reader_store(Reader *reader, const char *key, const char *value);

/* The expanded text, not stored; "" after an error. */
const char *reader_peek(Reader *reader, const char *key, const char *fallback);

/* Evaluates a constant expression that is, or is part of, the key's value. */
double reader_evaluate(Reader *reader, const char *key, const char *text);

const char *reader_path(Reader *reader, const char *key, const char *fallback);
double reader_number(Reader *reader, const char *key, const char *fallback, Sign sign);
int reader_integer(Reader *reader, const char *key, const char *fallback, int least, int most);
bool reader_flag(Reader *reader, const char *key, const char *fallback);
int reader_choice(Reader *reader, const char *key, const char *fallback, const char *const *names,
                  int count);
const Expression *reader_expression(Reader *reader, const char *key, const char *fallback,
                                    InputSet inputs);

/* Reads "(1, 2)" or "(1, 2, 3)", or just "1", and returns how many numbers there were. */
int reader_vector(Reader *reader, const char *key, double vector[3]);

/* Reads "[(1, 2), (3, 4)]". */
int reader_points(Reader *reader, const char *key, double (**points)[3]);

/* Refuses a key of PyFR's that asks for `feature`, unless its value is `neutral`, which may be
 * NULL. A `key` that ends in * stands for all that start so. */
void reader_refuse(Reader *reader, const char *key, const char *neutral, const char *feature);

/* The warnings about keys and sections that nothing asked for. */
WordList reader_warnings(Reader *reader);

/* The stored config. */
const char *reader_stored_text(Reader *reader);

void reader_add_word(Arena *arena, WordList *list, const char *word);
