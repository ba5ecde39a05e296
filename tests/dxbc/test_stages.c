/* What a vertex shader and a pixel shader see of the pipeline and of each other. */
#include <stdlib.h>

#include "assemble.h"

/* One triangle covers the target, with w = 2. Two values share o1, and the second has the instance's number. */
static const char vertex_shader[] =
    "vs_5_0; dcl_input_sgv v0.x, 6; dcl_input_sgv v1.x, 8; dcl_output_siv o0.xyzw, 1; dcl_output o1.xy; dcl_output "
    "o1.z;"
    "dcl_temps 1; ieq r0.xy, v0.x, l(1, 2, 0, 0); movc o0.xy, r0.xy, l(6.0), l(-2.0); mov o0.zw, l(0, 0, 0, 2.0);"
    "mov o1.xy, l(3.0, 4.0, 0, 0); utof r0.x, v1.x; add o1.z, r0.x, l(5.0); ret";

#define PIXEL_SHADER "ps_5_0; dcl_input_ps_siv !4 v0.xyzw, 1; dcl_output o0.xyzw; dcl_temps 2;"

static void draw(const char *pixel_shader, weft_language through, uint32_t base, float pixels[4][4])
{
    GpuDraw call = {.vertex_count = 3, .first_vertex = base, .first_instance = base, .width = 2, .height = 2};
    call.vertex = shader_from(vertex_shader, through);
    call.fragment = shader_from(pixel_shader, through);
    call.targets[0] = (GpuTarget){.format = VK_FORMAT_R32G32B32A32_SFLOAT, .pixels = pixels};
    gpu_draw(&call);
    free((void *)call.vertex.code);
    free((void *)call.fragment.code);
}

static void assert_pixel(const float *pixel, const float *wanted)
{
    for (uint32_t lane = 0; lane < 4; lane++)
        assert_float_equal(pixel[lane], wanted[lane], 1e-4);
}

static void ids_exclude_the_base_and_w_is_not_a_reciprocal(void **state)
{
    (void)state;
    static const char shader[] =
        PIXEL_SHADER "dcl_input_ps !2 v1.xy; dcl_input_ps !2 v1.z; mov o0.xyz, v1.zyx; mov o0.w, v0.w";
    for (weft_language through = WEFT_WGSL; through <= WEFT_SPIRV; through++) {
        float pixels[4][4] = {{0}};
        draw(shader, through, through == WEFT_SPIRV ? 7 : 0, pixels);
        assert_pixel(pixels[3], (float[]){5, 4, 3, 2});
    }
}

static void a_discarded_pixel_still_helps_with_derivatives(void **state)
{
    (void)state;
    static const char shader[] = PIXEL_SHADER
        "lt r0.x, v0.x, l(1.0); discard_nz r0.x; mul r0.x, v0.x, v0.y; mul r0.y, v0.x, l(3.0); mul r0.z, v0.y, l(4.0);"
        "deriv_rtx_fine o0.x, r0.x; deriv_rty_fine o0.y, r0.x; deriv_rtx r1.x, r0.y; deriv_rty r1.y, r0.z;"
        "deriv_rtx_coarse r1.z, r0.y; deriv_rty_coarse r1.w, r0.z; add o0.zw, r1.xxxy, r1.zzzw";
    for (weft_language through = WEFT_WGSL; through <= WEFT_SPIRV; through++) {
        float pixels[4][4] = {{9, 9, 9, 9}};
        draw(shader, through, 0, pixels);
        assert_pixel(pixels[0], (float[]){9, 9, 9, 9});
        assert_pixel(pixels[1], (float[]){0.5f, 1.5f, 6, 8});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ids_exclude_the_base_and_w_is_not_a_reciprocal),
                                       cmocka_unit_test(a_discarded_pixel_still_helps_with_derivatives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
