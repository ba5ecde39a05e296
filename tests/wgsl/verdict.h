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

/* Checks the text between `before` and `after`. A valid program with an entry point must also translate. */
void assert_verdict(const char *before, const Verdict *verdict, const char *after);
/* Each text is a whole module. */
void assert_modules(const Verdict *cases, size_t count);
/* Each text is the body of a compute shader, which may use f16, subgroups and these:
 *
 *     o    an override, i32                  t, s  a texture_2d<f32> and a sampler
 *     pv   a private i32                     sb    a read_write array<u32>
 *     at   a workgroup atomic<u32>           buf   a read_write buffer<64>
 *     g    a function that does nothing */
void assert_bodies(const Verdict *cases, size_t count);

#endif
