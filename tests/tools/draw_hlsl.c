/* draw_hlsl SPIRV...: draws each shader beside SPIRV.hlsl.spv, which a compiler made of its HLSL, and prints a line for
 * it, as draw_pictures does. Vulkan has no classes of register, so the samplers must have been moved up by 500. */
#include "support/check.h"
#include "support/picture.h"
#include "support/shell.h"

static void draws_each(void **state)
{
    const weft_target target = {.language = WEFT_HLSL, .sampler_offset = &(weft_slot){0, 500}};
    weft_context *context = weft_create(NULL);
    for (char **path = *state; *path; path++) {
        Blob spirv = load_blob(*path), translation = load_blob(formatted("%s.hlsl.spv", *path));
        weft_result result = weft_reflect(context, &(weft_source){.data = spirv.data, .size = spirv.size}, &target);
        assert_int_equal(result.status, WEFT_OK);
        print_verdict(compare_spirv_pictures(spirv, translation, result.reflection));
    }
    weft_destroy(context);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(draws_each, arguments + 1)};
    return count < 2 ? 2 : cmocka_run_group_tests(tests, NULL, NULL);
}
