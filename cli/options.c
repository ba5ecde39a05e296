/* The command line. */
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static const char help[] =
    "Weft translates shaders.\n"
    "\n"
    "Usage:\n"
    "  weft INPUT -o OUTPUT                 the target comes from OUTPUT's extension\n"
    "  weft INPUT -f TARGET                 to standard output\n"
    "  weft -f TARGET --out-dir DIR INPUT...  many files or folders, on all cores\n"
    "  weft check INPUT...                  diagnostics only\n"
    "  weft reflect INPUT [-f TARGET]       JSON: entry points, bindings, layouts, overrides\n"
    "  weft run INPUT --buffer G:B=WORDS    interpret a compute shader, and print its writable buffers\n"
    "\n"
    "Sources: wgsl, spirv (.spv, .spvasm), dxbc, ir. Targets: spirv, wgsl, ir, asm.\n"
    "'-' is standard input or output.\n"
    "\n"
    "Options:\n"
    "  -o, --output FILE        where to write\n"
    "  -f, --format TARGET      the target, whatever the extension\n"
    "      --from SOURCE        the source language, whatever the content and extension\n"
    "  -e, --entry-point NAME   translate only this entry point\n"
    "      --override NAME=VALUE  set an override, by name or id; may be repeated\n"
    "      --no-bounds-checks   trust the shader's indices\n"
    "      --flip-y             negate the y of the output position\n"
    "      --remap G:B=G:B      move a binding (GROUP:BINDING); may be repeated\n"
    "      --sampler-offset G:B  from an image to the sampler split from it (default: 0:500)\n"
    "      --push-constants G:B  where push constants go as a buffer (default: 0:999)\n"
    "      --texel-format G:B=FORMAT  the format of a storage image or texel buffer\n"
    "      --buffer G:B=WORDS   for 'run': a buffer's 32-bit words, such as 3,-1,0x10,0.5,0*64\n"
    "      --push WORDS         for 'run': the push constants\n"
    "      --workgroups X,Y,Z   for 'run': how many workgroups (default: 1)\n"
    "      --subgroup-size N    for 'run': from 1 to 64 (default: 32)\n"
    "      --step-limit N       for 'run': stop after N instructions (default: 10000000)\n"
    "      --shift CLASS=N      bind Direct3D's b, s, t, u or counter registers from N\n"
    "      --dense-bindings     bind Direct3D's registers from 0, with no gaps\n"
    "      --out-dir DIR        write each output under DIR, keeping folder structure\n"
    "  -j, --jobs N             use N threads (default: one a core)\n"
    "  -h, --help               show this\n"
    "      --version            show the version\n"
    "\n"
    "Exit status: 0 done, 1 the shader is at fault, 2 the command line or a file is.\n";

enum {
    OPTION_FROM = 256,
    OPTION_OVERRIDE,
    OPTION_NO_BOUNDS_CHECKS,
    OPTION_FLIP_Y,
    OPTION_REMAP,
    OPTION_SAMPLER_OFFSET,
    OPTION_PUSH_CONSTANTS,
    OPTION_TEXEL_FORMAT,
    OPTION_BUFFER,
    OPTION_PUSH,
    OPTION_WORKGROUPS,
    OPTION_SUBGROUP_SIZE,
    OPTION_STEP_LIMIT,
    OPTION_SHIFT,
    OPTION_DENSE_BINDINGS,
    OPTION_OUT_DIR,
    OPTION_VERSION
};
enum { MOST_JOBS = 1024 };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"format", required_argument, NULL, 'f'},
    {"from", required_argument, NULL, OPTION_FROM},
    {"entry-point", required_argument, NULL, 'e'},
    {"override", required_argument, NULL, OPTION_OVERRIDE},
    {"no-bounds-checks", no_argument, NULL, OPTION_NO_BOUNDS_CHECKS},
    {"flip-y", no_argument, NULL, OPTION_FLIP_Y},
    {"remap", required_argument, NULL, OPTION_REMAP},
    {"sampler-offset", required_argument, NULL, OPTION_SAMPLER_OFFSET},
    {"push-constants", required_argument, NULL, OPTION_PUSH_CONSTANTS},
    {"texel-format", required_argument, NULL, OPTION_TEXEL_FORMAT},
    {"buffer", required_argument, NULL, OPTION_BUFFER},
    {"push", required_argument, NULL, OPTION_PUSH},
    {"workgroups", required_argument, NULL, OPTION_WORKGROUPS},
    {"subgroup-size", required_argument, NULL, OPTION_SUBGROUP_SIZE},
    {"step-limit", required_argument, NULL, OPTION_STEP_LIMIT},
    {"shift", required_argument, NULL, OPTION_SHIFT},
    {"dense-bindings", no_argument, NULL, OPTION_DENSE_BINDINGS},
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

/* Reads a number and the character that must follow it. Returns what comes next, or NULL. */
static const char *scan_number(const char *text, uint32_t *number, char separator)
{
    char *end;
    if (!text || *text < '0' || *text > '9')
        return NULL;
    unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return value <= UINT32_MAX && *end == separator ? end + 1 : NULL;
}

static const char *scan_slot(const char *text, weft_slot *slot, char separator)
{
    return scan_number(scan_number(text, &slot->group, ':'), &slot->binding, separator);
}

static void set_slot(const weft_slot **option, const char *text, const char *complaint)
{
    weft_slot slot;
    if (!scan_slot(text, &slot, 0))
        fail_usage(complaint, text);
    *option = memcpy(reallocate((void *)*option, sizeof slot), &slot, sizeof slot);
}

static void add_remap(weft_target *target, const char *text)
{
    weft_remap remap = {0};
    if (!scan_slot(scan_slot(text, &remap.from, '='), &remap.to, 0))
        fail_usage("--remap needs GROUP:BINDING=GROUP:BINDING, not '%s'", text);
    weft_remap *list = reallocate((void *)target->remaps, (target->remap_count + 1) * sizeof *list);
    list[target->remap_count++] = remap;
    target->remaps = list;
}

static void add_texel_format(weft_target *target, const char *text)
{
    weft_texel_format format;
    format.format = scan_slot(text, &format.slot, '=');
    if (!format.format)
        fail_usage("--texel-format needs GROUP:BINDING=FORMAT, not '%s'", text);
    weft_texel_format *list =
        reallocate((void *)target->texel_formats, (target->texel_format_count + 1) * sizeof *list);
    list[target->texel_format_count++] = format;
    target->texel_formats = list;
}

static void add_buffer(weft_dispatch *dispatch, const char *text)
{
    weft_buffer buffer = {0};
    const char *words = scan_slot(text, &buffer.slot, '=');
    buffer.data = words ? parse_words(words, &buffer.size) : NULL;
    if (!buffer.data)
        fail_usage("--buffer needs GROUP:BINDING=WORD,WORD,..., not '%s'", text);
    dispatch->buffers = reallocate(dispatch->buffers, (dispatch->buffer_count + 1) * sizeof buffer);
    dispatch->buffers[dispatch->buffer_count++] = buffer;
}

static void set_push_constants(weft_dispatch *dispatch, const char *text)
{
    free((void *)dispatch->push_constants);
    dispatch->push_constants = parse_words(text, &dispatch->push_constant_size);
    if (!dispatch->push_constants)
        fail_usage("--push needs WORD,WORD,..., not '%s'", text);
}

/* Up to `most` positive numbers, with commas between them. */
static void set_counts(uint32_t *counts, size_t most, const char *text)
{
    const char *at = text;
    for (size_t i = 0; i < most; i++) {
        bool is_last = scan_number(at, &counts[i], 0);
        at = scan_number(at, &counts[i], ',');
        if (!counts[i])
            break;
        if (is_last)
            return;
    }
    fail_usage(most == 1 ? "'%s' is not a positive whole number" : "'%s' is not up to three positive whole numbers",
               text);
}

static void set_shift(weft_target *target, const char *text)
{
    static const char *const classes[] = {"b=", "s=", "t=", "u=", "counter="};
    weft_shifts shifts = target->shifts ? *target->shifts : (weft_shifts)WEFT_DEFAULT_SHIFTS;
    uint32_t *fields[] = {&shifts.b, &shifts.s, &shifts.t, &shifts.u, &shifts.counter};
    const char *end = NULL;
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        if (!strncmp(text, classes[i], strlen(classes[i])))
            end = scan_number(text + strlen(classes[i]), fields[i], 0);
    if (!end)
        fail_usage("--shift needs b, s, t, u or counter, then = and a number, not '%s'", text);
    target->shifts = memcpy(reallocate((void *)target->shifts, sizeof shifts), &shifts, sizeof shifts);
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
    case OPTION_FLIP_Y: options->target.flags |= WEFT_FLIP_Y; break;
    case OPTION_REMAP: add_remap(&options->target, optarg); break;
    case OPTION_TEXEL_FORMAT: add_texel_format(&options->target, optarg); break;
    case OPTION_SAMPLER_OFFSET:
        set_slot(&options->target.sampler_offset, optarg, "--sampler-offset needs GROUP:BINDING, not '%s'");
        break;
    case OPTION_PUSH_CONSTANTS:
        set_slot(&options->target.push_constants, optarg, "--push-constants needs GROUP:BINDING, not '%s'");
        break;
    case OPTION_BUFFER: add_buffer(&options->dispatch, optarg); break;
    case OPTION_PUSH: set_push_constants(&options->dispatch, optarg); break;
    case OPTION_WORKGROUPS: set_counts(options->dispatch.workgroup_count, 3, optarg); break;
    case OPTION_SUBGROUP_SIZE: set_counts(&options->dispatch.subgroup_size, 1, optarg); break;
    case OPTION_STEP_LIMIT: {
        uint32_t steps = 0;
        set_counts(&steps, 1, optarg);
        options->dispatch.step_limit = steps;
        break;
    }
    case OPTION_SHIFT: set_shift(&options->target, optarg); break;
    case OPTION_DENSE_BINDINGS: options->target.flags |= WEFT_DENSE_BINDINGS; break;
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
    if (options->command == COMMAND_RUN && (options->out_dir || options->input_count > 1))
        fail_usage("%s", "'run' takes one input, and no --out-dir");
    if (options->output && options->out_dir)
        fail_usage("%s", "-o and --out-dir cannot go together");
    if (options->out_dir && !*options->out_dir)
        fail_usage("%s", "--out-dir needs the name of a folder");
    if (options->input_count > 1 && !options->out_dir)
        fail_usage("%s", "several inputs need --out-dir");
    if (options->command != COMMAND_TRANSLATE)
        return;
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
    const char *verb = optind < count ? arguments[optind] : "";
    options.command = !strcmp(verb, "check")     ? COMMAND_CHECK
                      : !strcmp(verb, "reflect") ? COMMAND_REFLECT
                      : !strcmp(verb, "run")     ? COMMAND_RUN
                                                 : COMMAND_TRANSLATE;
    optind += options.command != COMMAND_TRANSLATE;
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
    free((void *)options->target.remaps);
    free((void *)options->target.texel_formats);
    free((void *)options->target.sampler_offset);
    free((void *)options->target.shifts);
    free((void *)options->target.push_constants);
    free((void *)options->dispatch.push_constants);
    for (size_t i = 0; i < options->dispatch.buffer_count; i++)
        free(options->dispatch.buffers[i].data);
    free(options->dispatch.buffers);
}
