/* Every executed case gives its answer after it has been written as WGSL and read again. */
#include "support/cases.h"

static void run_through_wgsl(const Case *c, const void *source, size_t size)
{
    weft_result result = case_translate(c, source, size, WEFT_WGSL);
    result = case_translate(c, result.data, result.size, WEFT_SPIRV);
    case_run(c, result.data, result.size);
}

static void from_text(void **state)
{
    const Case *c = *state;
    run_through_wgsl(c, c->text, c->size);
}

static void from_glsl(void **state)
{
    for (int optimize = 0; optimize < 2; optimize++) {
        GpuShader shader = case_compile_glsl(*state, optimize);
        run_through_wgsl(*state, shader.code, shader.size);
    }
}

int main(void)
{
    return run_cases("WGSL through WGSL", ".wgsl", from_text) + run_cases("IR through WGSL", ".ir", from_text) +
           run_cases("SPIR-V through WGSL", ".comp", from_glsl);
}
