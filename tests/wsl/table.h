/* Tables of WSL programs, and what each must do. */
#ifndef WEFT_TESTS_WSL_TABLE_H
#define WEFT_TESTS_WSL_TABLE_H

#include "support/check.h"
#include "support/shell.h"

typedef struct Row {
    const char *program;
    /* "ok"; a part of the error; or calls of `f` with one argument or none, as "1 => 2; 3 => trap" or "=> 7". */
    const char *expected;
} Row;

weft_source wsl_source(const char *text);
/* `argument` may be NULL. */
weft_result wsl_call_text(const char *text, const char *function, const char *argument);
/* Fails the test unless the translation succeeds. */
Blob wsl_translated(const char *text, weft_target target);

/* Checks each verdict, and makes each call in the interpreter. */
void check_rows(const Row *rows, size_t count);
/* For an `int f(int)`: makes the calls in the interpreter, and on lavapipe too. Weft's reader must take the WGSL. */
void run_rows(const Row *rows, size_t count);

#define TABLE_TEST(name, how) \
    static void name(void **state) \
    { \
        (void)state; \
        how(name##_rows, COUNT_OF(name##_rows)); \
    }

#endif
