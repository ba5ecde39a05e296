/* Vulkan GLSL, through glslang, as a source of real SPIR-V. Tests that use this run in a folder of their own. */
#ifndef WEFT_TESTS_GLSL_H
#define WEFT_TESTS_GLSL_H

#include "support/check.h"
#include "support/shell.h"

/* `stage` is glslang's word: "vert", "frag", "comp". The text needs no #version. */
Blob compile_glsl(const char *stage, const char *text);

/* To WGSL, with reflection. */
weft_result lower_spirv(Blob spirv, weft_target target);

#endif
