/* Turns the inputs into a list of files, each with its output. */

#include <errno.h>
#include <string.h>

#include "cli.h"
#include "system.h"

/* In a batch, each array's name ends with its input's path. */
static char *array_name(const char *prefix, const char *path, size_t length)
{
    char *name = format_string("%s%s%.*s", prefix, length ? "_" : "", (int)length, path);
    for (char *at = name; *(at += strspn(at, IDENTIFIER_CHARACTERS));)
        *at = '_';
    return name;
}

static int length_of_stem(const char *path)
{
    const char *extension = strrchr(path, '.');
    return (int)(extension && !strchr(extension, '/') ? (size_t)(extension - path) : strlen(path));
}

/* NAME.json for NAME.bin, to be freed, or NULL if there is none. */
static char *shader_info_beside(const char *input)
{
    static const char *const extensions[] = {".json", ".JSON"};
    FileId id;
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        char *path = format_string("%.*s%s", length_of_stem(input), input, extensions[i]);
        if (identify_file(path, &id))
            return path;
        free(path);
    }
    return NULL;
}

/* `relative` is the part of the input's path that the output keeps. */
static void add_task(const Options *options, Tasks *tasks, const char *input, const char *relative)
{
    if (tasks->count == tasks->capacity)
        tasks->items = reallocate(tasks->items, (tasks->capacity = 2 * tasks->capacity + 16) * sizeof(Task));
    Task *task = &tasks->items[tasks->count++];
    *task = (Task){.input = format_string("%s", input)};
    if (options->other_input)
        task->shader_info = format_string("%s", options->other_input);
    else if ((options->from ? options->from : weft_language_from_path(input)) == WEFT_RDNA)
        task->shader_info = shader_info_beside(input);
    size_t length = 0;
    if (options->out_dir) {
        length = (size_t)length_of_stem(relative);
        task->output = format_string(
            "%s/%.*s%s%s", options->out_dir, (int)length, relative,
            options->command == COMMAND_REFLECT ? ".json" : weft_language_extension(options->target.language),
            options->c_array ? ".h" : "");
    } else if (options->output && strcmp(options->output, "-") != 0) {
        task->output = format_string("%s", options->output);
    }
    if (options->c_array)
        task->array_name = array_name(options->c_array, relative, length);
}

static int compare_ids(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(FileId));
}

static bool is_same_file(const char *path, const char *other_path)
{
    FileId one, other;
    return other_path && identify_file(other_path, &other) && identify_file(path, &one) && !compare_ids(&one, &other);
}

/* A folder often holds sources beside their translations, so files already in the target language are left alone. */
static bool is_wanted(const Options *options, const char *path)
{
    weft_language language = is_assembly_path(path) ? WEFT_SPIRV : weft_language_from_path(path);
    /* Many things are called .bin, and raw code is nothing without its shader info. */
    if (language == WEFT_RDNA && !options->other_input && options->from != WEFT_RDNA) {
        char *info = shader_info_beside(path);
        language = info ? language : WEFT_AUTO;
        free(info);
    }
    if (options->from)
        return language == options->from;
    return weft_language_traits(language) & WEFT_READABLE &&
           (options->command != COMMAND_TRANSLATE || language != options->target.language);
}

typedef struct Entry {
    char *path;
    bool is_folder;
} Entry;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

/* Leaves out hidden entries, devices and pipes. A link counts as a file, since one to a folder could make a cycle. */
static Entry *list_folder(DIR *listing, const char *folder, size_t *count)
{
    Entry *entries = reallocate(NULL, sizeof *entries);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (const struct dirent *found; (found = readdir(listing));) {
        char *path = format_string("%s%s%s", folder, slash, found->d_name);
        unsigned kind = found->d_name[0] == '.' ? 0 : entry_kind(found, path);
        if (!S_ISDIR(kind) && !S_ISREG(kind) && !S_ISLNK(kind)) {
            free(path);
            continue;
        }
        entries[(*count)++] = (Entry){path, S_ISDIR(kind)};
        if (!(*count & (*count - 1)))
            entries = reallocate(entries, 2 * *count * sizeof *entries);
    }
    qsort(entries, *count, sizeof *entries, compare_paths);
    return entries;
}

static ExitStatus add_folder(const Options *options, Tasks *tasks, const char *folder, size_t root_length)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        report_error("cannot read '%s': %s", folder, strerror(errno));
        return EXIT_USAGE;
    }
    size_t count = 0;
    Entry *entries = list_folder(listing, folder, &count);
    closedir(listing);
    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < count; i++) {
        char *path = entries[i].path;
        if (entries[i].is_folder && !is_same_file(path, options->out_dir))
            status = worse(status, add_folder(options, tasks, path, root_length));
        else if (!entries[i].is_folder && is_wanted(options, path))
            add_task(options, tasks, path, path + root_length + (path[root_length] == '/'));
        free(path);
    }
    free(entries);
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

static int compare_array_names(const void *a, const void *b)
{
    return strcmp(((const Task *)a)->array_name, ((const Task *)b)->array_name);
}

static bool has_clashes(const Tasks *tasks, int (*compare)(const void *a, const void *b))
{
    Task *sorted = memcpy(reallocate(NULL, tasks->count * sizeof(Task)), tasks->items, tasks->count * sizeof(Task));
    qsort(sorted, tasks->count, sizeof(Task), compare);
    bool has_clash = false;
    for (size_t i = 1; i < tasks->count; i++)
        if (!compare(&sorted[i - 1], &sorted[i])) {
            report_error("'%s' and '%s' would both be written to '%s'", sorted[i - 1].input, sorted[i].input,
                         compare == compare_outputs ? sorted[i].output : sorted[i].array_name);
            has_clash = true;
        }
    free(sorted);
    return has_clash;
}

/* Planning runs on one thread, so this looks at no file unless some output might already be there. */
static bool would_replace_an_input(const Options *options, const Tasks *tasks)
{
    FileId output;
    if (!identify_file(options->out_dir ? options->out_dir : tasks->items->output, &output))
        return false;
    FileId *inputs = reallocate(NULL, (2 * tasks->count + 2) * sizeof *inputs);
    size_t count = identify_file(options->other_input, inputs);
    count += identify_file(options->link, &inputs[count]);
    for (const Task *task = tasks->items; task < tasks->items + tasks->count; task++) {
        count += strcmp(task->input, "-") != 0 && identify_file(task->input, &inputs[count]);
        count += task->shader_info && identify_file(task->shader_info, &inputs[count]);
    }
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

static bool is_depfile_taken(const Options *options, const Tasks *tasks)
{
    bool is_taken = options->depfile && (is_same_file(options->depfile, options->other_input) ||
                                         is_same_file(options->depfile, options->link));
    for (const Task *task = tasks->items; options->depfile && task < tasks->items + tasks->count; task++)
        is_taken |= !strcmp(options->depfile, task->output) || is_same_file(task->input, options->depfile) ||
                    is_same_file(task->output, options->depfile);
    if (is_taken)
        report_error("the depfile '%s' would replace an input or an output", options->depfile);
    return is_taken;
}

ExitStatus plan_tasks(const Options *options, Tasks *tasks)
{
    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < options->input_count; i++)
        status = worse(status, add_input(options, tasks, options->inputs[i]));
    if (!tasks->count || !(would_replace_an_input(options, tasks) || is_depfile_taken(options, tasks) ||
                           (options->out_dir && has_clashes(tasks, compare_outputs)) ||
                           (options->c_array && has_clashes(tasks, compare_array_names))))
        return status;
    free_tasks(tasks);
    return EXIT_USAGE;
}

void free_tasks(Tasks *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        free(tasks->items[i].input);
        free(tasks->items[i].output);
        free(tasks->items[i].array_name);
        free(tasks->items[i].shader_info);
    }
    free(tasks->items);
    *tasks = (Tasks){0};
}
