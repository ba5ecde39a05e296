/* draw_hlsl SPIRV...: draws each shader beside SPIRV.hlsl.spv, which a compiler made of its HLSL, and prints a line for
 * it, as draw_pictures does. Vulkan has no classes of register, so the samplers must have been moved up by 500. */
#include "support/check.h"
#include "support/picture.h"
#include "support/shell.h"

enum { SAMPLER_SHIFT = 500 };

static void shift_samplers(const weft_reflection *reflection)
{
    for (size_t i = 0; i < reflection->binding_count; i++)
        for (size_t j = 0; j < reflection->bindings[i]->target_count; j++) {
            weft_descriptor *target = (weft_descriptor *)reflection->bindings[i]->targets[j];
            target->slot.binding += target->register_name[0] == 's' ? SAMPLER_SHIFT : 0;
        }
}

static void draws_each(void **state)
{
    const weft_target target = {.language = WEFT_HLSL};
    weft_context *context = weft_create(NULL);
    for (char **path = *state; *path; path++) {
        Blob spirv = load_blob(*path), translation = load_blob(formatted("%s.hlsl.spv", *path));
        weft_result result = weft_reflect(context, &(weft_source){.data = spirv.data, .size = spirv.size}, &target);
        assert_int_equal(result.status, WEFT_OK);
        shift_samplers(result.reflection);
        print_verdict(compare_spirv_pictures(spirv, translation, result.reflection));
    }
    weft_destroy(context);
}

int main(int count, char **arguments)
{
    (void)count;
    return run_tool(draws_each, arguments, "draw_hlsl SPIRV...");
}
