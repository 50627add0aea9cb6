#include "config/ini.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "config/words.h"

typedef struct {
    Ini *ini;
    int line;
    IniSection *section;
    IniEntry *open_entry; /* the one that a line indented beyond `indent` continues */
    size_t indent;
    char *value_end;
} Parser;

IniSection *ini_section(const Ini *ini, const char *name)
{
    for (int i = 0; i < ini->section_count; i++)
        if (strcasecmp(ini->sections[i].name, name) == 0)
            return &ini->sections[i];
    return NULL;
}

IniEntry *ini_entry(const IniSection *section, const char *key)
{
    for (int i = 0; section && i < section->entry_count; i++)
        if (strcmp(section->entries[i].key, key) == 0)
            return &section->entries[i];
    return NULL;
}

static IniSection *add_section(Ini *ini, const char *name, int line)
{
    size_t count = (size_t)++ini->section_count;
    ini->sections = arena_resize(&ini->arena, ini->sections, count, sizeof(IniSection));
    ini->sections[count - 1] = (IniSection){.name = name, .line = line};
    return &ini->sections[count - 1];
}

static IniEntry *add_entry(Ini *ini, IniSection *section, IniEntry entry)
{
    size_t count = (size_t)++section->entry_count;
    section->entries = arena_resize(&ini->arena, section->entries, count, sizeof entry);
    section->entries[count - 1] = entry;
    return &section->entries[count - 1];
}

void ini_set(Ini *ini, const char *section_name, const char *key, const char *value)
{
    IniSection *section = ini_section(ini, section_name);
    if (!section)
        section = add_section(ini, arena_printf(&ini->arena, "%s", section_name), 0);
    IniEntry entry = {.key = arena_printf(&ini->arena, "%s", key),
                      .value = arena_printf(&ini->arena, "%s", value)};
    IniEntry *old = ini_entry(section, key);
    if (old)
        *old = entry;
    else
        add_entry(ini, section, entry);
}

static size_t length_before_comment(const char *line)
{
    size_t i = 0;
    for (; line[i]; i++)
        if (strchr(";#", line[i]) && (i == 0 || isspace((unsigned char)line[i - 1])))
            break;
    return i;
}

static bool parse_header(Parser *parser, char *text, Error *error)
{
    size_t length = strlen(text);
    if (text[length - 1] != ']')
        return error_input(error, "'%.60s' should end with the ] of a [section]", text);
    text[length - 1] = '\0';
    const char *name = words_trim(text + 1);
    if (!*name)
        return error_input(error, "the section has no name");
    const IniSection *twin = ini_section(parser->ini, name);
    if (twin)
        return error_input(error, "[%.60s] is given twice, first on line %d; merge the two", name,
                           twin->line);
    if (parser->ini->section_count == INI_MAX_SECTIONS)
        return error_input(error, "over the limit of %d sections", INI_MAX_SECTIONS);
    parser->section = add_section(parser->ini, name, parser->line);
    parser->open_entry = NULL;
    return true;
}

static bool parse_entry(Parser *parser, char *text, Error *error)
{
    char *separator = strpbrk(text, "=:");
    if (!separator || separator == text)
        return error_input(error, "'%.60s' is neither a [section] nor key = value", text);
    *separator = '\0';
    const char *key = words_trim(text);
    if (!parser->section)
        return error_input(error, "%.60s comes before the first [section]", key);
    const IniEntry *twin = ini_entry(parser->section, key);
    if (twin)
        return error_input(error, "%.60s is given twice in [%.60s], first on line %d; keep one",
                           key, parser->section->name, twin->line);
    if (parser->section->entry_count == INI_MAX_KEYS)
        return error_input(error, "over the limit of %d keys in a section", INI_MAX_KEYS);

    char *value = words_trim(separator + 1);
    IniEntry entry = {.key = key, .value = value, .line = parser->line};
    parser->open_entry = add_entry(parser->ini, parser->section, entry);
    parser->value_end = value + strlen(value);
    return true;
}

/* In place: the value only grows over text that has been read. */
static void continue_value(Parser *parser, const char *text)
{
    if (parser->value_end != parser->open_entry->value)
        *parser->value_end++ = '\n';
    size_t length = strlen(text);
    memmove(parser->value_end, text, length + 1);
    parser->value_end += length;
}

static bool parse_line(Parser *parser, char *line, Error *error)
{
    line[length_before_comment(line)] = '\0';
    char *text = words_trim(line);
    size_t indent = (size_t)(text - line);
    if (!*text)
        return true;
    if (parser->open_entry && indent > parser->indent) {
        continue_value(parser, text);
        return true;
    }
    parser->indent = indent;
    return *text == '[' ? parse_header(parser, text, error) : parse_entry(parser, text, error);
}

bool ini_parse(Ini *ini, const char *name, const char *text, size_t size, Error *error)
{
    ini->name = arena_printf(&ini->arena, "%s", name);
    if (size > INI_MAX_BYTES)
        return error_input(error, "%s: over the limit of 1 MiB for a config", name);
    char *line = memcpy(ARENA_NEW(&ini->arena, char, size + 1), text, size);
    const char *end = line + size;
    if (words_after(line, "\xEF\xBB\xBF")) /* UTF-8's byte-order mark */
        line += 3;

    for (Parser parser = {.ini = ini, .line = 1}; line < end; parser.line++) {
        char *stop = line + strcspn(line, "\r\n");
        if (!*stop && stop < end)
            return error_input(error,
                               "%s:%d: a NUL byte, so this is UTF-16 or not text; "
                               "save the config as UTF-8",
                               name, parser.line);
        char *next = stop + (words_after(stop, "\r\n") ? 2 : 1);
        *stop = '\0';
        if (!parse_line(&parser, line, error))
            return error_prefix(error, "%s:%d: ", name, parser.line);
        line = next;
    }
    return true;
}

bool ini_is_plain(const char *text)
{
    size_t length = strlen(text);
    if (length && (isspace((unsigned char)*text) || isspace((unsigned char)text[length - 1])))
        return false;
    for (const char *c = text; *c; c++)
        if (*c == '$' && (c[1] == '{' || words_name_length(c + 1)))
            return false;
    return !strpbrk(text, "\r\n") && length_before_comment(text) == length;
}

bool ini_override(Ini *ini, const char *assignment, Error *error)
{
    char *path = arena_printf(&ini->arena, "%s", assignment);
    char *equals = strchr(path, '=');
    char *dot = equals ? memrchr(path, '.', (size_t)(equals - path)) : NULL;
    if (dot) {
        *equals = *dot = '\0';
        const char *section = words_trim(path), *key = words_trim(dot + 1);
        if (*section && *key && ini_is_plain(section) && ini_is_plain(key) && !strpbrk(key, ":[")) {
            ini_set(ini, section, key, words_trim(equals + 1));
            return true;
        }
    }
    return error_input(error, "--set %.200s: expected section.key=value, such as solver.order=3",
                       assignment);
}

void ini_print(const Ini *ini, FILE *stream)
{
    for (int s = 0; s < ini->section_count; s++) {
        const IniSection *section = &ini->sections[s];
        fprintf(stream, "%s[%s]\n", s ? "\n" : "", section->name);
        for (int e = 0; e < section->entry_count; e++) {
            fprintf(stream, "%s = ", section->entries[e].key);
            for (const char *c = section->entries[e].value; *c; c++)
                fprintf(stream, *c == '%' ? "%%%c" : "%c", *c);
            fputc('\n', stream);
        }
    }
}

const char *ini_place(Arena *arena, const Ini *ini, int line)
{
    return line ? arena_printf(arena, "%s:%d", ini->name, line) : "--set";
}

void ini_free(Ini *ini)
{
    arena_free(&ini->arena);
    *ini = (Ini){0};
}
