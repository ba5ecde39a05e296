#include "support/gpu_tool.h"

#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"

extern char **environ;

size_t filter_through(const char *const *arguments, const void *input, size_t input_size, void *output, size_t capacity)
{
    FILE *in = tmpfile(), *out = tmpfile();
    assert_true(in && out);
    assert_int_equal(fwrite(input, 1, input_size, in), input_size);
    rewind(in);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(in), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    pid_t child = 0;
    int status = -1;
    bool started = !posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    if (started)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    rewind(out);
    size_t size = output ? fread(output, 1, capacity, out) : 0;
    bool fits = fgetc(out) == EOF;
    fclose(in);
    fclose(out);
    if (status || !fits)
        fail_msg("%s %s", arguments[0], !started ? "is not installed" : status ? "failed" : "wrote too much");
    return size;
}
