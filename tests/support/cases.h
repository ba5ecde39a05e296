/* Compute shaders with a known answer, as in tests/cases, whose README gives the form.
 *
 *     static void directly(void **state)
 *     {
 *         const Case *c = *state;
 *         weft_result r = case_translate(c, c->text, c->size, WEFT_SPIRV);
 *         case_run(c, r.data, r.size);
 *     }
 *     int main(void) { return run_cases("wgsl", ".wgsl", directly); } */
#ifndef WEFT_TESTS_CASES_H
#define WEFT_TESTS_CASES_H

#include "support/check.h"
#include "support/gpu.h"

enum { CASE_MAX_TEXT = 1 << 17, CASE_MAX_WORDS = 2048, CASE_MAX_OVERRIDES = 16, CASE_MAX_NAME = 64 };

typedef struct Case {
    const char *path;
    char text[CASE_MAX_TEXT]; /* Ends with a zero byte. */
    size_t size;
    uint32_t in[CASE_MAX_WORDS], out[CASE_MAX_WORDS];
    uint32_t word_count;
    uint32_t groups[3];
    uint32_t mesa_version; /* The oldest lavapipe that gets it right. An older one only has it validated. */
    uint64_t flags;        /* For weft_target. */
    weft_override overrides[CASE_MAX_OVERRIDES]; /* The constants follow, for what has no pipeline to set them. */
    char override_names[CASE_MAX_OVERRIDES][CASE_MAX_NAME];
    uint32_t override_count;
    GpuConstant constants[CASE_MAX_OVERRIDES];
    uint32_t constant_count;
} Case;

void case_load(Case *c, const char *path);

/* Translates the case's text, or some translation of it, and fails the test if that fails. The case's flags and
 * overrides apply only when `language` is SPIR-V. `source` may be the last result. */
weft_result case_translate(const Case *c, const void *source, size_t size, weft_language language);

/* Compiles a .comp case with glslang, and then with spirv-opt -O if asked. The result lasts until the next call. */
GpuShader case_compile_glsl(const Case *c, bool optimize);

/* Fails the test unless these are the case's output. */
void case_check(const Case *c, const uint32_t *words);

/* WSL has no compute stage. This draws the point of the entry point `vs` on one pixel, so that `fs` runs once. */
void draw_one_fragment(const void *code, size_t size, const GpuBinding *buffers, uint32_t buffer_count,
                       float colour[4]);

/* Runs SPIR-V on the case's input, and fails the test unless it gives the case's output. */
void case_run(const Case *c, const void *code, size_t size);

/* Runs `test`, with a Case as its state, as one cmocka test for each file in tests/cases with this extension, or for
 * those that the environment's WEFT_CASES matches, such as "bounds_*". Returns the number that failed. */
int run_cases(const char *group, const char *extension, CMUnitTestFunction test);

#endif
