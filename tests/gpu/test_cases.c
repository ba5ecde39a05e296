/* Runs tests/cases on lavapipe. */
#include "support/cases.h"

static void directly(void **state)
{
    const Case *c = *state;
    weft_result spirv = case_translate(c, c->text, c->size, WEFT_SPIRV);
    case_run(c, spirv.data, spirv.size);
}

static void through_ir_text(void **state)
{
    const Case *c = *state;
    weft_result ir = case_translate(c, c->text, c->size, WEFT_IR);
    weft_result spirv = case_translate(c, ir.data, ir.size, WEFT_SPIRV);
    case_run(c, spirv.data, spirv.size);
}

/* Weft takes no part in this: it proves the runner, and the answers. */
static void through_glslang(void **state)
{
    for (int optimize = 0; optimize < 2; optimize++) {
        GpuShader shader = case_compile_glsl(*state, optimize);
        case_run(*state, shader.code, shader.size);
    }
}

int main(void)
{
    int failed = run_cases("WGSL", ".wgsl", directly);
    failed += run_cases("WGSL through IR text", ".wgsl", through_ir_text);
    failed += run_cases("IR", ".ir", directly);
    failed += run_cases("IR printed again", ".ir", through_ir_text);
    failed += run_cases("GLSL", ".comp", through_glslang);
    return failed != 0;
}
