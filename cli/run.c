/* Runs the tasks, on several threads if there are several. A failure does not stop the others. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

/* Some C libraries give a thread less than the library's nesting limits need. */
enum { WORKER_STACK = 8 << 20 };

typedef struct Batch {
    const Options *options;
    const Tasks *tasks;
    atomic_size_t next, failures;
} Batch;

typedef struct Worker {
    Batch *batch;
    pthread_t thread;
    ExitStatus status;
} Worker;

static bool write_reflection(const Task *task, const weft_reflection *reflection)
{
    char *json = reflection_json(reflection);
    if (!json)
        report_error("the reflection of '%s' is too large to write", task->input);
    bool is_written = json && write_file(task->output, json, strlen(json));
    free(json);
    return is_written;
}

static bool write_output(const Options *options, const Task *task, const weft_result *result)
{
    if (options->out_dir && !make_parent_folders(task->output))
        return false;
    if (options->command == COMMAND_RUN) {
        char *text = writable_buffers_text(&options->dispatch);
        bool is_written = write_file(task->output, text, strlen(text));
        free(text);
        return is_written;
    }
    if (result->reflection)
        return write_reflection(task, result->reflection);
    if (!task->output && options->target.language == WEFT_SPIRV && isatty(STDOUT_FILENO)) {
        report_error("SPIR-V is binary, and standard output is a terminal; use -o or redirect it");
        return false;
    }
    return write_file(task->output, result->data, result->size);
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
    return options->command == COMMAND_CHECK || write_output(options, task, &result) ? EXIT_DONE : EXIT_USAGE;
}

static void *work(void *argument)
{
    Worker *worker = argument;
    Batch *batch = worker->batch;
    weft_context *weft = weft_create(NULL);
    for (size_t index; (index = batch->next++) < batch->tasks->count;) {
        ExitStatus status = run_task(batch->options, weft, &batch->tasks->items[index]);
        worker->status = worse(worker->status, status);
        batch->failures += status != EXIT_DONE;
    }
    weft_destroy(weft);
    return NULL;
}

static size_t thread_count(const Options *options, const Tasks *tasks)
{
    long wanted = tasks->count == 1 ? 1 : options->jobs ? options->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    return wanted < 1 ? 1 : (size_t)wanted < tasks->count ? (size_t)wanted : tasks->count;
}

ExitStatus run_tasks(const Options *options, const Tasks *tasks)
{
    Batch batch = {.options = options, .tasks = tasks};
    size_t count = thread_count(options, tasks), started = 1;
    Worker *workers = reallocate(NULL, count * sizeof *workers);
    for (size_t i = 0; i < count; i++)
        workers[i] = (Worker){.batch = &batch};
    /* This thread is the first worker, so the work gets done even if no other can start. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    while (started < count && !pthread_create(&workers[started].thread, &attributes, work, &workers[started]))
        started++;
    pthread_attr_destroy(&attributes);
    work(workers);
    ExitStatus status = workers->status;
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        status = worse(status, workers[i].status);
    }
    free(workers);
    if (tasks->count > 1 && batch.failures)
        (void)fprintf(stderr, "weft: %zu of %zu files failed\n", (size_t)batch.failures, tasks->count);
    return status;
}
