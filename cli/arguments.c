/* The command line, and the options that belong to the command alone. */
#include <getopt.h>

#include <string.h>

#include "cli.h"
#include "system.h"

enum { MOST_JOBS = 1024, MOST_OPTIONS = 128, FIRST_LONG_CODE = 256 };

static void set_output(Options *options, char *text)
{
    options->output = with_forward_slashes(text);
}

static void set_out_dir(Options *options, char *text)
{
    options->out_dir = with_forward_slashes(text);
}

static void set_link(Options *options, char *text)
{
    options->link = text;
}

static void set_jobs(Options *options, char *text)
{
    char *end;
    options->jobs = strtol(text, &end, 10);
    if (*end || options->jobs < 1 || options->jobs > MOST_JOBS)
        fail_usage("-j needs a number from 1 to 1024, not '%s'", text);
}

static void set_limit(Options *options, char *text)
{
    static const char *const names[] = {
        "memory=", "output_size=", "growth=", "value_size=", "source_size=", "type_size=", "nesting="};
    weft_limits *limits = &options->limits;
    uint64_t *wide[] = {&limits->memory, &limits->output_size, &limits->growth};
    uint32_t *narrow[] = {&limits->value_size, &limits->source_size, &limits->type_size, &limits->nesting};
    size_t wide_count = sizeof wide / sizeof *wide, i = 0;
    while (i < sizeof names / sizeof *names && strncmp(text, names[i], strlen(names[i])) != 0)
        i++;
    if (i == sizeof names / sizeof *names)
        fail_usage("--limit needs memory, output_size, growth, value_size, source_size, type_size or nesting, not '%s'",
                   text);
    char *end, *digits = text + strlen(names[i]);
    unsigned long long number = strtoull(digits, &end, 10);
    if (i < wide_count)
        *wide[i] = number;
    else
        *narrow[i - wide_count] = number > UINT32_MAX ? UINT32_MAX : (uint32_t)number;
    /* With no context, this only checks them. */
    if (*end || *digits < '0' || *digits > '9' || weft_set_limits(NULL, limits) == WEFT_BAD_OPTION)
        fail_usage("--limit %s is not a number that the limit can have", text);
}

static void set_depfile(Options *options, char *text)
{
    options->depfile = with_forward_slashes(text);
}

static void set_c_array(Options *options, char *text)
{
    if (!*text || (*text >= '0' && *text <= '9') || text[strspn(text, IDENTIFIER_CHARACTERS)])
        fail_usage("--c-array needs a C identifier, not '%s'", text);
    options->c_array = text;
}

static void set_diagnostics(Options *options, char *text)
{
    (void)options;
    if (strcmp(text, "json") != 0 && strcmp(text, "text") != 0)
        fail_usage("--diagnostics needs text or json, not '%s'", text);
    report_as_json(!strcmp(text, "json"));
}

static void set_shader_info(Options *options, char *text)
{
    options->other_input = text;
}

static void show_statistics(Options *options, char *text)
{
    (void)text;
    options->shows_statistics = true;
}

static const Option file_options[] = {
    {"output", "FILE", set_output, .letter = 'o', .help = "where to write"},
    {"out-dir", "DIR", set_out_dir, .help = "write each output under DIR, keeping folder structure"},
    {"shader-info", "FILE", set_shader_info, .help = "what RDNA code's registers hold (default: NAME.json)"},
    {"stats", NULL, show_statistics, .help = "count the masked selects of RDNA code, on standard error"},
    {"link", "FILE", set_link, .help = "interpolate vertex outputs as this fragment shader does"},
    {"jobs", "N", set_jobs, .letter = 'j', .help = "use N threads (default: one a core)"},
    {"limit", "NAME=N", set_limit, .help = "set a limit, such as memory or nesting; may be repeated"},
    {"c-array", "NAME", set_c_array, .help = "write a C header, with the output as the array NAME"},
    {"depfile", "FILE", set_depfile, .help = "write what each output depends on, for Make or Ninja"},
    {"diagnostics", "text|json", set_diagnostics, .help = "how to write errors and warnings (default: text)"},
    {0},
};

static void add_buffer(Options *options, char *text)
{
    weft_dispatch *dispatch = &options->dispatch;
    weft_buffer buffer = {0};
    const char *words = scan_slot(text, &buffer.slot, '=');
    buffer.data = words ? parse_words(words, &buffer.size) : NULL;
    if (!buffer.data)
        fail_usage("--buffer needs GROUP:BINDING=WORD,WORD,..., not '%s'", text);
    dispatch->buffers = reallocate(dispatch->buffers, (dispatch->buffer_count + 1) * sizeof buffer);
    dispatch->buffers[dispatch->buffer_count++] = buffer;
}

static void set_push_constants(Options *options, char *text)
{
    weft_dispatch *dispatch = &options->dispatch;
    free((void *)dispatch->push_constants);
    dispatch->push_constants = parse_words(text, &dispatch->push_constant_size);
    if (!dispatch->push_constants)
        fail_usage("--push needs WORD,WORD,..., not '%s'", text);
}

static void set_workgroups(Options *options, char *text)
{
    set_counts(options->dispatch.workgroup_count, 3, text);
}

static void set_step_limit(Options *options, char *text)
{
    uint32_t steps = 0;
    set_counts(&steps, 1, text);
    options->dispatch.step_limit = options->invocation.step_limit = steps;
}

static void set_call(Options *options, char *text)
{
    options->invocation.function = text;
}

/* A call's arguments are the words after its name, up to the next option. A negative number is not one. */
static void take_call_arguments(weft_invocation *invocation, int count, char **arguments)
{
    /* getopt_long reorders the words, so this keeps its own list. */
    const char **list = reallocate((void *)invocation->arguments, (size_t)count * sizeof *list);
    invocation->arguments = list;
    invocation->argument_count = 0;
    for (; optind < count && (arguments[optind][0] != '-' || strspn(arguments[optind] + 1, ".0123456789")); optind++)
        list[invocation->argument_count++] = arguments[optind];
}

static const Option run_options[] = {
    {"call", "NAME", set_call, .help = "call a WSL function with the arguments that follow, and print its result"},
    {"buffer", "G:B=WORDS", add_buffer, .help = "a buffer's 32-bit words, such as 3,-1,0x10,0.5,0*64"},
    {"push", "WORDS", set_push_constants, .help = "the push constants"},
    {"workgroups", "X,Y,Z", set_workgroups, .help = "how many workgroups (default: 1)"},
    {"step-limit", "N", set_step_limit, .help = "stop after N instructions (default: 10000000)"},
    {0},
};

const OptionGroup option_groups[] = {
    {"Files", file_options},         {"Translation", translation_options},
    {"For 'weft run'", run_options}, {"Other translators' spellings", alias_options},
    {"Help", manual_options},        {0},
};

/* The tables, as getopt_long wants them. An option with no letter has a code past the letters. */
typedef struct Syntax {
    const Option *options[MOST_OPTIONS];
    struct option words[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 2];
} Syntax;

static void describe_syntax(Syntax *syntax)
{
    char *letter = syntax->letters;
    *letter++ = ':';
    int count = 0;
    for_each_option (option) {
        syntax->options[count] = option;
        syntax->words[count] = (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                               option->letter ? option->letter : FIRST_LONG_CODE + count};
        count++;
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }
}

static const Option *option_with_code(const Syntax *syntax, int code, const char *spelling)
{
    for (size_t i = 0; syntax->options[i]; i++)
        if (syntax->words[i].val == code)
            return syntax->options[i];
    if (code == ':')
        fail_usage("'%s' needs a value", spelling);
    bool is_letter = optopt > 0 && optopt < FIRST_LONG_CODE;
    fail_usage("'%s' is not an option", is_letter ? (char[]){'-', (char)optopt, 0} : spelling);
}

/* A header's name may have the target's extension before its own: blur.spv.h. */
static weft_language language_of_output(const Options *options)
{
    const char *dot = options->output && options->c_array ? strrchr(options->output, '.') : NULL;
    if (!dot || weft_language_from_path(options->output))
        return weft_language_from_path(options->output);
    char *inner = format_string("%.*s", (int)(dot - options->output), options->output);
    weft_language language = weft_language_from_path(inner);
    free(inner);
    return language;
}

static void check_outputs(Options *options)
{
    if (options->depfile && !options->out_dir && (!options->output || !strcmp(options->output, "-")))
        fail_usage("%s", "--depfile needs an output to name, from -o or --out-dir");
    if (options->invocation.function && options->command != COMMAND_RUN)
        fail_usage("%s", "--call is for 'weft run'");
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
        fail_usage("%s", "several inputs need --out-dir; to name an output, use -o");
    if (options->command != COMMAND_TRANSLATE)
        return;
    if (!options->target.language)
        options->target.language = language_of_output(options);
    if (!options->target.language && options->target.glsl_version) /* As in `--version 330 --output a.frag`. */
        options->target.language = WEFT_GLSL;
    if (!options->target.language && options->output)
        fail_usage("'%s' does not show what to write; choose a target with -f", options->output);
    if (!options->target.language)
        fail_usage("choose a target with %s", options->out_dir ? "-f" : "-o or -f");
}

Options parse_options(int count, char **arguments)
{
    Options options = {0};
    Syntax syntax = {0};
    describe_syntax(&syntax);
    for (int code; (code = getopt_long(count, arguments, syntax.letters, syntax.words, NULL)) != -1;) {
        const Option *option = option_with_code(&syntax, code, arguments[optind - 1]);
        if (!strcmp(option->name, "version") && take_version_number(&options, arguments[optind]))
            optind++;
        else
            take_option(&options, option, optarg);
        if (option->take == set_call)
            take_call_arguments(&options.invocation, count, arguments);
    }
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
    for (size_t i = 0; i < options.input_count; i++)
        with_forward_slashes(options.inputs[i]);
    check_outputs(&options);
    return options;
}
