/* The command is written for POSIX. This fills in what Windows, under MinGW, and WASI lack. */
#ifndef WEFT_CLI_SYSTEM_H
#define WEFT_CLI_SYSTEM_H

#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define O_CLOEXEC (O_NOINHERIT | O_BINARY)
#define S_ISLNK(mode) false
#define lstat stat
#define fchmod(file, mode) 0
#define mkdir(path, mode) mkdir(path)
#define realpath(path, buffer) _fullpath(buffer, path, 0)
#define read(file, data, size) read(file, data, (unsigned)(size))
#define write(file, data, size) write(file, data, (unsigned)(size))
#define flockfile _lock_file
#define funlockfile _unlock_file
#define rename rename_over
int rename_over(const char *from, const char *to);
#elif defined(__wasi__)
#define fchmod(file, mode) 0
#define realpath(path, buffer) strdup(path)
#define getpid() arc4random()
#define flockfile(file) (void)0
#define funlockfile(file) (void)0
uint32_t arc4random(void);
#endif

/* Call this first. */
void prepare_system(void);
/* Gives a path the separator that the rest of the command looks for. */
char *with_forward_slashes(char *path);

/* What is the same for every path to one file. */
typedef struct FileId {
    uint64_t device, inode;
} FileId;

/* False unless the path, which may be NULL, names a plain file or a folder. */
bool identify_file(const char *path, FileId *id);

/* The bits of a mode that S_ISDIR and its like look at. A link is not followed. */
unsigned entry_kind(const struct dirent *entry, const char *path);

size_t core_count(void);
/* Runs `work` on up to `count` threads, this one among them, and waits for all. */
void run_on_threads(size_t count, void *(*work)(void *argument), void *argument);

#endif
