/* Sections, keys, constants and errors. The typed values are in reader_values.c. */
#include "config/reader.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>

bool reader_ok(const Reader *reader)
{
    return reader->error->status == STATUS_OK;
}

void reader_add_word(Arena *arena, WordList *list, const char *word)
{
    list->words = arena_resize(arena, list->words, (size_t)list->count + 1, sizeof word);
    list->words[list->count++] = word;
}

static void learn(Reader *reader, WordList *known, const char *word)
{
    if (words_find_exactly(word, known->words, known->count) < 0)
        reader_add_word(&reader->stored.arena, known, word);
}

bool reader_open(Reader *reader, const char *section)
{
    reader->section_name = reader->stored_name = section;
    reader->section = ini_section(reader->ini, section);
    learn(reader, &reader->known_sections, section);
    return reader->section != NULL;
}

bool reader_has(Reader *reader, const char *key)
{
    if (reader->section)
        learn(reader, &reader->known_keys[reader->section - reader->ini->sections], key);
    return ini_entry(reader->section, key) != NULL;
}

void reader_allow(Reader *reader, const char *keys)
{
    char *rest = arena_printf(&reader->stored.arena, "%s", keys);
    while (rest)
        reader_has(reader, strsep(&rest, " "));
}

static const char *place_of(Reader *reader, Arena *arena, const IniEntry *entry)
{
    const char *place = reader->ini->name;
    if (entry)
        place = ini_place(arena, reader->ini, entry->line);
    else if (reader->section)
        place = ini_place(arena, reader->ini, reader->section->line);
    return arena_printf(arena, "%s: [%.200s]", place, reader->section_name);
}

const char *reader_place(Reader *reader)
{
    return place_of(reader, reader->arena, NULL);
}

void reader_fail(Reader *reader, const char *key, const char *format, ...)
{
    if (!reader_ok(reader))
        return;
    char cause[sizeof reader->error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);

    const IniEntry *entry = key ? ini_entry(reader->section, key) : NULL;
    const char *continued = entry ? strchr(entry->value, '\n') : NULL;
    error_input(reader->error, "%s%s%.200s: %s%s", place_of(reader, &reader->stored.arena, entry),
                key ? " " : "", key ? key : "", cause,
                continued && strpbrk(continued, "=:")
                    ? " (an indented line continues the value above it)"
                    : "");
    for (char *c = reader->error->message; (c = strchr(c, '\n'));)
        *c = ' ';
}

/* The key of the open section that looks like a slip for `key`, or NULL. */
static const IniEntry *find_slip(Reader *reader, const char *key)
{
    if (!reader->section)
        return NULL;
    const WordList *known = &reader->known_keys[reader->section - reader->ini->sections];
    for (int i = 0; i < reader->section->entry_count; i++) {
        const IniEntry *entry = &reader->section->entries[i];
        const char *meant = words_nearest(entry->key, known->words, known->count);
        if (strcasecmp(entry->key, key) == 0 || (meant && strcmp(meant, key) == 0))
            return entry;
    }
    return NULL;
}

static void fail_missing(Reader *reader, const char *key)
{
    const IniEntry *slip = find_slip(reader, key);
    if (slip)
        reader_fail(reader, NULL, "%s is missing; is %.60s a slip for it?", key, slip->key);
    else if (reader->section)
        reader_fail(reader, NULL, "%s is missing", key);
    else
        reader_fail(reader, NULL, "the section is missing; it must give %s", key);
}

const char *reader_peek(Reader *reader, const char *key, const char *fallback)
{
    if (!reader_ok(reader))
        return "";
    if (!reader_has(reader, key)) {
        if (!fallback)
            fail_missing(reader, key);
        return fallback ? fallback : "";
    }
    Error cause = {0};
    const char *text =
        ini_expand(reader->ini, reader->section, ini_entry(reader->section, key), &cause);
    if (!text || !*text)
        reader_fail(reader, key, "%s", text ? "the value is empty" : cause.message);
    return text ? text : "";
}

void reader_store(Reader *reader, const char *key, const char *value)
{
    if (reader->mesh && reader->stored_name && reader_ok(reader))
        ini_set(&reader->stored, reader->stored_name, key, value);
}

void reader_refuse(Reader *reader, const char *key, const char *neutral, const char *feature)
{
    size_t length = strcspn(key, "*");
    for (int i = 0; reader->section && i < reader->section->entry_count; i++) {
        const char *given = reader->section->entries[i].key;
        if (strncmp(given, key, key[length] ? length : length + 1) != 0)
            continue;
        if (!neutral)
            reader_fail(reader, given, "miniFR has no %s; remove the key", feature);
        else if (strcmp(neutral, "false") == 0
                     ? reader_flag(reader, given, NULL)
                     : strcasecmp(reader_peek(reader, given, NULL), neutral) != 0)
            reader_fail(reader, given, "miniFR has no %s; remove the key or set it to %s", feature,
                        neutral);
    }
    if (!key[length])
        reader_has(reader, key);
}

/* A constant is read when it is first used, so the order in [constants] does not matter. */
static bool constant_value(void *context, int index, int nesting, double *value, Error *error)
{
    Reader *reader = context;
    const char *name = reader->scope.constant_names[index];
    ConstantState *state = &reader->constant_states[index];
    if (*state == CONSTANT_OPEN)
        return error_input(error, "%.60s is defined in terms of itself", name);
    if (*state == CONSTANT_UNREAD) {
        *state = CONSTANT_OPEN;
        reader->scope.nesting = nesting;
        reader->constant_values[index] = reader_number(reader, name, NULL, ANY_NUMBER);
        reader->scope.nesting = 0;
        *state = CONSTANT_READ;
    }
    *value = reader->constant_values[index];
    return reader_ok(reader);
}

static void read_constants(Reader *reader)
{
    Arena *scratch = &reader->stored.arena;
    int count = reader_open(reader, "constants") ? reader->section->entry_count : 0;
    const char **names = ARENA_NEW(scratch, const char *, count);
    for (int i = 0; i < count; i++)
        names[i] = reader->section->entries[i].key;
    reader->constant_values = ARENA_NEW(scratch, double, count);
    reader->constant_states = ARENA_NEW(scratch, ConstantState, count);
    reader->scope = (ExpressionScope){.constants_hide_inputs = !reader->mesh,
                                      .constant_count = count,
                                      .constant_names = names,
                                      .constant_value = constant_value,
                                      .context = reader};
    double value;
    for (int i = 0; i < count; i++)
        constant_value(reader, i, 0, &value, reader->error);
}

void reader_start(Reader *reader, Ini *ini, const MeshFacts *mesh, Arena *arena, Error *error)
{
    *reader = (Reader){.ini = ini,
                       .arena = arena,
                       .error = error,
                       .mesh = mesh,
                       .dimensions = mesh ? mesh->dimensions : 3};
    reader->known_keys = ARENA_NEW(&reader->stored.arena, WordList, ini->section_count);
    read_constants(reader);
}

const char *reader_stored_text(Reader *reader)
{
    TextBuilder builder;
    ini_print(&reader->stored, words_begin(&builder));
    const char *text = words_end(&builder, reader->arena);

    /* A run must not write solutions that it could not restart from. */
    Ini again = {0};
    if (reader_ok(reader) &&
        !ini_parse(&again, "the stored config", text, strlen(text), reader->error))
        error_prefix(reader->error, "%s: cannot be stored in solution files: ", reader->ini->name);
    ini_free(&again);
    return text;
}

void reader_free(Reader *reader)
{
    ini_free(&reader->stored);
}
