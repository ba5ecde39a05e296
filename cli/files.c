/* Reading and writing whole files. */
#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "cli.h"
#include "system.h"

/* Past the library's own limit, so that it is the one to refuse, and an endless stream still ends. */
enum { MOST_READ = 65 << 20, FIRST_READ = 64 << 10 };

static bool read_all(int file, Bytes *bytes)
{
    struct stat status;
    size_t capacity = !fstat(file, &status) && status.st_size > 0 && status.st_size < MOST_READ
                          ? (size_t)status.st_size + 1
                          : FIRST_READ;
    bytes->data = reallocate(NULL, capacity);
    while (bytes->size < MOST_READ) {
        if (bytes->size == capacity)
            bytes->data = reallocate(bytes->data, capacity *= 2);
        ssize_t count = read(file, bytes->data + bytes->size, capacity - bytes->size);
        if (count <= 0)
            return count == 0;
        bytes->size += (size_t)count;
    }
    return true;
}

bool read_file(const char *path, Bytes *bytes)
{
    *bytes = (Bytes){0};
    bool is_standard_input = !strcmp(path, "-");
    int file = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && read_all(file, bytes);
    if (!is_read) {
        report_error("cannot read '%s': %s", path, strerror(errno));
        free(bytes->data);
    }
    if (file >= 0 && !is_standard_input)
        close(file);
    return is_read;
}

static bool write_all(int file, const char *data, size_t size)
{
    for (ssize_t count; size; data += count, size -= (size_t)count)
        if ((count = write(file, data, size)) < 0)
            return false;
    return true;
}

static bool write_and_close(int file, const void *data, size_t size)
{
    if (file < 0)
        return false;
    bool is_written = write_all(file, data, size);
    return !close(file) && is_written;
}

/* Writes beside the file, then renames. `older` is the file's status if it exists. */
static bool replace_file(const char *path, const struct stat *older, const void *data, size_t size)
{
    static atomic_uint serial;
    const char *slash = strrchr(path, '/');
    char *temporary =
        format_string("%.*s.weft-%ld-%u", slash ? (int)(slash + 1 - path) : 0, path, (long)getpid(), serial++);
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, older ? older->st_mode & 0777 : 0666);
    /* The umask is for new files, and this one stands for an old one. */
    if (file >= 0 && older)
        (void)fchmod(file, older->st_mode & 0777);
    bool is_replaced = write_and_close(file, data, size) && !rename(temporary, path);
    int cause = errno;
    if (!is_replaced && file >= 0)
        unlink(temporary);
    free(temporary);
    errno = cause;
    return is_replaced;
}

static bool write_to_path(const char *path, const void *data, size_t size)
{
    struct stat status;
    if (stat(path, &status))
        return replace_file(path, NULL, data, size);
    /* A device or a pipe cannot be replaced, and a link should go on pointing where it does. */
    char *real = S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
    bool is_written =
        real ? replace_file(real, &status, data, size) : write_and_close(open(path, O_WRONLY | O_CLOEXEC), data, size);
    free(real);
    return is_written;
}

bool write_file(const char *path, const void *data, size_t size)
{
    if (path ? write_to_path(path, data, size) : write_all(STDOUT_FILENO, data, size))
        return true;
    report_error("cannot write '%s': %s", path ? path : "standard output", strerror(errno));
    return false;
}

bool make_parent_folders(const char *path)
{
    char *folder = format_string("%s", path), *last = strrchr(folder, '/');
    *last = 0;
    bool is_made = !access(folder, F_OK);
    *last = '/';
    for (char *slash = folder; !is_made && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        if (access(folder, F_OK) && mkdir(folder, 0777) && errno != EEXIST) {
            report_error("cannot make the folder '%s': %s", folder, strerror(errno));
            break;
        }
        *slash = '/';
        is_made = slash == last;
    }
    free(folder);
    return is_made;
}
