/* Memory, strings and random numbers for tests. What is made here lasts until the program ends. */
#ifndef WEFT_TESTS_SCRATCH_H
#define WEFT_TESTS_SCRATCH_H

#include "base/job.h"
#include "base/text.h"

typedef struct Blob {
    const char *data; /* Followed by a zero byte. */
    size_t size;
} Blob;

Job *scratch_job(void);
Arena *scratch_arena(void);

#define formatted(...) job_format(scratch_job(), __VA_ARGS__)
const char *repeated(const char *text, size_t count);
/* With every `from` changed. Fails the test if there is none. */
const char *replaced(const char *text, const char *from, const char *to);

Blob copy_blob(const void *data, size_t size);
/* A copy of a result's output. Fails the test, with the message, if there is none. */
Blob keep_output(weft_result result);
/* A copy of a text's translation, with the default options. */
Blob translated(const char *text, weft_language language);
void assert_same_blob(Blob actual, Blob expected);

/* Any starting state will do, and gives the same sequence everywhere. */
uint64_t next_random(uint64_t *state);

#endif
