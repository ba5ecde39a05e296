/* Runs the tasks, on several threads if there are several. A failure does not stop the others. */
#include <stdatomic.h>
#include <string.h>

#include "cli.h"
#include "system.h"

typedef struct Batch {
    const Options *options;
    const Tasks *tasks;
    atomic_size_t next, done, endings[EXIT_USAGE + 1]; /* How many tasks ended with each status. */
} Batch;

static bool write_result(const Options *options, const Task *task, const weft_result *result)
{
    if (options->out_dir && !make_parent_folders(task->output))
        return false;
    if (options->command == COMMAND_TRANSLATE)
        return write_output(task, result->data, result->size,
                            weft_language_traits(options->target.language) & WEFT_BINARY);
    char *text = result->reflection ? reflection_json(result->reflection) : writable_buffers_text(&options->dispatch);
    if (!text)
        report_error("the reflection of '%s' is too large to write", task->input);
    bool is_written = text && write_output(task, text, strlen(text), false);
    free(text);
    return is_written;
}

static ExitStatus run_task(const Options *options, weft_context *weft, const Task *task)
{
    Bytes bytes;
    if (!read_file(task->input, &bytes))
        return EXIT_USAGE;
    ExitStatus assembled = is_assembly_path(task->input) ? assemble(task->input, &bytes) : EXIT_DONE;
    if (assembled != EXIT_DONE)
        return assembled;
    weft_source source = {.data = bytes.data,
                          .size = bytes.size,
                          .name = strcmp(task->input, "-") ? task->input : "<stdin>",
                          .language = options->from};
    weft_result result = options->command == COMMAND_CHECK ? weft_check(weft, &source)
                         : options->command == COMMAND_RUN
                             ? weft_run(weft, &source, &options->target, &options->dispatch)
                         : options->command == COMMAND_REFLECT ? weft_reflect(weft, &source, &options->target)
                                                               : weft_translate(weft, &source, &options->target);
    free(bytes.data);
    report_result(source.name, &result);
    if (result.status != WEFT_OK)
        return result.status == WEFT_BAD_OPTION ? EXIT_USAGE : EXIT_SHADER;
    return options->command == COMMAND_CHECK || write_result(options, task, &result) ? EXIT_DONE : EXIT_USAGE;
}

static void *work(void *argument)
{
    Batch *batch = argument;
    weft_context *weft = weft_create(NULL);
    for (size_t index; (index = batch->next++) < batch->tasks->count;) {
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
    run_on_threads(wanted < tasks->count ? wanted : tasks->count, work, &batch);
    report_count(options->command, tasks->count - batch.endings[EXIT_DONE], tasks->count);
    return batch.endings[EXIT_USAGE] ? EXIT_USAGE : batch.endings[EXIT_SHADER] ? EXIT_SHADER : EXIT_DONE;
}
