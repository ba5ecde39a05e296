/* The command line. */
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static const char help[] = "Weft translates shaders.\n"
                           "\n"
                           "Usage:\n"
                           "  weft INPUT -o OUTPUT                 the target comes from OUTPUT's extension\n"
                           "  weft INPUT -f TARGET                 to standard output\n"
                           "  weft -f TARGET --out-dir DIR INPUT...  many files or folders, on all cores\n"
                           "  weft check INPUT...                  diagnostics only\n"
                           "\n"
                           "Sources: wgsl, ir. Targets: spirv (.spv), ir. '-' is standard input or output.\n"
                           "\n"
                           "Options:\n"
                           "  -o, --output FILE        where to write\n"
                           "  -f, --format TARGET      the target, whatever the extension\n"
                           "      --from SOURCE        the source language, whatever the content and extension\n"
                           "  -e, --entry-point NAME   translate only this entry point\n"
                           "      --override NAME=VALUE  set an override, by name or id; may be repeated\n"
                           "      --no-bounds-checks   trust the shader's indices\n"
                           "      --out-dir DIR        write each output under DIR, keeping folder structure\n"
                           "  -j, --jobs N             use N threads (default: one a core)\n"
                           "  -h, --help               show this\n"
                           "      --version            show the version\n"
                           "\n"
                           "Exit status: 0 done, 1 the shader is at fault, 2 the command line or a file is.\n";

enum { OPTION_FROM = 256, OPTION_OVERRIDE, OPTION_NO_BOUNDS_CHECKS, OPTION_OUT_DIR, OPTION_VERSION };
enum { MOST_JOBS = 1024 };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"format", required_argument, NULL, 'f'},
    {"from", required_argument, NULL, OPTION_FROM},
    {"entry-point", required_argument, NULL, 'e'},
    {"override", required_argument, NULL, OPTION_OVERRIDE},
    {"no-bounds-checks", no_argument, NULL, OPTION_NO_BOUNDS_CHECKS},
    {"out-dir", required_argument, NULL, OPTION_OUT_DIR},
    {"jobs", required_argument, NULL, 'j'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {NULL, 0, NULL, 0},
};

static _Noreturn void fail_usage(const char *format, const char *argument)
{
    report_error(format, argument);
    (void)fputs("Try 'weft --help'.\n", stderr);
    exit(EXIT_USAGE);
}

static _Noreturn void print_and_exit(const char *first, const char *second, const char *third)
{
    exit(printf("%s%s%s", first, second, third) < 0 || fflush(stdout) ? EXIT_USAGE : EXIT_DONE);
}

static weft_language parse_language(const char *name)
{
    weft_language language = weft_language_from_name(name);
    if (!language)
        fail_usage("'%s' is not a language that Weft knows", name);
    return language;
}

static long parse_jobs(const char *text)
{
    char *end;
    long jobs = strtol(text, &end, 10);
    if (*end || jobs < 1 || jobs > MOST_JOBS)
        fail_usage("-j needs a number from 1 to 1024, not '%s'", text);
    return jobs;
}

/* The command never sets a locale, so strtod reads a decimal point. */
static void add_override(weft_target *target, char *text)
{
    char *value = strchr(text, '='), *end;
    if (!value || value == text)
        fail_usage("--override needs NAME=VALUE, not '%s'", text);
    weft_override override = {.name = text, .value = strtod(value + 1, &end)};
    bool has_suffix = *end && strchr("iufh", *end) && !end[1];
    if (!strcmp(value, "=true") || !strcmp(value, "=false"))
        override.value = value[1] == 't';
    else if (end == value + 1 || (*end && !has_suffix) || !isfinite(override.value))
        fail_usage("the value in --override %s must be a number, true or false", text);
    *value = 0;
    weft_override *list = reallocate((void *)target->overrides, (target->override_count + 1) * sizeof *list);
    list[target->override_count++] = override;
    target->overrides = list;
}

static void take_option(Options *options, int option, const char *spelling)
{
    switch (option) {
    case 'o': options->output = optarg; break;
    case 'f': options->target.language = parse_language(optarg); break;
    case 'e': options->target.entry_point = optarg; break;
    case 'j': options->jobs = parse_jobs(optarg); break;
    case OPTION_FROM: options->from = parse_language(optarg); break;
    case OPTION_OVERRIDE: add_override(&options->target, optarg); break;
    case OPTION_NO_BOUNDS_CHECKS: options->target.flags |= WEFT_NO_BOUNDS_CHECKS; break;
    case OPTION_OUT_DIR: options->out_dir = optarg; break;
    case 'h': print_and_exit(help, "", "");
    case OPTION_VERSION: print_and_exit("weft ", weft_version(), "\n");
    case ':': fail_usage("'%s' needs a value", spelling);
    default:
        fail_usage("'%s' is not an option",
                   optopt > 0 && optopt < OPTION_FROM ? (char[]){'-', (char)optopt, 0} : spelling);
    }
}

static void check_outputs(Options *options)
{
    if (options->command == COMMAND_CHECK) {
        if (options->output || options->out_dir)
            fail_usage("'check' writes nothing, so it takes no %s", options->output ? "-o" : "--out-dir");
        return;
    }
    if (options->output && options->out_dir)
        fail_usage("%s", "-o and --out-dir cannot go together");
    if (options->out_dir && !*options->out_dir)
        fail_usage("%s", "--out-dir needs the name of a folder");
    if (options->input_count > 1 && !options->out_dir)
        fail_usage("%s", "several inputs need --out-dir");
    if (!options->target.language)
        options->target.language = weft_language_from_path(options->output);
    if (!options->target.language && options->output)
        fail_usage("'%s' does not show what to write; choose a target with -f", options->output);
    if (!options->target.language)
        fail_usage("choose a target with %s", options->out_dir ? "-f" : "-o or -f");
}

Options parse_options(int count, char **arguments)
{
    Options options = {0};
    for (int option; (option = getopt_long(count, arguments, ":o:f:e:j:h", long_options, NULL)) != -1;)
        take_option(&options, option, arguments[optind - 1]);
    if (optind < count && !strcmp(arguments[optind], "check")) {
        options.command = COMMAND_CHECK;
        optind++;
    }
    options.inputs = arguments + optind;
    options.input_count = (size_t)(count - optind);
    if (!options.input_count)
        fail_usage("%s", "there is no input");
    check_outputs(&options);
    return options;
}

void free_options(Options *options)
{
    free((void *)options->target.overrides);
}
