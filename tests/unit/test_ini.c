#include "config/pattern.h"
#include "config_support.h"

static Arena arena;

/* The expanded value of `a` in [s], or "error: " and the message. */
static const char *read_sized(const char *text, size_t size, const char *override)
{
    static char *const environment[] = {"RUNS=2", "RUN=a%(b)s", NULL};
    Ini ini = {.environment = environment};
    Error error = {0};
    const char *value = NULL;
    if (ini_parse(&ini, "f.ini", text, size, &error) &&
        (!override || ini_override(&ini, override, &error))) {
        IniSection *section = ini_section(&ini, "s");
        assert_non_null(ini_entry(section, "a"));
        value = ini_expand(&ini, section, ini_entry(section, "a"), &error);
    }
    value = arena_printf(&arena, value ? "%s" : "error: %s", value ? value : error.message);
    ini_free(&ini);
    return value;
}

static const char *read_text(const char *text)
{
    return read_sized(text, strlen(text), NULL);
}

static void reads_files_as_people_save_them(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[s]\na = 1\n", "1"},
        {"\xEF\xBB\xBF[s]\r\n\r\na = 1\r\n", "1"},
        {"[s]\ra = 1\r", "1"},
        {"[ S ] ; caf\xE9\n\ta\t:\t1\t# é", "1"},
        {"[s]\n  b = 2\n  a = 1\n", "1"},
        {"[s]\nA = 2\na=1", "1"},
        {"[s]\na = x:y=z#1;2 ;3", "x:y=z#1;2"},
        {"[s]\na = 1 + ; one\r\n# between\r\n\r\n   2\r\nb = 3", "1 +\n2"},
        {"[s]\na =\n 1\n 2", "1\n2"},
        {"[s]\na = %(b)s*%(b)s\nb = 1 + %(c)s\nc = 2", "1 + 2*1 + 2"},
        {"[s]\na = 5%% $ $1 $RUN/${RUNS}x", "5% $ $1 a%(b)s/2x"}};
    for (int i = 0; i < LENGTH(cases); i++)
        assert_string_equal(read_text(cases[i][0]), cases[i][1]);
}

static void names_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a = 1", "f.ini:1: a comes before the first [section]"},
        {"[s]\r\n\r\na 1", "f.ini:3: 'a 1' is neither a [section] nor key = value"},
        {"[s\n", "f.ini:1: '[s' should end with the ] of a [section]"},
        {"[]", "f.ini:1: the section has no name"},
        {"[s]\na = 1\na = 1", "f.ini:3: a is given twice in [s], first on line 2; keep one"},
        {"[s]\n[S]", "f.ini:2: [S] is given twice, first on line 1; merge the two"},
        {"[s]\na = 5%", "% must start %(key)s; write %% for a percent sign"},
        {"[s]\na = %(b)", "% must start %(key)s; write %% for a percent sign"},
        {"[t]\nb = 1\n[s]\na = %(b)s", "%(b)s names no key of this section"},
        {"[s]\na = %(b)s\nb = %(a)s", "%(a)s is pasted into itself"},
        {"[s]\na = $RU", "the environment variable RU is not set"},
        {"[s]\na = ${RUN", "${ must start ${VARIABLE}"}};
    for (int i = 0; i < LENGTH(cases); i++)
        assert_string_equal(read_text(cases[i][0]), arena_printf(&arena, "error: %s", cases[i][1]));
    assert_string_equal(
        read_sized("\xFF\xFE[\0s\0]\0", 8, NULL),
        "error: f.ini:1: a NUL byte, so this is UTF-16 or not text; save the config as UTF-8");
}

static void applies_overrides_before_pasting(void **state)
{
    (void)state;
    const char text[] = "[s]\na = %(b)s\nb = 1";
    assert_string_equal(read_sized(text, strlen(text), " S.b = 0.5=x "), "0.5=x");
    assert_string_equal(read_sized("", 0, "s.a=new"), "new");
    static const char *const malformed[] = {"s.a", "a=0.5", ".a=1", "s.=1", "s.a\n[t]\nb=1"};
    for (int i = 0; i < LENGTH(malformed); i++)
        assert_string_equal(read_sized("", 0, malformed[i]),
                            arena_printf(&arena,
                                         "error: --set %s: expected section.key=value, such as "
                                         "solver.order=3",
                                         malformed[i]));
}

/* `a` reaches `last` through `depth` keys, each pasting the next `copies` times. */
static const char *read_chain(int depth, int copies, const char *last)
{
    const char *text = "[s]\na";
    for (int i = 0; i < depth; i++)
        text = arena_printf(&arena, "%s = %s\nk%d", text,
                            repeated(&arena, arena_printf(&arena, "%%(k%d)s", i), copies), i);
    return read_text(arena_printf(&arena, "%s = %s", text, last));
}

static const char *read_numbered(const char *format, int count)
{
    TextBuilder builder;
    FILE *stream = words_begin(&builder);
    fputs("[s]\na = 1\n", stream);
    for (int i = 1; i < count; i++)
        fprintf(stream, format, i);
    return read_text(words_end(&builder, &arena));
}

static void stops_at_its_limits(void **state)
{
    (void)state;
    assert_string_equal(read_chain(32, 1, "end"), "end");
    assert_string_equal(read_chain(33, 1, "end"),
                        "error: %(key)s fields nest deeper than the limit of 32");
    assert_string_equal(read_chain(30, 10, ""), "");
    assert_string_equal(read_chain(30, 10, "x"),
                        "error: with its fields pasted, the config is over the limit of 1 MiB");
    assert_string_equal(read_text(repeated(&arena, "\n", INI_MAX_BYTES + 1)),
                        "error: f.ini: over the limit of 1 MiB for a config");
    assert_string_equal(read_numbered("k%d = 1\n", 512), "1");
    assert_string_equal(read_numbered("k%d = 1\n", 513),
                        "error: f.ini:514: over the limit of 512 keys in a section");
    assert_string_equal(read_numbered("[%d]\n", 4097),
                        "error: f.ini:4098: over the limit of 4096 sections");
}

/* The expected names are those of Python's str.format. */
static void expands_file_name_patterns(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"a-{t:.2f}", "a-12.50"},
                                           {"{n:03d}/{n}", "007/7"},
                                           {"{t}", "12.5"},
                                           {"{t:08.3f}", "0012.500"},
                                           {"{t:.1e}", "1.2e+01"},
                                           {"{t:g}{t:f}", "12.512.500000"},
                                           {"{n:3}{n:04}", "  70007"},
                                           {"{n:.1f}", "7.0"},
                                           {"{{t}}{{{n}}}", "{t}{7}"},
                                           {"%s%n `é` $(x)", "%s%n `é` $(x)"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        assert_true(pattern_check(cases[i][0], &(Error){0}));
        assert_string_equal(pattern_expand(&arena, cases[i][0], 12.5, 7), cases[i][1]);
    }
    assert_string_equal(pattern_expand(&arena, "{t} {t:06.1f} {n}", -2, INT64_C(1) << 40),
                        "-2.0 -002.0 1099511627776");
}

static void refuses_other_fields(void **state)
{
    (void)state;
    static const char *const fields[] = {"{",     "}",       "{}",    "{x}",       "{t:d}",
                                         "{t:.2", "{n:.2d}", "{t:s}", "{t:999.f}", "{t.real}"};
    for (int i = 0; i < LENGTH(fields); i++) {
        Error error = {0};
        assert_false(pattern_check(arena_printf(&arena, "a-{n}-%s", fields[i]), &error));
        assert_string_equal(error.message,
                            arena_printf(&arena,
                                         "cannot read the field at '%s'; write one like {t:.2f} or "
                                         "{n:03d}, or double a brace to keep it",
                                         fields[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_files_as_people_save_them),
                                       cmocka_unit_test(names_the_line_and_the_cause),
                                       cmocka_unit_test(applies_overrides_before_pasting),
                                       cmocka_unit_test(stops_at_its_limits),
                                       cmocka_unit_test(expands_file_name_patterns),
                                       cmocka_unit_test(refuses_other_fields)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
