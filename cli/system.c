#define _DEFAULT_SOURCE /* NOLINT: the C library looks for this name, to give the types of a folder's entries. */
#include "system.h"

#include <errno.h>
#include <string.h>

#include "cli.h"

#ifdef _WIN32
#include <windows.h>

void prepare_system(void)
{
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        _setmode(file, O_BINARY);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

char *with_forward_slashes(char *path)
{
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

int rename_over(const char *from, const char *to)
{
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : -1;
}

bool identify_file(const char *path, FileId *id)
{
    HANDLE file = CreateFileA(path, 0, 0, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    BY_HANDLE_FILE_INFORMATION about = {0};
    bool is_known = file != INVALID_HANDLE_VALUE && GetFileInformationByHandle(file, &about);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    *id = (FileId){about.dwVolumeSerialNumber, (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow};
    return is_known;
}

size_t core_count(void)
{
    SYSTEM_INFO about;
    GetSystemInfo(&about);
    return about.dwNumberOfProcessors;
}
#else
#ifndef __wasi__
#include <signal.h>
#endif

void prepare_system(void)
{
#ifndef __wasi__
    /* A closed pipe or a full quota is then an error to report, not a death by signal. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
#endif
}

char *with_forward_slashes(char *path)
{
    return path;
}

bool identify_file(const char *path, FileId *id)
{
    struct stat status;
    if (!path || stat(path, &status) || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return false;
    *id = (FileId){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    return true;
}

size_t core_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (size_t)count;
}
#endif

unsigned entry_kind(const struct dirent *entry, const char *path)
{
#ifdef DT_REG
    if (entry->d_type == DT_REG)
        return S_IFREG;
#endif
    (void)entry;
    struct stat status;
    return lstat(path, &status) ? 0 : status.st_mode;
}

#ifdef __wasi__
void run_on_threads(size_t count, void *(*work)(void *argument), void *argument)
{
    (void)count;
    work(argument);
}
#else
#include <pthread.h>

/* Some C libraries, such as musl, give a thread less than the library's nesting limits need. */
enum { THREAD_STACK = 8 << 20 };

void run_on_threads(size_t count, void *(*work)(void *argument), void *argument)
{
    pthread_t *threads = reallocate(NULL, count * sizeof *threads);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    size_t started = 0;
    while (started + 1 < count && !pthread_create(&threads[started], &attributes, work, argument))
        started++;
    pthread_attr_destroy(&attributes);
    /* The work gets done even if no other thread could start. */
    work(argument);
    while (started)
        pthread_join(threads[--started], NULL);
    free(threads);
}
#endif
