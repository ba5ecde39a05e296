/* Assembles RDNA 2 code with LLVM, and runs it as one workgroup. At the start s[0:3] is the descriptor of the buffer at
 * set 0 and binding 0, and v0 is the invocation's index. */
#ifndef WEFT_TESTS_RDNA_WAVES_H
#define WEFT_TESTS_RDNA_WAVES_H

#include "support/check.h"
#include "support/shell.h"

enum { WAVE_LDS_BYTES = 1024, WAVE_SCRATCH_BYTES = 64 };

typedef struct WaveRun {
    Blob code;
    uint32_t wave_size;
    uint32_t lanes;         /* 0: one wave. */
    uint32_t subgroup_size; /* What the translation is told of the host. Any but the wave's size means "narrow". */
    uint32_t flags;         /* For weft_source. */
} WaveRun;

/* One assembler run for all. Each gets an s_endpgm. Call it in a folder of the test's own. Labels must be numbers. */
Blob *assemble_waves(const char *const *texts, uint32_t count, uint32_t wave_size);

weft_result translate_wave(const WaveRun *run, const weft_target *target);
/* In the interpreter, and on lavapipe. Both fail the test on any error. */
void interpret_wave(const WaveRun *run, uint32_t *words, uint32_t count);
void execute_wave(const WaveRun *run, uint32_t *words, uint32_t count);

#endif
