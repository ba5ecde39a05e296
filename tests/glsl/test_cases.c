/* Every executed case gives its answer as GLSL: on llvmpipe where that has what it needs, and otherwise on lavapipe. */
#include "support/gl.h"

static void run_as(const Case *c, Blob source, const char *version)
{
    assert_true(case_run_as_glsl(c, source, version) || case_run_as_glsl(c, source, "vulkan"));
}

static void from_text(void **state)
{
    const Case *c = *state;
    run_as(c, (Blob){c->text, c->size}, NULL);
}

static void from_spirv(void **state)
{
    GpuShader shader = case_compile_glsl(*state, false);
    run_as(*state, (Blob){shader.code, shader.size}, "310es");
}

int main(void)
{
    return run_cases("WGSL as GLSL", ".wgsl", from_text) + run_cases("IR as GLSL", ".ir", from_text) +
           run_cases("SPIR-V as GLSL ES", ".comp", from_spirv);
}
