/* Shaders in every source language, and every way to write them. */
#ifndef WEFT_TESTS_SAMPLES_H
#define WEFT_TESTS_SAMPLES_H

#include "support/check.h"
#include "support/shell.h"

typedef ARRAY(weft_source) Sources;
typedef ARRAY(weft_target) Targets;

/* At least one for each language that can be read. Each has a fraction among its constants. */
Sources sample_sources(void);
/* Each language that can be written: plainly, and optimised with reflection. */
Targets every_target(void);

/* Sources that last until the program ends. Raw RDNA code is a compute shader with a buffer's descriptor in s[0:3] and
 * the invocation's index in v0. */
weft_source text_source(const char *text, weft_language language);
weft_source dxbc_source(const char *assembly);
weft_source rdna_source(const uint32_t *words, size_t count, uint32_t subgroup_size);

/* Stands for a result's status, message, output and reflected names. It is safe on any thread. */
uint64_t digest(weft_result result);

#endif
