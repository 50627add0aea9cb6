#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "config/case.h"
#include "config/words.h"

static const struct {
    const char *name;
    char letter;
    const char *value; /* what help calls it; NULL for a switch */
    const char *help;
} option_table[OPTION_COUNT] = {
    [OPTION_BACKEND] = {"--backend", 'b', "NAME", "openmp, cuda or hip [openmp]"},
    [OPTION_LAYOUT] = {"--layout", 0, "LAYOUT", "aos, soa, element, aosoa[:K[:B]] or auto [aosoa]"},
    [OPTION_SET] = {"--set", 0, "SECTION.KEY=VALUE", "override a key of the config; repeatable"},
    [OPTION_STEPS] = {"--steps", 0, "N", "stop after N steps"},
    [OPTION_REPORT] = {"--report", 0, "FILE.json", "write the report as JSON"},
    [OPTION_ORDERING] = {"--ordering", 0, "NAME",
                         "of elements: file, locality or random [locality]"},
    [OPTION_PARTITIONER] = {"--partitioner", 0, "metis", "even for a box or a partitioned mesh"},
    [OPTION_NO_OVERLAP] = {"--no-overlap", 0, NULL, "wait for halos before computing anything"},
    [OPTION_WALLTIME] = {"--walltime", 0, "HH:MM:SS", "write a checkpoint and stop by then"},
    [OPTION_LAYOUTS] = {"--layouts", 0, "L1,L2,...", "the layouts to compare"},
    [OPTION_REPEATS] = {"--repeats", 0, "N", "timed runs of each layout"},
    [OPTION_ARCH] = {"--arch", 0, "NAME", "sm_90, gfx90a, a -march name... [this machine]"},
    [OPTION_RANKS] = {"--ranks", 0, "N", "size the case for N ranks [those running]"},
    [OPTION_ORDER] = {"--order", 0, "N", "the polynomial order, as described above"},
    [OPTION_DRY_RUN] = {"--dry-run", 0, NULL, "leave the file as it is"},
    [OPTION_TOLERANCE] = {"--tolerance", 0, "T", "the largest difference that passes [0]"},
    [OPTION_ELEMENTS] = {"--elements", 0, "N", "elements in the array"},
    [OPTION_POINTS] = {"--points", 0, "N", "points in an element"},
    [OPTION_VARIABLES] = {"--variables", 0, "N", "values at a point"},
    [OPTION_AT] = {"--at", 0, "E,P,V", "locate one element, point and variable, from 0"},
    [OPTION_PRECISION] = {"--precision", 0, "NAME", "double or single [double]"},
    [OPTION_JSON] = {"--json", 0, NULL, "print JSON"},
    [OPTION_QUIET] = {"--quiet", 'q', NULL, "print only warnings and errors"},
    [OPTION_HELP] = {"--help", 'h', NULL, "print this help"}};

/* What getopt_long returns for an argument, and for the first option of the table. */
enum { CODE_ARGUMENT = 1, CODE_FIRST_OPTION = 256 };

static bool takes(const Command *command, int option)
{
    return (command->options | TAKES(HELP)) >> option & 1;
}

/* The parsers below record an error that gives the cause alone. */
static int64_t parse_count(const char *text, int64_t least, int64_t most, Error *error)
{
    char *end;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (end != text && !*end && !errno && value >= least && value <= most)
        return value;
    if (most >= INT_MAX && value <= most && !errno)
        error_input(error, "expected a whole number, %" PRId64 " or more", least);
    else
        error_input(error, "expected a whole number from %" PRId64 " to %" PRId64, least, most);
    return least;
}

static const char *parse_word(const char *text, const char *const *words, int count, Error *error)
{
    int found = words_find(text, words, count);
    if (found >= 0)
        return words[found];
    Arena arena = {0};
    error_input(error, "expected %s", words_join(&arena, words, count, "or"));
    arena_free(&arena);
    return words[0];
}

static double parse_tolerance(const char *text, Error *error)
{
    char *end;
    double value = strtod(text, &end);
    if (*end || !isfinite(value) || value < 0)
        error_input(error, "expected a number, 0 or more, such as 1e-12");
    return value;
}

/* Shorter forms are refused: batch systems disagree on what 10:00 means. */
static double parse_walltime(const char *text, Error *error)
{
    double seconds = 0;
    for (int field = 0; field < 3; field++) {
        size_t length = strspn(text, field < 2 ? "0123456789" : "0123456789.");
        char *end;
        double value = strtod(text, &end);
        if (!length || end != text + length || *end != (field < 2 ? ':' : '\0') ||
            (field && value >= 60)) {
            seconds = 0;
            break;
        }
        seconds = 60 * seconds + value;
        text = end + 1;
    }
    if (seconds == 0)
        error_input(error, "expected a time above zero as HH:MM:SS, such as 01:30:00");
    return seconds;
}

static void apply_switch(Options *options, Option option)
{
    options->no_overlap |= option == OPTION_NO_OVERLAP;
    options->dry_run |= option == OPTION_DRY_RUN;
    options->json |= option == OPTION_JSON;
    options->quiet |= option == OPTION_QUIET;
    options->help |= option == OPTION_HELP;
}

static void apply_value(Options *options, Option option, const char *text, Error *error)
{
    static const char *const backends[] = {"openmp", "cuda", "hip"};
    static const char *const orderings[] = {"file", "locality", "random"};
    static const char *const partitioners[] = {"metis"};
    static const char *const precisions[] = {"double", "single"};
    switch (option) {
    case OPTION_BACKEND:
        options->backend = parse_word(text, backends, LENGTH(backends), error);
        break;
    case OPTION_LAYOUT:
        options->layout = text;
        break;
    case OPTION_SET:
        options->overrides[options->override_count++] = text;
        break;
    case OPTION_STEPS:
        options->steps = parse_count(text, 0, INT64_MAX, error);
        break;
    case OPTION_REPORT:
        options->report = text;
        break;
    case OPTION_ORDERING:
        options->ordering = parse_word(text, orderings, LENGTH(orderings), error);
        break;
    case OPTION_PARTITIONER:
        options->force_metis = parse_word(text, partitioners, LENGTH(partitioners), error) != NULL;
        break;
    case OPTION_WALLTIME:
        options->walltime = parse_walltime(text, error);
        break;
    case OPTION_LAYOUTS:
        options->layouts = text;
        break;
    case OPTION_REPEATS:
        options->repeats = (int)parse_count(text, 1, 10000, error);
        break;
    case OPTION_ARCH:
        options->arch = text;
        break;
    case OPTION_RANKS:
        options->ranks = (int)parse_count(text, 1, INT_MAX, error);
        break;
    case OPTION_ORDER:
        options->order = (int)parse_count(text, 1, MAX_ORDER, error);
        break;
    case OPTION_TOLERANCE:
        options->tolerance = parse_tolerance(text, error);
        break;
    case OPTION_ELEMENTS:
        options->elements = parse_count(text, 1, INT64_MAX, error);
        break;
    case OPTION_POINTS:
        options->points = (int)parse_count(text, 1, INT_MAX, error);
        break;
    case OPTION_VARIABLES:
        options->variables = (int)parse_count(text, 1, INT_MAX, error);
        break;
    case OPTION_AT:
        options->at = text;
        break;
    case OPTION_PRECISION:
        options->single_precision =
            parse_word(text, precisions, LENGTH(precisions), error) == precisions[1];
        break;
    default:
        break;
    }
}

static bool refuse_option(Options *options, const Command *command, const char *typed, Error *error)
{
    const char *names[OPTION_COUNT];
    for (int option = 0; option < OPTION_COUNT; option++)
        names[option] = takes(command, option) ? option_table[option].name : NULL;
    typed = arena_printf(&options->arena, "%.*s", (int)strcspn(typed, "="), typed);
    const char *advice = words_suggest(&options->arena, typed, names, OPTION_COUNT);
    if (!*advice)
        advice = arena_printf(&options->arena, "; see minifr %s --help", command->name);
    return error_input(error, "%s has no option %s%s", command->name, typed, advice);
}

static int option_of(int code)
{
    for (int option = 0; code && option < OPTION_COUNT; option++)
        if (code == CODE_FIRST_OPTION + option || code == option_table[option].letter)
            return option;
    return -1;
}

/* Handles one result of getopt_long, which came from `word`. Returns the option, or -1. */
static int take_option(Options *options, const Command *command, int code, const char *word,
                       Error *error)
{
    bool malformed = code == '?' || code == ':';
    int option = option_of(malformed ? optopt : code);
    if (option < 0 || !takes(command, option)) {
        refuse_option(options, command, word, error);
        return -1;
    }
    const char *name = option_table[option].name, *value = option_table[option].value;
    if (value && (malformed || !*optarg || words_after(optarg, "--")))
        error_input(error, "%s needs a value: %s %s", name, name, value);
    else if (malformed)
        error_input(error, "%s takes no value", name);
    if (error->status != STATUS_OK)
        return -1;

    if (value)
        apply_value(options, (Option)option, optarg, error);
    else
        apply_switch(options, (Option)option);
    if (error->status == STATUS_OK)
        return option;
    error_prefix(error, "%s %.200s: ", name, optarg);
    return -1;
}

static bool check_complete(const Options *options, const Command *command, unsigned given,
                           Error *error)
{
    if (options->argument_count < command->least_arguments)
        error_input(error, "too few arguments");
    else if (options->argument_count > command->most_arguments)
        error_input(error, "unexpected argument '%.200s'",
                    options->arguments[command->most_arguments]);
    for (int option = 0; option < OPTION_COUNT && error->status == STATUS_OK; option++)
        if ((command->required_options & ~given) >> option & 1)
            error_input(error, "%s is missing", option_table[option].name);
    if (error->status == STATUS_OK)
        return true;
    const Error cause = *error;
    return error_input(error, "%s; usage: minifr %s%s%s", cause.message, command->name,
                       *command->synopsis ? " " : "", command->synopsis);
}

bool options_parse(Options *options, const Command *command, int argc, char **argv, Error *error)
{
    *options =
        (Options){.backend = "openmp", .layout = "aosoa", .ordering = "locality", .steps = -1};
    options->arguments = ARENA_NEW(&options->arena, const char *, argc);
    options->overrides = ARENA_NEW(&options->arena, const char *, argc);

    /* All of them, so that another command's --order is not taken as short for --ordering. */
    struct option known[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++)
        known[i] = (struct option){option_table[i].name + 2,
                                   option_table[i].value ? required_argument : no_argument, NULL,
                                   CODE_FIRST_OPTION + i};
    optind = 0; /* starts getopt afresh */
    for (int word = 1, code; (code = getopt_long(argc, argv, "-:b:qh", known, NULL)) != -1;
         word = optind) {
        if (code == CODE_ARGUMENT) {
            options->arguments[options->argument_count++] = optarg;
            continue;
        }
        int option = take_option(options, command, code, argv[word], error);
        if (option < 0 || options->help)
            return options->help;
        options->given |= 1u << option;
    }
    while (optind < argc) /* after -- */
        options->arguments[options->argument_count++] = argv[optind++];
    return check_complete(options, command, options->given, error);
}

void options_print_help(const Command *command, FILE *stream)
{
    fprintf(stream, "Usage: minifr %s%s%s [OPTIONS]\n\n%c%s.\n\n%s\n\nOptions:\n", command->name,
            *command->synopsis ? " " : "", command->synopsis, toupper(command->summary[0]),
            command->summary + 1, command->details);
    for (int option = 0; option < OPTION_COUNT; option++) {
        if (!takes(command, option))
            continue;
        char letter = option_table[option].letter;
        const char *value = option_table[option].value;
        int width = letter ? fprintf(stream, "  -%c, ", letter) : fprintf(stream, "      ");
        width += fprintf(stream, "%s %s", option_table[option].name, value ? value : "");
        fprintf(stream, "%*s%s\n", 31 - width, "", option_table[option].help);
    }
}
