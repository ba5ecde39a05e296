/* Tables of small programs, each with what the reader must say of it. */
#ifndef WEFT_TESTS_WGSL_VERDICT_H
#define WEFT_TESTS_WGSL_VERDICT_H

#include "base/base.h"
#include "support/check.h"

#define VALID NULL

typedef struct Verdict {
    const char *text;  /* A `$`, which is not part of the program, stands where the error must point. */
    const char *cause; /* A part of the error, or VALID. */
} Verdict;

typedef struct Verdicts {
    const Verdict *cases;
    size_t count;
} Verdicts;

/* A test that checks a table with at_module_scope or in_a_function. */
#define VERDICT_TEST(check, table) cmocka_unit_test_prestate(check, (&(Verdicts){table, COUNT_OF(table)}))

/* Checks the text between `before` and `after`. A valid program with an entry point must also translate. */
void assert_verdict(const char *before, const Verdict *verdict, const char *after);
/* Each text is a whole module. */
void at_module_scope(void **state);
/* Each text is the body of a compute shader, which may use f16, subgroups and these:
 *
 *     o    an override, i32                  t, s  a texture_2d<f32> and a sampler
 *     pv   a private i32                     sb    a read_write array<u32>
 *     at   a workgroup atomic<u32>           buf   a read_write buffer<64>
 *     g    a function that does nothing */
void in_a_function(void **state);

#endif
