/* SPIR-V assembly, which Khronos's spirv-as turns into the binary that the library reads. */
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "cli.h"
#include "system.h"

bool is_assembly_path(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && !strcasecmp(extension, ".spvasm");
}

#if defined(_WIN32) || defined(__wasi__)
ExitStatus assemble(const char *path, Bytes *bytes)
{
    report_error("this build cannot run spirv-as; assemble '%s' first", path);
    free(bytes->data);
    return EXIT_USAGE;
}
#else
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

/* Standard input, output and error. They are files, not pipes, so that neither side can block the other. */
enum { STREAM_COUNT = 3 };

/* Returns 0, or an errno. */
static int run_assembler(FILE *const *streams, int *status)
{
    /* Numbers are kept so that an error can name an id as the text does. */
    char *arguments[] = {"spirv-as", "--preserve-numeric-ids", "-o", "-", "-", NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = 0; i < STREAM_COUNT && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    pid_t child = 0;
    error = error ? error : posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? error : waitpid(child, status, 0) == child ? 0 : errno;
}

/* The bytes are followed by a zero. */
static bool take_contents(FILE *file, Bytes *bytes)
{
    struct stat status;
    if (fstat(fileno(file), &status))
        return false;
    bytes->size = (size_t)status.st_size;
    bytes->data = reallocate(bytes->data, bytes->size + 1);
    bytes->data[bytes->size] = '\0';
    return pread(fileno(file), bytes->data, bytes->size, 0) == status.st_size;
}

static bool give_text(FILE *file, const Bytes *text)
{
    size_t mark = text->size >= 3 && !memcmp(text->data, "\xef\xbb\xbf", 3) ? 3 : 0;
    return fwrite(text->data + mark, 1, text->size - mark, file) == text->size - mark && !fseek(file, 0, SEEK_SET);
}

/* The message quotes the shader, so nothing in it may reach a terminal as a command. */
static void report_refusal(const char *path, char *message)
{
    message[strcspn(message, "\n")] = '\0';
    for (char *at = message; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    char *text = format_string("spirv-as refuses '%s': %s", path, message);
    report_fault(path, WEFT_INVALID, text);
    free(text);
}

static ExitStatus assemble_through(FILE *const *streams, const char *path, Bytes *bytes)
{
    int status = 0;
    int error = streams[0] && streams[1] && streams[2] && give_text(streams[0], bytes) ? run_assembler(streams, &status)
                                                                                       : errno;
    if (error || !take_contents(streams[status ? STDERR_FILENO : STDOUT_FILENO], bytes)) {
        report_error("cannot run spirv-as, from SPIRV-Tools, to read '%s': %s", path, strerror(error ? error : errno));
        return EXIT_USAGE;
    }
    if (status)
        report_refusal(path, bytes->data);
    return status ? EXIT_SHADER : EXIT_DONE;
}

ExitStatus assemble(const char *path, Bytes *bytes)
{
    FILE *streams[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++)
        streams[i] = tmpfile();
    ExitStatus status = assemble_through(streams, path, bytes);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i])
            (void)fclose(streams[i]);
    if (status != EXIT_DONE)
        free(bytes->data);
    return status;
}
#endif
