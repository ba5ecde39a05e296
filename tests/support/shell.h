/* Files and programs, for tests. Each of these fails the test if the system refuses. */
#ifndef WEFT_TESTS_SHELL_H
#define WEFT_TESTS_SHELL_H

#include "support/scratch.h"

/* A cmocka setup and teardown: the test runs in a new, empty folder. */
int enter_empty_folder(void **state);
int leave_empty_folder(void **state);
#define test_in_folder(test) cmocka_unit_test_setup_teardown(test, enter_empty_folder, leave_empty_folder)

Blob load_blob(const char *path);
void save_blob(const char *path, Blob blob);
void save_text(const char *path, const char *text);
/* `path` is from the project's root. */
const char *project_text(const char *path);

typedef ARRAY(const char *) Texts;
/* The WGSL shaders in examples/ and tests/cases/. */
Texts project_shaders(void);

typedef struct Outcome {
    int status; /* Above 128 after a signal. */
    Blob out, err;
} Outcome;

/* Runs a line of sh, in which `weft` is the command just built and $ROOT is the project's root. */
Outcome shell(const char *line);

#endif
