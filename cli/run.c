/* Runs the tasks, on several threads if there are several. A failure does not stop the others. */
#include <stdatomic.h>
#include <string.h>

#include "cli.h"
#include "system.h"

typedef struct Batch {
    const Options *options;
    const Tasks *tasks;
    size_t thread_count;
    atomic_size_t next, done, endings[EXIT_USAGE + 1]; /* How many tasks ended with each status. */
} Batch;

static bool write_result(const Options *options, const Task *task, const weft_result *result)
{
    if (options->out_dir && !make_parent_folders(task->output))
        return false;
    if (options->command == COMMAND_TRANSLATE)
        return save_output(task, result->data, result->size,
                           weft_language_traits(options->target.language) & WEFT_BINARY);
    char *text = result->reflection ? reflection_json(result->reflection) : writable_buffers_text(&options->dispatch);
    if (!text)
        report_error("the reflection of '%s' is too large to write", task->input);
    bool is_written = text && save_output(task, text, strlen(text), false);
    free(text);
    return is_written;
}

static void report_statistics(const char *name, const weft_statistics *counts)
{
    (void)fprintf(
        stderr,
        "%s: %u masked selects, %u with a variable mask, %u of those removed; %u instructions before, %u after\n", name,
        counts->masked_selects, counts->variable_selects, counts->removed_selects, counts->instructions_before,
        counts->instructions_after);
}

/* A trap is the call's outcome, so it is the output as well as an error. */
static ExitStatus run_call(const Options *options, weft_context *weft, const Task *task, const weft_source *source)
{
    weft_result result = weft_call(weft, source, &options->invocation);
    report_result(source->name, &result);
    if (result.status == WEFT_OK)
        return save_output(task, result.data, result.size, false) ? EXIT_DONE : EXIT_USAGE;
    if (result.status == WEFT_TRAP && !task->output && !save_output(task, "trap\n", strlen("trap\n"), false))
        return EXIT_USAGE;
    return result.status == WEFT_BAD_OPTION ? EXIT_USAGE : EXIT_SHADER;
}

static ExitStatus run_source(const Options *options, weft_context *weft, const Task *task, const weft_source *source)
{
    if (options->invocation.function)
        return run_call(options, weft, task, source);
    if (options->command == COMMAND_RUN &&
        (source->language ? source->language : weft_language_from_path(source->name)) == WEFT_WSL)
        fail_usage("%s", "WSL has no compute shaders; name a function to run with --call");
    weft_result result = options->command == COMMAND_CHECK ? weft_check(weft, source)
                         : options->command == COMMAND_RUN
                             ? weft_run(weft, source, &options->target, &options->dispatch)
                         : options->command == COMMAND_REFLECT ? weft_reflect(weft, source, &options->target)
                                                               : weft_translate(weft, source, &options->target);
    report_result(source->name, &result);
    if (result.status != WEFT_OK)
        return result.status == WEFT_BAD_OPTION ? EXIT_USAGE : EXIT_SHADER;
    if (options->shows_statistics && result.statistics)
        report_statistics(source->name, result.statistics);
    return options->command == COMMAND_CHECK || write_result(options, task, &result) ? EXIT_DONE : EXIT_USAGE;
}

static bool read_shader_info(const char *path, ShaderInfo *shader)
{
    Bytes bytes;
    if (!read_file(path, &bytes))
        return false;
    char *fault = parse_shader_info(bytes.data, bytes.size, shader);
    if (fault)
        report_error("in the shader info '%s': %s", path, fault);
    bool is_read = !fault;
    free(fault);
    free(bytes.data);
    return is_read;
}

static ExitStatus read_shader(const char *path, Bytes *bytes)
{
    if (!read_file(path, bytes))
        return EXIT_USAGE;
    return is_assembly_path(path) ? assemble(path, bytes) : EXIT_DONE;
}

ExitStatus read_link(Options *options, weft_context *weft)
{
    Bytes bytes;
    ExitStatus status = read_shader(options->link, &bytes);
    if (status != EXIT_DONE)
        return status;
    weft_module *module;
    weft_result result =
        weft_read(weft, &(weft_source){.data = bytes.data, .size = bytes.size, .name = options->link}, &module);
    free(bytes.data);
    report_result(options->link, &result);
    options->target.fragment_shader = module;
    return result.status == WEFT_OK ? EXIT_DONE : EXIT_SHADER;
}

static ExitStatus run_task(const Options *options, weft_context *weft, const Task *task)
{
    Bytes bytes;
    ExitStatus status = read_shader(task->input, &bytes);
    if (status != EXIT_DONE)
        return status;
    ShaderInfo shader = {0};
    status = EXIT_USAGE;
    if (!task->shader_info || read_shader_info(task->shader_info, &shader)) {
        const char *name = strcmp(task->input, "-") ? task->input : "<stdin>";
        weft_source source = describe_source(options, bytes, name, &shader);
        status = run_source(options, weft, task, &source);
    }
    free_shader_info(&shader);
    free(bytes.data);
    return status;
}

/* Takes a share of the tasks that are left. Shares start long, which keeps the threads in different folders, since a
 * file system makes one file at a time in each. They end as single tasks, so that the threads finish together. */
static bool claim_tasks(Batch *batch, size_t *first, size_t *end)
{
    enum { SHARES_OF_EACH_THREAD = 16 };
    *first = batch->next;
    do
        *end = *first + 1 + (batch->tasks->count - *first) / (SHARES_OF_EACH_THREAD * batch->thread_count);
    while (*first < batch->tasks->count && !atomic_compare_exchange_weak(&batch->next, first, *end));
    return *first < batch->tasks->count;
}

static void *work(void *argument)
{
    Batch *batch = argument;
    weft_context *weft = weft_create(NULL);
    weft_set_limits(weft, &batch->options->limits);
    for (size_t index = 0, end = 0; index < end || claim_tasks(batch, &index, &end); index++) {
        batch->endings[run_task(batch->options, weft, &batch->tasks->items[index])]++;
        report_progress(++batch->done, batch->tasks->count);
    }
    weft_destroy(weft);
    return NULL;
}

ExitStatus run_tasks(const Options *options, const Tasks *tasks)
{
    Batch batch = {.options = options, .tasks = tasks};
    size_t wanted = tasks->count == 1 ? 1 : options->jobs ? (size_t)options->jobs : core_count();
    batch.thread_count = wanted < tasks->count ? wanted : tasks->count;
    run_on_threads(batch.thread_count, work, &batch);
    report_count(options->command, tasks->count - batch.endings[EXIT_DONE], tasks->count);
    return batch.endings[EXIT_USAGE] ? EXIT_USAGE : batch.endings[EXIT_SHADER] ? EXIT_SHADER : EXIT_DONE;
}
