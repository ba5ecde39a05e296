#include "resources/glsl.h"

Blob compile_glsl(const char *stage, const char *text)
{
    save_text("in.glsl", formatted("#version 460\n"
                                   "#extension GL_ARB_sparse_texture2 : enable\n"
                                   "#extension GL_EXT_nonuniform_qualifier : enable\n"
                                   "#extension GL_EXT_samplerless_texture_functions : enable\n%s\n",
                                   text));
    Outcome outcome = shell(formatted("glslangValidator -V --target-env vulkan1.1 -S %s in.glsl -o in.spv", stage));
    if (outcome.status)
        fail_msg("%s%s", outcome.out.data, outcome.err.data);
    return load_blob("in.spv");
}

weft_result lower_spirv(Blob spirv, weft_target target)
{
    target.language = WEFT_WGSL;
    return weft_reflect(test_context(), &(weft_source){.data = spirv.data, .size = spirv.size}, &target);
}
