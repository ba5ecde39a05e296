/* The libFuzzer program. WEFT_FUZZ names the parser. What that accepts goes to every writer and to the interpreter,
 * with options drawn from the input's bytes, so that an input is a plain shader and always does the same. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

#include "../../cli/cli.h"
#include "fuzz/fuzz.h"

/* No input of the fuzzer's size needs more. The time is the processor's, so a busy machine does not look like a hang.
 */
enum { MOST_SECONDS = 20, MOST_BYTES = 1 << 30 };
/* A context lasts this long, since a cold one takes longer than most inputs. */
enum { CONTEXT_INPUTS = 1000, CONTEXT_BYTES = 16 << 20 };

#define READING_BACK "reading the output: "

typedef struct Parser {
    const char *name;
    Mutator *mutate;
    weft_language language;
    bool has_info;
} Parser;

static const Parser parsers[] = {
    {"wgsl", mutate_text, WEFT_WGSL, false}, {"wsl", mutate_text, WEFT_WSL, false},
    {"ir", mutate_text, WEFT_IR, false},     {"spirv", mutate_spirv, WEFT_SPIRV, false},
    {"dxbc", mutate_dxbc, WEFT_DXBC, false}, {"elf", mutate_elf, WEFT_RDNA, false},
    {"rdna", mutate_rdna, WEFT_RDNA, true},  {"info", mutate_info, WEFT_RDNA, true},
};

static const Parser *parser;
static weft_context *context;
static size_t bytes_held, input_count, accepted_count;
static const char *findings; /* A folder, or NULL to stop at the first. */
static long last_second;     /* Of processor time, or 0. libFuzzer's own limit counts the time that it is starved. */

typedef struct Trial {
    const uint8_t *input;
    size_t size;
    weft_source source;
    uint64_t seed;
} Trial;

static _Noreturn void stop(const char *reason)
{
    (void)fprintf(stderr, "%s\n", reason);
    abort();
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    void *memory = size > MOST_BYTES - bytes_held ? NULL : malloc(size);
    bytes_held += memory ? size : 0;
    return memory;
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    bytes_held -= size;
    free(memory);
}

static void renew_context(void)
{
    weft_destroy(context);
    if (bytes_held)
        stop("a context has leaked");
    context = weft_create(&(weft_allocator){allocate, release, NULL});
}

/* A fault that does no harm to the process need not end the run. Its file is named for the letters of its cause, so
 * that each kind is kept once. */
static void report(const Trial *trial, const weft_target *target, const char *cause)
{
    char name[100] = "";
    bool is_quoted = false;
    for (size_t i = 0, length = 0; cause[i] && length + 1 < sizeof name; i++) {
        is_quoted ^= cause[i] == '\'' && strstr(cause, READING_BACK);
        if (!is_quoted && (cause[i] | 32) >= 'a' && (cause[i] | 32) <= 'z')
            name[length++] = cause[i];
    }
    char *path = format_string("%s/%s", findings ? findings : "", name);
    FILE *file = findings ? fopen(path, "wbx") : NULL;
    if (file || !findings)
        (void)fprintf(stderr, "finding: %s (to %s, flags %#llx, subgroup size %u)\n", cause,
                      target->language ? weft_language_name(target->language) : "no writer",
                      (unsigned long long)target->flags, trial->source.subgroup_size);
    if (!findings)
        abort();
    if (file && (fwrite(trial->input, 1, trial->size, file) != trial->size || fclose(file)))
        stop("cannot save the finding");
    free(path);
}

static const char *error_of(weft_result result)
{
    for (const weft_diagnostic *d = result.diagnostics; d; d = d->next)
        if (d->severity == WEFT_ERROR)
            return d->text;
    return NULL;
}

static bool succeeds(const Trial *trial, const weft_target *target, weft_result result)
{
    if (result.status == WEFT_OUT_OF_MEMORY)
        report(trial, target, "out of memory");
    else if (result.status != WEFT_OK && !error_of(result))
        report(trial, target, "a failure has no message");
    else if (result.status == WEFT_INTERNAL)
        report(trial, target, error_of(result));
    return result.status == WEFT_OK;
}

/* Weft must not call its own output invalid. */
static void read_back(const Trial *trial, const weft_target *target, weft_result written)
{
    void *copy = memcpy(reallocate(NULL, written.size), written.data, written.size);
    weft_result result = weft_check(context, &(weft_source){copy, written.size, .language = target->language});
    if (!succeeds(trial, target, result) && result.status == WEFT_INVALID) {
        char *cause = format_string(READING_BACK "%s", error_of(result));
        report(trial, target, cause);
        free(cause);
    }
    free(copy);
}

/* IR text can promise to obey WebGPU's rules, and nothing checks that. */
static bool may_break_promise(const Trial *trial, weft_language target)
{
    for (size_t at = 0; parser->language == WEFT_IR && target == WEFT_WGSL && at + 6 <= trial->size; at++)
        if (!memcmp(trial->input + at, "webgpu", 6))
            return true;
    return false;
}

static weft_target draw_target(Trial *trial, weft_language language)
{
    static const uint64_t rare_flags[] = {WEFT_NO_BOUNDS_CHECKS, WEFT_FLIP_Y,         WEFT_DENSE_BINDINGS,  WEFT_MINIFY,
                                          WEFT_SOURCE_LINES,     WEFT_GL_DEPTH_RANGE, WEFT_ARGUMENT_BUFFERS};
    static const char *const glsl_versions[] = {NULL, NULL, "vulkan", "vulkan", "330", "460", "300es", "320es"};
    static const uint32_t shader_models[] = {0, 0, 51, 66}, msl_versions[] = {0, 0, 21, 31};
    weft_target target = {.language = language};
    target.flags |= pick(&trial->seed, 2) ? WEFT_OPTIMIZE : 0;
    target.flags |= pick(&trial->seed, 2) ? WEFT_REFLECT : 0;
    for (size_t i = 0; i < COUNT_OF(rare_flags); i++)
        target.flags |= pick(&trial->seed, 4) ? 0 : rare_flags[i];
    target.glsl_version = glsl_versions[pick(&trial->seed, COUNT_OF(glsl_versions))];
    target.shader_model = shader_models[pick(&trial->seed, COUNT_OF(shader_models))];
    target.msl_version = msl_versions[pick(&trial->seed, COUNT_OF(msl_versions))];
    return target;
}

/* Some writers and the interpreter take one entry point at a time. The name is the caller's to free. */
static char *draw_entry_point(Trial *trial, const weft_reflection *reflection)
{
    if (!reflection || reflection->entry_point_count < 2)
        return NULL;
    return format_string("%s", reflection->entry_points[pick(&trial->seed, reflection->entry_point_count)]->name);
}

static void interpret(Trial *trial, const char *entry_point)
{
    uint32_t words[64];
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        words[i] = i;
    weft_buffer buffers[8];
    for (uint32_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = (weft_buffer){{i / 4, i % 4}, words, .size = sizeof words};
    weft_target target = {.entry_point = entry_point, .flags = pick(&trial->seed, 2) ? WEFT_OPTIMIZE : 0};
    weft_dispatch dispatch = {buffers, COUNT_OF(buffers), words, sizeof words, .step_limit = 500};
    weft_result result = weft_run(context, &trial->source, &target, &dispatch);
    if (result.status != WEFT_OUT_OF_MEMORY) /* A workgroup may have more than the fuzzer allows. */
        succeeds(trial, &target, result);
}

static void write_everything(Trial *trial, const weft_module *module)
{
    weft_target target = draw_target(trial, WEFT_IR);
    target.flags |= WEFT_REFLECT;
    weft_result result = weft_write(context, module, &target);
    char *entry_point = draw_entry_point(trial, result.reflection);
    if (succeeds(trial, &target, result) && !pick(&trial->seed, 4))
        read_back(trial, &target, result);
    for (weft_language language = WEFT_WGSL; weft_language_name(language); language++) {
        if (language == WEFT_IR || language == WEFT_ASM || !(weft_language_traits(language) & WEFT_WRITABLE))
            continue;
        target = draw_target(trial, language);
        target.entry_point = pick(&trial->seed, 2) || language == WEFT_GLSL ? entry_point : NULL;
        result = weft_write(context, module, &target);
        if (succeeds(trial, &target, result) && weft_language_traits(language) & WEFT_READABLE &&
            !may_break_promise(trial, language))
            read_back(trial, &target, result);
    }
    if (!pick(&trial->seed, 8))
        interpret(trial, entry_point);
    free(entry_point);
}

static void try_source(Trial *trial)
{
    weft_module *module;
    if (succeeds(trial, &(weft_target){0}, weft_read(context, &trial->source, &module))) {
        accepted_count++;
        write_everything(trial, module);
    }
    weft_release(module);
    /* A listing is made even of what cannot be read. */
    weft_target listing = {.language = WEFT_ASM};
    if (weft_language_traits(parser->language) & WEFT_BINARY && !pick(&trial->seed, 4))
        succeeds(trial, &listing, weft_translate(context, &trial->source, &listing));
}

static void try_with_info(Trial *trial)
{
    ShaderInfo parsed;
    char *fault = parse_shader_info((const char *)trial->input, info_size(trial->input, trial->size), &parsed);
    size_t start = code_start(trial->input, trial->size);
    trial->source.data = trial->input + start;
    trial->source.size = trial->size - start;
    trial->source.shader_info = &parsed.info;
    if (!fault)
        try_source(trial);
    free(fault);
    free_shader_info(&parsed);
    trial->source.shader_info = NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    static const uint32_t subgroup_sizes[] = {0, 8, 32, 64};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS}, NULL);
    if (input_count++ % CONTEXT_INPUTS == 0 || bytes_held > CONTEXT_BYTES)
        renew_context();
    Trial trial = {input, size, {input, size, "input", .language = parser->language}, 0};
    for (size_t i = 0; i < size; i++)
        trial.seed = trial.seed * 31 + input[i];
    if (parser->language == WEFT_RDNA) {
        trial.source.subgroup_size = subgroup_sizes[pick(&trial.seed, COUNT_OF(subgroup_sizes))];
        trial.source.flags = pick(&trial.seed, 8) ? 0 : WEFT_NO_SELECT_ELIMINATION;
    }
    (parser->has_info ? try_with_info : try_source)(&trial);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *input, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t room, unsigned seed)
{
    if (last_second && clock() / CLOCKS_PER_SEC >= last_second)
        exit(0);
    size = size < room ? size : room;
    Mutant mutant = {memcpy(out, input, size), size, room, donor, donor_size, seed};
    (pick(&mutant.seed, 10) ? parser->mutate : mutate_bytes)(&mutant);
    return mutant.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *input, size_t size, size_t room, unsigned seed)
{
    uint8_t *copy = memcpy(reallocate(NULL, size + 1), input, size);
    size = LLVMFuzzerCustomCrossOver(copy, size, copy, size, input, room, seed);
    free(copy);
    return size;
}

static void stop_hang(int signal_number)
{
    (void)signal_number;
    abort();
}

static void print_totals(void)
{
    (void)fprintf(stderr, "totals: %zu inputs, %zu accepted, %ld seconds\n", input_count, accepted_count,
                  (long)(clock() / CLOCKS_PER_SEC));
}

int LLVMFuzzerInitialize(const int *argument_count, char ***arguments)
{
    (void)argument_count;
    (void)arguments;
    const char *name = getenv("WEFT_FUZZ");
    for (size_t i = 0; name && i < COUNT_OF(parsers); i++)
        parser = strcmp(name, parsers[i].name) ? parser : &parsers[i];
    if (!parser)
        stop("set WEFT_FUZZ to wgsl, wsl, ir, spirv, dxbc, elf, rdna or info");
    findings = getenv("WEFT_FINDINGS");
    const char *seconds = getenv("WEFT_SECONDS");
    last_second = seconds ? strtol(seconds, NULL, 10) : 0;
    return sigaction(SIGPROF, &(struct sigaction){.sa_handler = stop_hang}, NULL) || atexit(print_totals);
}
