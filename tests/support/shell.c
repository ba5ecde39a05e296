#include "support/shell.h"

#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"

extern char **environ;

int enter_empty_folder(void **state)
{
    char path[] = "/tmp/weft-test-XXXXXX";
    if (!mkdtemp(path))
        return -1;
    *state = arena_string(scratch_arena(), path, strlen(path));
    return chdir(path);
}

int leave_empty_folder(void **state)
{
    return chdir("/") || shell(formatted("rm -r '%s'", (const char *)*state)).status;
}

/* Reads from the start, and closes the file. */
static Blob take_contents(FILE *file)
{
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t size = (size_t)ftell(file);
    char *data = NEW_ZEROED(scratch_arena(), char, size + 1);
    rewind(file);
    assert_int_equal(fread(data, 1, size, file), size);
    fclose(file);
    return (Blob){data, size};
}

Blob load_blob(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot read %s", path);
    return take_contents(file);
}

void save_blob(const char *path, Blob blob)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(blob.data, 1, blob.size, file), blob.size);
    assert_int_equal(fclose(file), 0);
}

void save_text(const char *path, const char *text)
{
    save_blob(path, (Blob){text, strlen(text)});
}

const char *project_text(const char *path)
{
    return load_blob(formatted(WEFT_SOURCE_DIR "/%s", path)).data;
}

Texts project_shaders(void)
{
    Texts texts = {0};
    glob_t found;
    assert_int_equal(glob(WEFT_SOURCE_DIR "/examples/*.wgsl", 0, NULL, &found), 0);
    assert_int_equal(glob(WEFT_SOURCE_DIR "/tests/cases/*.wgsl", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        *array_add(scratch_arena(), &texts) = load_blob(found.gl_pathv[i]).data;
    globfree(&found);
    return texts;
}

Outcome shell(const char *line)
{
    const char *script = formatted("ROOT='" WEFT_SOURCE_DIR "'; weft() { '" WEFT_COMMAND "' \"$@\"; }; %s", line);
    FILE *streams[] = {tmpfile(), tmpfile(), tmpfile()};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        assert_non_null(streams[i]);
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    }
    pid_t child;
    int status;
    assert_int_equal(
        posix_spawn(&child, "/bin/sh", &actions, NULL, (char *[]){"sh", "-c", (char *)script, NULL}, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    fclose(streams[0]);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), take_contents(streams[1]),
                     take_contents(streams[2])};
}
