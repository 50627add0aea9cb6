/* Pastes other keys and environment variables into a value. Each key is expanded once, and all of
 * them draw on one budget, so a small file cannot ask for much time or memory. */
#include <string.h>

#include "config/ini.h"
#include "config/words.h"

typedef struct {
    Ini *ini;
    const IniSection *section;
    Error *error;
    int depth;
    const IniEntry *open[INI_MAX_PASTE_DEPTH + 1]; /* the keys being expanded, outermost first */
} Expander;

static const char *expand_entry(Expander *expander, IniEntry *entry);

const char *ini_variable(const Ini *ini, const char *name)
{
    size_t length = strlen(name);
    for (char *const *pair = ini->environment; pair && *pair; pair++)
        if (strncmp(*pair, name, length) == 0 && (*pair)[length] == '=')
            return *pair + length + 1;
    return NULL;
}

static const char *refuse(Expander *expander, const char *cause)
{
    error_input(expander->error, "%s", cause);
    return NULL;
}

/* This and the next take the field at `*at`, and return its replacement or NULL. */
static const char *take_percent_field(Expander *expander, const char **at)
{
    const char *field = *at;
    if (field[1] == '%') {
        *at += 2;
        return "%";
    }
    const char *close = strchr(field, ')');
    if (field[1] != '(' || !close || close[1] != 's')
        return refuse(expander, "% must start %(key)s; write %% for a percent sign");
    *at = close + 2;

    char *key = arena_printf(&expander->ini->arena, "%.*s", (int)(close - field - 2), field + 2);
    IniEntry *entry = ini_entry(expander->section, key);
    if (!entry)
        error_input(expander->error, "%%(%.60s)s names no key of this section", key);
    arena_release(&expander->ini->arena, key);
    return entry ? expand_entry(expander, entry) : NULL;
}

static const char *take_dollar_field(Expander *expander, const char **at)
{
    bool braced = (*at)[1] == '{';
    const char *start = *at + 1 + braced;
    size_t length = words_name_length(start);
    if (braced && (!length || start[length] != '}'))
        return refuse(expander, "${ must start ${VARIABLE}");
    *at = start + length + braced;
    if (!length)
        return "$";

    char *name = arena_printf(&expander->ini->arena, "%.*s", (int)length, start);
    const char *value = ini_variable(expander->ini, name);
    if (!value)
        error_input(expander->error, "the environment variable %.60s is not set", name);
    arena_release(&expander->ini->arena, name);
    return value;
}

static bool expand_value(Expander *expander, const char *at, FILE *stream)
{
    while (*at) {
        const char *piece = at;
        size_t length = strcspn(at, "%$");
        at += length;
        if (!length) {
            piece = (*at == '%' ? take_percent_field : take_dollar_field)(expander, &at);
            if (!piece)
                return false;
            length = strlen(piece);
        }
        expander->ini->expanded_bytes += length;
        if (expander->ini->expanded_bytes > INI_MAX_BYTES)
            return error_input(expander->error,
                               "with its fields pasted, the config is over the limit of 1 MiB");
        fwrite(piece, 1, length, stream);
    }
    return true;
}

static bool may_open(const Expander *expander, const IniEntry *entry)
{
    for (int i = 0; i < expander->depth; i++)
        if (expander->open[i] == entry)
            return error_input(expander->error, "%%(%.60s)s is pasted into itself", entry->key);
    return expander->depth <= INI_MAX_PASTE_DEPTH ||
           error_input(expander->error, "%%(key)s fields nest deeper than the limit of %d",
                       INI_MAX_PASTE_DEPTH);
}

static const char *expand_entry(Expander *expander, IniEntry *entry)
{
    if (entry->expanded || !may_open(expander, entry))
        return entry->expanded;
    TextBuilder builder;
    expander->open[expander->depth++] = entry;
    bool ok = expand_value(expander, entry->value, words_begin(&builder));
    expander->depth--;
    const char *text = words_end(&builder, &expander->ini->arena);
    entry->expanded = ok ? text : NULL;
    return entry->expanded;
}

const char *ini_expand(Ini *ini, const IniSection *section, IniEntry *entry, Error *error)
{
    Expander expander = {.ini = ini, .section = section, .error = error};
    return expand_entry(&expander, entry);
}
