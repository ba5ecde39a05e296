/* Deep and long shaders, and a thread with the smallest stack that the library promises to fit. */
#ifndef WEFT_TESTS_SMALL_STACK_H
#define WEFT_TESTS_SMALL_STACK_H

#include "support/samples.h"

/* The promise is about optimised code. A sanitizer's frames are many times larger. */
#if defined(__OPTIMIZE__) && !defined(ARENA_SANITIZED)
enum { IS_STACK_PROMISED = true };
#else
enum { IS_STACK_PROMISED = false };
#endif

const char *nest(const char *open, const char *inner, const char *close, uint32_t depth);
/* `link` is repeated with "#" as a number and "~" as the one before. */
const char *chain(const char *link, uint32_t count);

/* Translates to SPIR-V, and fails the test unless that gives WEFT_OK or WEFT_LIMIT. If it succeeds in an optimised
 * build, every other target and the interpreter are tried too. They may have limits of their own, but they must fit the
 * stack. */
weft_status on_small_stack(weft_source source);

/* The tests in binary.c. */
void spirv_fits(void **state);
void dxbc_fits(void **state);
void rdna_nesting_fits(void **state);
void long_chains_in_rdna_take_no_stack(void **state);

#endif
