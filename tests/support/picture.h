/* Draws a vertex or fragment shader on lavapipe, as it is and as WGSL, with generated resources bound from reflection
 * and a generated shader in the other stage. */
#ifndef WEFT_TESTS_PICTURE_H
#define WEFT_TESTS_PICTURE_H

#include "support/scratch.h"

typedef enum PictureOutcome {
    PICTURE_SAME,
    PICTURE_DIFFERENT,
    PICTURE_FLAT,      /* The same, but too plain to prove anything. */
    PICTURE_UNDRAWABLE /* It needs something that the Vulkan runner lacks. */
} PictureOutcome;

typedef struct PictureVerdict {
    PictureOutcome outcome;
    const char *detail;
} PictureVerdict;

/* `wgsl` and `reflection` are of the translation of `spirv`. They must not belong to test_context(), which this uses to
 * turn the WGSL back into SPIR-V. Only the first entry point is drawn. */
PictureVerdict compare_pictures(Blob spirv, const char *wgsl, const weft_reflection *reflection);
/* The same, for a translation that is SPIR-V already. */
PictureVerdict compare_spirv_pictures(Blob spirv, Blob translation, const weft_reflection *reflection);

/* picture_dispatch.c. Runs a compute shader, and compares its buffers and storage images instead. `spirv` is vkd3d's,
 * which takes every storage buffer as a texel buffer of words. */
PictureVerdict compare_dispatches(Blob spirv, Blob translation, const weft_reflection *reflection);

/* For SPIR-V that has been through a GPU's compiler, which fuses, approximates and packs floats, and fixes each
 * specialization constant at its default. `reflection` is of the original, as SPIR-V. The second runs one workgroup. */
PictureVerdict compare_recompiled_pictures(Blob original, Blob recompiled, const weft_reflection *reflection);
PictureVerdict compare_recompiled_dispatches(Blob original, Blob recompiled, const weft_reflection *reflection);

/* Two SPIR-V shaders, and their GLSL on llvmpipe. For one that is empty, a partner is made up. */
PictureVerdict compare_glsl_pictures(Blob vertex, Blob fragment, const char *version);

/* One line: the outcome, a tab, and any detail. */
void print_verdict(PictureVerdict verdict);

#endif
