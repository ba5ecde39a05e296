/* What the parts of the command share. It uses the library only through weft.h. */
#ifndef WEFT_CLI_H
#define WEFT_CLI_H

#include <stdarg.h>

#include "weft.h"

#ifdef __MINGW32__ /* Whose `printf` is Microsoft's, without C99's formats. */
#define FORMATS __attribute__((format(gnu_printf, 1, 2)))
#else
#define FORMATS __attribute__((format(printf, 1, 2)))
#endif

#define IDENTIFIER_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef enum ExitStatus { EXIT_DONE = 0, EXIT_SHADER = 1, EXIT_USAGE = 2 } ExitStatus;

typedef enum Command { COMMAND_TRANSLATE, COMMAND_CHECK, COMMAND_REFLECT, COMMAND_RUN } Command;

typedef struct Options {
    Command command;
    char **inputs;
    size_t input_count;
    const char *output, *out_dir, *depfile, *c_array, *link;
    const char *other_input; /* A file that an option named, and that every output depends on. */

    weft_language from;
    uint32_t source_flags;
    uint32_t workgroup_size[3];
    bool shows_statistics;
    weft_target target;
    weft_dispatch dispatch;
    weft_limits limits;
    weft_invocation invocation;
    long jobs;
} Options;

typedef struct Task {
    char *input;       /* "-" is standard input. */
    char *output;      /* NULL is standard output. */
    char *array_name;  /* NULL unless the output is a C header. */
    char *shader_info; /* The path of RDNA code's, or NULL. */
} Task;

typedef struct Tasks {
    Task *items;
    size_t count, capacity;
} Tasks;

/* A table of these ends with a row of zeros. */
typedef struct Option {
    const char *name;
    /* What the help calls its value, or NULL if it takes none. Shells complete FILE, DIR, SOURCE, TARGET and a|b|c. */
    const char *value;
    void (*take)(Options *options, char *text); /* May keep the text, and change it. */
    uint64_t flag;                              /* A WEFT_ flag to set. */
    char letter;
    const char *help;
} Option;

typedef struct OptionGroup {
    const char *title;
    const Option *options;
} OptionGroup;

/* options.c */
extern const Option translation_options[];
void take_option(Options *options, const Option *option, char *text);
void free_options(Options *options);
/* Each reads its part and the character that must follow it. Returns what comes next, or NULL, as it does for NULL. */
const char *scan_number(const char *text, uint32_t *number, char separator);
const char *scan_slot(const char *text, weft_slot *slot, char separator);
/* Up to `most` positive numbers, with commas between them. */
void set_counts(uint32_t *counts, size_t most, const char *text);

/* arguments.c. Exits after --help, --version or a mistake. */
Options parse_options(int count, char **arguments);

extern const OptionGroup option_groups[];

#define for_each_option(option) \
    for (const OptionGroup *group = option_groups; group->title; group++) \
        for (const Option *option = group->options; option->name; option++)

/* aliases.c */
extern const Option alias_options[];
/* For the word after --version, which may be NULL. A number there is SPIRV-Cross's way to give a version of GLSL. */
bool take_version_number(Options *options, const char *word);

/* manual.c: the options that print something about the command, and exit. */
extern const Option manual_options[];

/* tasks.c: finds the inputs, and where each one's output goes. */
ExitStatus plan_tasks(const Options *options, Tasks *tasks);
void free_tasks(Tasks *tasks);

/* run.c */
/* Reads the shader that --link names into the target. It lasts as long as the context. */
ExitStatus read_link(Options *options, weft_context *weft);
ExitStatus run_tasks(const Options *options, const Tasks *tasks);

/* words.c: the interpreter's buffers as text. The first returns NULL if the text is not a list of 32-bit words. */
void *parse_words(const char *text, size_t *size);
char *writable_buffers_text(const weft_dispatch *dispatch);

/* json.c. Call the first before any thread starts. The text is the caller's to free, and NULL past 2 GiB. */
void prepare_json(void);
char *reflection_json(const weft_reflection *reflection);
struct cJSON *reflection_tree(const weft_reflection *reflection);
/* `status` is that of the whole result, and `name` is NULL for a fault that is not in a shader. */
struct cJSON *diagnostic_json(const char *name, const weft_diagnostic *diagnostic, weft_status status);

/* shader_info.c. The first returns NULL, or a fault that is the caller's to free. Call the second either way. */
typedef struct ShaderInfo {
    weft_shader_info info;
    struct cJSON *json; /* Holds its strings. */
} ShaderInfo;

char *parse_shader_info(const char *text, size_t size, ShaderInfo *parsed);
void free_shader_info(ShaderInfo *parsed);

/* files.c. Each of these reports its own failure. */
typedef struct Bytes {
    char *data;
    size_t size;
} Bytes;

bool read_file(const char *path, Bytes *bytes);
/* Leaves an older file as it was, unless all of the new one has been written. */
bool write_file(const char *path, const void *data, size_t size);
bool make_parent_folders(const char *path);

/* source.c. `shader` is what parse_shader_info gave, or zeros, and must last as long as the result. */
weft_source describe_source(const Options *options, Bytes bytes, const char *name, ShaderInfo *shader);

/* output.c. Each of these reports its own failure. */
bool save_output(const Task *task, const void *data, size_t size, bool is_binary);
bool write_depfile(const Options *options, const Tasks *tasks);

/* assemble.c */
bool is_assembly_path(const char *path);
/* Replaces SPIR-V assembly with its binary, by running spirv-as. Reports its own failure, and then frees the bytes. */
ExitStatus assemble(const char *path, Bytes *bytes);

/* report.c */
void report_as_json(bool is_json);
/* For what the library did not find. Only JSON shows the name, which may be NULL, and the status. */
void report_fault(const char *name, weft_status status, const char *text);
void report_error(const char *format, ...) FORMATS;
_Noreturn void fail_usage(const char *format, const char *argument);
_Noreturn void fail_for_memory(void);
void report_result(const char *name, const weft_result *result);
void report_progress(size_t done, size_t count);
void report_count(Command command, size_t failures, size_t count);

/* memory.c. These exit when out of memory. */
void *reallocate(void *memory, size_t size);
char *format_string(const char *format, ...) FORMATS;
char *format_string_with(const char *format, va_list arguments);

static inline ExitStatus worse(ExitStatus a, ExitStatus b)
{
    return a > b ? a : b;
}

#endif
