/* What build systems take: an output as a C header, and a list of dependencies. */
#include <string.h>

#include "cli.h"
#include "system.h"

enum { WORDS_IN_LINE = 8, BYTES_IN_LINE = 20, LONGEST_ITEM = sizeof "\n    0x00000000," };

/* Numbers, and not a string, so that nothing in a shader can be read as C, and no compiler's limit is met. */
static char *c_header(const char *name, const void *data, size_t size, bool is_words)
{
    const uint8_t *bytes = data;
    size_t count = is_words ? size / 4 : size + 1;
    char *items = reallocate(NULL, count * LONGEST_ITEM), *at = items;
    for (size_t i = 0; i < count; i++) {
        at += sprintf(at, i % (is_words ? WORDS_IN_LINE : BYTES_IN_LINE) ? " " : "\n    ");
        if (is_words)
            at += sprintf(at, "0x%08x,", (unsigned)((const uint32_t *)data)[i]);
        else /* C++ will not narrow a number past 127 to a char. */
            at += sprintf(at, i < size && bytes[i] > 127 ? "'\\%o'," : "%u,", i < size ? bytes[i] : 0u);
    }
    char *header = format_string(
        "/* Made by Weft. */\n#pragma once\n\n#include <stddef.h>\n#include <stdint.h>\n\n"
        "static const %s %s[] = {%s\n};\nstatic const size_t %s_size = %zu; /* In bytes%s. */\n",
        is_words ? "uint32_t" : "char", name, items, name, size, is_words ? "" : ", without the final zero");
    free(items);
    return header;
}

bool save_output(const Task *task, const void *data, size_t size, bool is_binary)
{
    if (task->array_name) {
        char *header = c_header(task->array_name, data, size, is_binary);
        bool is_written = write_file(task->output, header, strlen(header));
        free(header);
        return is_written;
    }
    if (!task->output && is_binary && isatty(STDOUT_FILENO)) {
        report_error("SPIR-V is binary, and standard output is a terminal; use -o or redirect it");
        return false;
    }
    return write_file(task->output, data, size);
}

/* Escapes as GCC does, which Make and Ninja both read. The backslashes before a blank are doubled. */
static char *put_path(char *at, const char *path, const char *after)
{
    for (; *path; path++) {
        char next = path[strspn(path, "\\")];
        if (next == ' ' || *path == '#' || (*path == ':' && path[1] != '/'))
            *at++ = '\\';
        else if (*path == '$')
            *at++ = '$';
        *at++ = *path;
    }
    return at + sprintf(at, "%s", after);
}

bool write_depfile(const Options *options, const Tasks *tasks)
{
    const char *link = options->link ? options->link : "";
    size_t capacity = 1;
    for (const Task *task = tasks->items; task < tasks->items + tasks->count; task++) {
        const char *extra = task->shader_info ? task->shader_info : "";
        if (strpbrk(task->input, "\n\r\t") || strpbrk(task->output, "\n\r\t") || strpbrk(extra, "\n\r\t") ||
            strpbrk(link, "\n\r\t")) {
            report_error("a depfile cannot name a file with a line break or a tab in its path");
            return false;
        }
        capacity += 2 * (strlen(task->output) + strlen(task->input) + strlen(extra) + strlen(link)) + sizeof ":   \n";
    }
    char *text = reallocate(NULL, capacity), *at = text;
    for (const Task *task = tasks->items; task < tasks->items + tasks->count; task++) {
        const char *extra = task->shader_info ? task->shader_info : "";
        at = put_path(at, task->output, ": ");
        at = put_path(at, strcmp(task->input, "-") != 0 ? task->input : "", *extra ? " " : "");
        at = put_path(at, extra, *link ? " " : "");
        at = put_path(at, link, "\n");
    }
    bool is_written =
        write_file(strcmp(options->depfile, "-") != 0 ? options->depfile : NULL, text, (size_t)(at - text));
    free(text);
    return is_written;
}
