/* Runs Weft's GLSL on Mesa's llvmpipe, through EGL with no window: in OpenGL or in ES, as its first line says.
 * Resources are those of gpu.h, at the source's slots, and are bound as reflection says. Any trouble fails the current
 * test. */
#ifndef WEFT_TESTS_GL_H
#define WEFT_TESTS_GL_H

#include "support/cases.h"
#include "support/scratch.h"

typedef struct GlShader {
    const char *text; /* NULL if it was refused as unsupported. */
    const char *message;
    const weft_reflection *reflection;
} GlShader;

/* Fails the test on any other error. The result lasts until GL_SHADERS_KEPT more have been made. */
enum { GL_SHADERS_KEPT = 5 };
GlShader gl_translate(Blob source, const char *name, weft_target target);

void gl_compute(GlShader shader, GpuResources resources, const uint32_t groups[3]);
/* Triangles, into targets of four 32-bit channels, as Vulkan would draw them. `shaders` replace the draw's own. Returns
 * the linker's complaint, or NULL. */
const char *gl_draw(const GlShader *shaders, uint32_t count, const GpuDraw *draw);

/* Runs a case's source, or a translation of it, as this version: `vulkan` through glslang and lavapipe. Returns false,
 * having done nothing, if that version or llvmpipe lacks something that it needs. */
bool case_run_as_glsl(const Case *c, Blob source, const char *version);

#endif
