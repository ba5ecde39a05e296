/* Contexts, and the calls that run a job on one. */
#include <stdlib.h>

#include "api/context.h"
#include "api/selection.h"
#include "base/limits.h"
#include "run/run.h"

const char *weft_version(void)
{
    return WEFT_VERSION;
}

static void *default_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void default_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

weft_context *weft_create(const weft_allocator *allocator)
{
    weft_allocator chosen = allocator && allocator->allocate && allocator->release
                                ? *allocator
                                : (weft_allocator){default_allocate, default_release, NULL};
    weft_context *context = chosen.allocate(chosen.user, sizeof *context);
    if (context)
        *context = (weft_context){.job.pool.allocator = chosen};
    return context;
}

void weft_destroy(weft_context *context)
{
    if (!context)
        return;
    weft_allocator allocator = context->job.pool.allocator;
    pool_destroy(&context->job.pool);
    allocator.release(allocator.user, context, sizeof *context);
}

void weft_release(weft_module *module)
{
    if (module)
        arena_release(&module->arena);
}

enum {
    KNOWN_FLAGS = WEFT_NO_BOUNDS_CHECKS | WEFT_FLIP_Y | WEFT_REFLECT | WEFT_DENSE_BINDINGS | WEFT_OPTIMIZE |
                  WEFT_ARGUMENT_BUFFERS | WEFT_MINIFY | WEFT_SOURCE_LINES | WEFT_GL_DEPTH_RANGE
};

/* One call's arguments, at the sizes that this library knows, and what it has made. */
typedef struct Request {
    weft_context *context;
    weft_source source;
    weft_target target;
    weft_dispatch dispatch;
    weft_invocation invocation;
    bool has_unknown_options;
    const weft_module *input;
    weft_module **output;
    void (*work)(struct Request *request);
    weft_result result;
} Request;

/* An older caller's struct is shorter, and the rest is zero. A newer one's must not use what this library lacks. */
static void take_struct(Request *request, void *known, size_t known_size, const void *given, size_t given_size)
{
    if (!given)
        return;
    memcpy(known, given, given_size < known_size ? given_size : known_size);
    for (size_t i = known_size; i < given_size; i++)
        request->has_unknown_options |= ((const char *)given)[i] != 0;
}

weft_status weft_set_limits_sized(weft_context *context, const weft_limits *given, size_t given_size)
{
    Request request = {0};
    weft_limits limits = {0};
    take_struct(&request, &limits, sizeof limits, given, given_size);
    if (request.has_unknown_options || limits.source_size > LIMIT_SOURCE_SIZE || limits.type_size > LIMIT_TYPE_SIZE ||
        limits.nesting > LIMIT_CONTROL_DEPTH || limits.value_size > LIMIT_TYPE_SIZE ||
        limits.growth > VALUE_INDEX_MASK / 2)
        return WEFT_BAD_OPTION;
    if (context)
        context->job.limits = limits;
    return context ? WEFT_OK : WEFT_OUT_OF_MEMORY;
}

static void start_work(void *argument)
{
    Request *request = argument;
    if (request->has_unknown_options || request->source.reserved ||
        request->source.flags & ~(uint32_t)WEFT_NO_SELECT_ELIMINATION || request->target.flags & ~(uint64_t)KNOWN_FLAGS)
        job_fail(&request->context->job, WEFT_BAD_OPTION, NOWHERE,
                 "an option is newer than this library, " WEFT_VERSION);
    request->work(request);
}

static void make_message(void *argument)
{
    Request *request = argument;
    request->result.message = job_message(&request->context->job);
    request->result.diagnostics = request->context->job.first_diagnostic;
}

static void run(Request *request, weft_result *result, size_t result_size)
{
    request->result = (weft_result){.status = WEFT_OUT_OF_MEMORY, .message = "error: out of memory\n"};
    if (request->context) {
        Job *job = &request->context->job;
        job_reset(job);
        job_run(job, start_work, request);
        if (job->status != WEFT_OUT_OF_MEMORY)
            job_run(job, make_message, request);
        request->result.status = job->status;
    }
    if (request->result.status != WEFT_OK) {
        request->result.data = NULL;
        request->result.size = 0;
        request->result.reflection = NULL;
        request->result.statistics = NULL;
        if (request->output) {
            weft_release(*request->output);
            *request->output = NULL;
        }
    }
    memset(result, 0, result_size);
    memcpy(result, &request->result, result_size < sizeof *result ? result_size : sizeof *result);
}

static Module *read_source(Request *request, Arena *arena, Purpose purpose)
{
    Module *module = read_module(request->context, arena, &request->source, purpose);
    if (READS(RDNA) && module->machine_code && !purpose.is_listing)
        request->result.statistics = rdna_statistics(module);
    return module;
}

static void write_output(Request *request, Module *module)
{
    Output output = write_module(module, &request->target);
    Job *job = module->job;
    if (output.size > job->limits.output_size)
        job_fail(job, WEFT_LIMIT, NOWHERE, "the output is larger than %s", job_size(job, job->limits.output_size));
    request->result.data = output.data;
    request->result.size = output.size;
    request->result.reflection = output.reflection;
}

static void translate(Request *request)
{
    bool is_for_listing = request->target.language == WEFT_ASM && !(request->target.flags & WEFT_REFLECT);
    write_output(request, read_source(request, &request->context->job.arena,
                                      (Purpose){request->target.entry_point, is_for_listing, false}));
}

static void interpret(Request *request)
{
    /* The interpreter is the host. */
    if (!request->dispatch.subgroup_size)
        request->dispatch.subgroup_size = request->source.subgroup_size;
    request->source.subgroup_size = request->dispatch.subgroup_size;
    Module *module =
        read_source(request, &request->context->job.arena, (Purpose){request->target.entry_point, false, true});
    select_compute_shader(module, request->target.entry_point);
    apply_overrides(module, request->target.overrides, request->target.override_count, true);
    apply_optimization(module, &request->target);
    run_dispatch(module, &request->dispatch);
}

static void call(Request *request)
{
    Output output = call_function(request->context, &request->source, &request->invocation);
    request->result.data = output.data;
    request->result.size = output.size;
}

static void read_and_keep(Request *request)
{
    Arena arena = arena_open(&request->context->job);
    weft_module *kept = NEW(&arena, weft_module, 1);
    kept->arena = arena;
    kept->module = read_source(request, &kept->arena, (Purpose){0});
    if (request->output) {
        arena_keep(&kept->arena);
        *request->output = kept;
    }
}

static void write_kept(Request *request)
{
    Job *job = &request->context->job;
    if (!request->input)
        job_fail(job, WEFT_BAD_OPTION, NOWHERE, "there is no module to write");
    job->source = request->input->module->source;
    write_output(request, module_fork(request->input->module, &job->arena));
}

void weft_translate_sized(weft_context *context, const weft_source *source, size_t source_size,
                          const weft_target *target, size_t target_size, weft_result *result, size_t result_size)
{
    Request request = {.context = context, .work = translate};
    take_struct(&request, &request.source, sizeof request.source, source, source_size);
    take_struct(&request, &request.target, sizeof request.target, target, target_size);
    run(&request, result, result_size);
}

void weft_read_sized(weft_context *context, const weft_source *source, size_t source_size, weft_module **module,
                     weft_result *result, size_t result_size)
{
    Request request = {.context = context, .output = module, .work = read_and_keep};
    if (module)
        *module = NULL;
    take_struct(&request, &request.source, sizeof request.source, source, source_size);
    run(&request, result, result_size);
}

void weft_write_sized(weft_context *context, const weft_module *module, const weft_target *target, size_t target_size,
                      weft_result *result, size_t result_size)
{
    Request request = {.context = context, .input = module, .work = write_kept};
    take_struct(&request, &request.target, sizeof request.target, target, target_size);
    run(&request, result, result_size);
}

void weft_run_sized(weft_context *context, const weft_source *source, size_t source_size, const weft_target *target,
                    size_t target_size, const weft_dispatch *dispatch, size_t dispatch_size, weft_result *result,
                    size_t result_size)
{
    Request request = {.context = context, .work = interpret};
    take_struct(&request, &request.source, sizeof request.source, source, source_size);
    take_struct(&request, &request.target, sizeof request.target, target, target_size);
    take_struct(&request, &request.dispatch, sizeof request.dispatch, dispatch, dispatch_size);
    run(&request, result, result_size);
}

void weft_call_sized(weft_context *context, const weft_source *source, size_t source_size,
                     const weft_invocation *invocation, size_t invocation_size, weft_result *result, size_t result_size)
{
    Request request = {.context = context, .work = call};
    take_struct(&request, &request.source, sizeof request.source, source, source_size);
    take_struct(&request, &request.invocation, sizeof request.invocation, invocation, invocation_size);
    request.has_unknown_options |= request.invocation.reserved != 0;
    run(&request, result, result_size);
}
