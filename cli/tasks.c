/* Turns the inputs into a list of files, each with its output. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"

/* `relative` is the part of the input's path that the output keeps. */
static void add_task(const Options *options, Tasks *tasks, const char *input, const char *relative)
{
    if (tasks->count == tasks->capacity)
        tasks->items = reallocate(tasks->items, (tasks->capacity = 2 * tasks->capacity + 16) * sizeof(Task));
    Task *task = &tasks->items[tasks->count++];
    *task = (Task){.input = format_string("%s", input)};
    if (options->out_dir) {
        const char *extension = strrchr(relative, '.');
        size_t length = extension && !strchr(extension, '/') ? (size_t)(extension - relative) : strlen(relative);
        task->output = format_string(
            "%s/%.*s%s", options->out_dir, (int)length, relative,
            options->command == COMMAND_REFLECT ? ".json" : weft_language_extension(options->target.language));
    } else if (options->output && strcmp(options->output, "-") != 0) {
        task->output = format_string("%s", options->output);
    }
}

static bool is_same_file(const struct stat *status, const char *path)
{
    struct stat other;
    return path && !stat(path, &other) && other.st_dev == status->st_dev && other.st_ino == status->st_ino;
}

/* A folder often holds sources beside their translations, so files already in the target language are left alone. */
static bool is_wanted(const Options *options, const char *path)
{
    weft_language language = is_assembly_path(path) ? WEFT_SPIRV : weft_language_from_path(path);
    if (options->from)
        return language == options->from;
    return language && language != WEFT_ASM &&
           (options->command != COMMAND_TRANSLATE || language != options->target.language);
}

static ExitStatus add_folder(const Options *options, Tasks *tasks, const char *folder, size_t root_length)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        report_error("cannot read '%s': %s", folder, strerror(errno));
        return EXIT_USAGE;
    }
    ExitStatus status = EXIT_DONE;
    for (int i = 0; i < count; i++) {
        char *path = format_string("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", entries[i]->d_name);
        struct stat entry;
        /* Hidden entries are skipped, and links to folders, which could make a cycle. */
        bool is_visible = entries[i]->d_name[0] != '.' && !lstat(path, &entry);
        if (is_visible && S_ISDIR(entry.st_mode) && !is_same_file(&entry, options->out_dir))
            status = worse(status, add_folder(options, tasks, path, root_length));
        else if (is_visible && (S_ISREG(entry.st_mode) || S_ISLNK(entry.st_mode)) && is_wanted(options, path))
            add_task(options, tasks, path, path + root_length + (path[root_length] == '/'));
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static ExitStatus add_input(const Options *options, Tasks *tasks, const char *input)
{
    struct stat status;
    bool is_standard_input = !strcmp(input, "-");
    bool is_folder = !is_standard_input && !stat(input, &status) && S_ISDIR(status.st_mode);
    if (options->command != COMMAND_CHECK && (options->out_dir ? is_standard_input : is_folder)) {
        report_error(is_folder ? "'%s' is a folder, which needs --out-dir" : "'%s' has no name to use in --out-dir",
                     input);
        return EXIT_USAGE;
    }
    if (!is_folder) {
        const char *slash = strrchr(input, '/');
        add_task(options, tasks, input, slash ? slash + 1 : input);
        return EXIT_DONE;
    }
    size_t before = tasks->count;
    ExitStatus result = add_folder(options, tasks, input, strlen(input));
    if (tasks->count == before && result == EXIT_DONE)
        report_error("'%s' holds no shaders to read", input);
    return tasks->count == before ? EXIT_USAGE : result;
}

static int compare_outputs(const void *a, const void *b)
{
    return strcmp(((const Task *)a)->output, ((const Task *)b)->output);
}

static bool has_clashing_outputs(const Tasks *tasks)
{
    Task *sorted = memcpy(reallocate(NULL, tasks->count * sizeof(Task)), tasks->items, tasks->count * sizeof(Task));
    qsort(sorted, tasks->count, sizeof(Task), compare_outputs);
    bool has_clash = false;
    for (size_t i = 1; i < tasks->count; i++)
        if (!compare_outputs(&sorted[i - 1], &sorted[i])) {
            report_error("'%s' and '%s' would both be written to '%s'", sorted[i - 1].input, sorted[i].input,
                         sorted[i].output);
            has_clash = true;
        }
    free(sorted);
    return has_clash;
}

/* What is the same for every path to one file. */
typedef struct FileId {
    uint64_t device, inode;
} FileId;

static bool identify_file(const char *path, FileId *id)
{
    struct stat status;
    if (!path || !strcmp(path, "-") || stat(path, &status) || !S_ISREG(status.st_mode))
        return false;
    *id = (FileId){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(FileId));
}

static bool would_replace_an_input(const Tasks *tasks)
{
    FileId *inputs = reallocate(NULL, tasks->count * sizeof *inputs), output;
    size_t count = 0;
    for (size_t i = 0; i < tasks->count; i++)
        count += tasks->items[i].output && identify_file(tasks->items[i].input, &inputs[count]);
    qsort(inputs, count, sizeof *inputs, compare_ids);
    bool would = false;
    for (const Task *task = tasks->items; task < tasks->items + tasks->count; task++)
        if (identify_file(task->output, &output) && bsearch(&output, inputs, count, sizeof *inputs, compare_ids)) {
            report_error("the output of '%s' would replace an input, '%s'", task->input, task->output);
            would = true;
        }
    free(inputs);
    return would;
}

ExitStatus plan_tasks(const Options *options, Tasks *tasks)
{
    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < options->input_count; i++)
        status = worse(status, add_input(options, tasks, options->inputs[i]));
    if (!tasks->count || !(would_replace_an_input(tasks) || (options->out_dir && has_clashing_outputs(tasks))))
        return status;
    free_tasks(tasks);
    return EXIT_USAGE;
}

void free_tasks(Tasks *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        free(tasks->items[i].input);
        free(tasks->items[i].output);
    }
    free(tasks->items);
    *tasks = (Tasks){0};
}
