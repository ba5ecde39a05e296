/* What each graphics stage sees of the pipeline and of the others. */
#include <math.h>

#include "execute.h"
#include "support/scratch.h"

#define PIXEL_SHADER "ps_5_0; dcl_input_ps_siv !4 v0.xyzw, 1; dcl_output o0.xyzw; dcl_temps 2;"

static const weft_target spirv = {.language = WEFT_SPIRV};

/* `call` has what differs from a plain draw of 2 x 2 pixels. */
static void draw_with(GpuDraw call, const char *pixel_shader, weft_language through, float pixels[4][4])
{
    call.vertex_count = 3;
    call.width = call.height = 2;
    call.vertex =
        call.vertex.code ? call.vertex : shader_from(covering_vertex_shader, (weft_target){.language = through});
    call.fragment = shader_from(pixel_shader, (weft_target){.language = through});
    call.targets[0] = (GpuTarget){.format = VK_FORMAT_R32G32B32A32_SFLOAT, .pixels = pixels};
    gpu_draw(&call);
}

static void draw(const char *pixel_shader, weft_language through, uint32_t base, float pixels[4][4])
{
    draw_with((GpuDraw){.first_vertex = base, .first_instance = base}, pixel_shader, through, pixels);
}

static void assert_pixel(const float *pixel, const float *wanted)
{
    for (uint32_t lane = 0; lane < 4; lane++)
        if (!(fabsf(pixel[lane] - wanted[lane]) < 1e-4f))
            fail_msg("lane %u is wrong in %g, %g, %g, %g", lane, pixel[0], pixel[1], pixel[2], pixel[3]);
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

static void registers_can_be_indexed(void **state)
{
    (void)state;
    static const char vertex[] =
        "vs_5_0; dcl_input_sgv v0.x, 6; dcl_input_sgv v1.x, 8; dcl_output_siv o0.xyzw, 1; dcl_output o1.xy; dcl_output "
        "o2.xy;"
        "dcl_indexrange o1.xy, 2; dcl_temps 1; ieq r0.xy, v0.x, l(1, 2, 0, 0); movc o0.xy, r0.xy, l(3.0), l(-1.0);"
        "mov o0.zw, l(0, 0, 0, 1.0); mov o1.xy, l(1.0, 2.0, 0, 0); mov o2.xy, l(3.0, 4.0, 0, 0); mov o[v1.x + 2].y, "
        "l(5.0)";
    static const char shader[] = PIXEL_SHADER "dcl_input_ps !2 v1.xy; dcl_input_ps !2 v2.xy; dcl_indexrange v1.xy, 2;"
                                              "ftou r0.x, v0.x; mov o0.xyzw, v[r0.x + 1].yxxy";
    for (weft_language through = WEFT_WGSL; through <= WEFT_SPIRV; through++) {
        float pixels[4][4] = {{0}};
        draw_with((GpuDraw){.vertex = shader_from(vertex, (weft_target){.language = through})}, shader, through,
                  pixels);
        assert_pixel(pixels[0], (float[]){2, 1, 1, 2});
        assert_pixel(pixels[1], (float[]){5, 3, 3, 5});
    }
}

/* v1.x is x in pixels. Sample 1 of four lies 6/16 to the right of the centre, and 0x1c is -4 in four bits. */
static void an_input_can_be_evaluated_elsewhere(void **state)
{
    (void)state;
    static const char vertex[] =
        "vs_5_0; dcl_input_sgv v0.x, 6; dcl_output_siv o0.xyzw, 1; dcl_output o1.x; dcl_temps 1;"
        "ieq r0.xy, v0.x, l(1, 2, 0, 0); movc o0.xy, r0.xy, l(3.0), l(-1.0);"
        "mov o0.zw, l(0, 0, 0, 1.0); and o1.x, r0.x, l(4.0)";
    static const char shader[] =
        PIXEL_SHADER "dcl_input_ps !2 v1.x; eval_centroid o0.x, v1.x; eval_sample_index o0.y, v1.x, l(1);"
                     "eval_snapped o0.z, v1.x, l(0x1c, 0, 0, 0); utof o0.w, vCoverage";
    float pixels[4][4] = {{0}};
    draw_with((GpuDraw){.vertex = shader_from(vertex, spirv), .samples = 4}, shader, WEFT_SPIRV, pixels);
    assert_pixel(pixels[1], (float[]){1.5f, 1.875f, 1.25f, 15});
}

static void depth_and_coverage_are_outputs(void **state)
{
    (void)state;
    static const char shader[] =
        PIXEL_SHADER "dcl_output oDepth; dcl_output oMask; ftou oMask, v0.x; mov oDepth, l(0.25); mov o0.xyzw, l(1.0)";
    for (weft_language through = WEFT_WGSL; through <= WEFT_SPIRV; through++) {
        float pixels[4][4] = {{0}}, depths[4] = {1, 1, 1, 1};
        draw_with((GpuDraw){.depths = depths}, shader, through, pixels);
        assert_pixel(depths, (float[]){1, 0.25f, 1, 0.25f});
    }
}

#define SHOWS_V1 PIXEL_SHADER "dcl_input_ps !2 v1.xyz; mov o0.xyz, v1.xyz; mov o0.w, l(0)"
/* A small triangle about a pixel's centre. */
#define TRIANGLE(x, y, emit, last) \
    "mov r0.xyzw, l(" x ", " y ", 0, 1.0); add o0.xyzw, r0.xyzw, l(-0.2, -0.2, 0, 0); mov o1.xyz, r1.xyz;" emit \
    "; add o0.xyzw, r0.xyzw, l(0.4, -0.2, 0, 0); mov o1.xyz, r1.xyz;" emit \
    "; add o0.xyzw, r0.xyzw, l(-0.2, 0.4, 0, 0); mov o1.xyz, r1.xyz;" last ";"
#define GEOMETRY_SHADER \
    "gs_5_0; dcl_inputprimitive !3; dcl_maxout 18; dcl_input v[3][1].xy; dcl_input v[3][1].z; dcl_temps 2; " \
    "dcl_stream m0;" \
    "dcl_outputtopology !5; dcl_output_siv o0.xyzw, 1; dcl_output o1.xyz; mov r1.xyz, v[2][1].zyx;"

/* Without a cut, a strip would join a triangle to the next, across a pixel in the bottom row. */
static void a_geometry_shader_emits_and_cuts(void **state)
{
    (void)state;
    static const char *const endings[][2] = {{"emit", "emit; cut"},
                                             {"emit", "emit_then_cut"},
                                             {"emit_stream m0", "emit_stream m0; cut_stream m0"},
                                             {"emit_stream m0", "emit_then_cut_stream m0"}};
    for (uint32_t i = 0; i < COUNT_OF(endings); i++) {
        const char *emit = endings[i][0], *last = endings[i][1];
        const char *text =
            formatted(GEOMETRY_SHADER TRIANGLE("-0.5", "-0.5", "%s", "%s") TRIANGLE("1.5", "1.5", "%s", "%s"), emit,
                      emit, last, emit, emit, last);
        float pixels[4][4] = {{0}};
        draw_with((GpuDraw){.geometry = shader_from(text, spirv)}, SHOWS_V1, WEFT_SPIRV, pixels);
        assert_pixel(pixels[0], (float[]){5, 4, 3, 0});
        assert_pixel(pixels[3], (float[]){0, 0, 0, 0});
    }
}

static void a_geometry_shader_takes_the_vertex_shaders_layer(void **state)
{
    (void)state;
    static const char vertex[] = "vs_5_0; dcl_output_siv o0.xyzw, 1; dcl_output_siv o1.x, 4; mov o1.x, l(6)";
    static const char geometry[] =
        "gs_5_0; dcl_inputprimitive !3; dcl_maxout 1; dcl_input_siv v[3][1].x, 4; dcl_outputtopology !1;"
        "dcl_output_siv o0.xyzw, 1; dcl_output o1.xyz; mov o0.xyzw, l(-0.5, -0.5, 0, 1.0); utof o1.xyz, v[0][1].x; "
        "emit";
    float pixels[4][4] = {{0}};
    draw_with((GpuDraw){.vertex = shader_from(vertex, spirv), .geometry = shader_from(geometry, spirv)}, SHOWS_V1,
              WEFT_SPIRV, pixels);
    assert_pixel(pixels[0], (float[]){6, 6, 6, 0});
}

static void only_the_first_stream_is_drawn(void **state)
{
    (void)state;
    static const char shader[] =
        "gs_5_0; dcl_inputprimitive !3; dcl_maxout 2; dcl_stream m0; dcl_outputtopology !1; dcl_output_siv o0.xyzw, 1;"
        "dcl_output o1.xyz; dcl_stream m2; dcl_outputtopology !1; dcl_output_siv o0.xyzw, 1; dcl_output o1.x;"
        "mov o0.xyzw, l(0.5, 0.5, 0, 1.0); mov o1.x, l(9.0); emit_stream m2;"
        "mov o0.xyzw, l(-0.5, -0.5, 0, 1.0); mov o1.xyz, l(7.0); emit_stream m0";
    float pixels[4][4] = {{0}};
    draw_with((GpuDraw){.geometry = shader_from(shader, spirv)}, SHOWS_V1, WEFT_SPIRV, pixels);
    assert_pixel(pixels[0], (float[]){7, 7, 7, 0});
    assert_pixel(pixels[3], (float[]){0, 0, 0, 0});
    Blob ir = keep_output(translate_assembly(shader, &(weft_target){.language = WEFT_IR}));
    assert_contains(ir.data, "location 3 stream 2");
    assert_contains(ir.data, "emit_vertex [2]");
    assert_same_blob(translated(ir.data, WEFT_IR), ir);
}

/* The control-point phase doubles v1. The fork phase writes each edge's factor, and the join phase adds two of them. */
static void hull_phases_feed_the_domain_shader(void **state)
{
    (void)state;
    static const char hull[] =
        "hs_5_0; hs_decls; dcl_input_control_point_count !3; dcl_output_control_point_count !3; dcl_tessellator_domain "
        "!2;"
        "dcl_tessellator_partitioning !1; dcl_tessellator_output_primitive !3; hs_control_point_phase;"
        "dcl_input_siv v[3][0].xyzw, 1; dcl_input v[3][1].xy; dcl_input v[3][1].z; dcl_output o0.xyzw; dcl_output "
        "o1.xy; dcl_temps 1;"
        "mov r0.x, vOutputControlPointID; mov o0.xyzw, v[r0.x + 0][0].xyzw; mul o1.xy, v[r0.x + 0][1].xy, l(2.0); ret;"
        "hs_fork_phase; dcl_hs_fork_phase_instance_count 3; dcl_output_siv o0.x, 17; dcl_output_siv o1.x, 18;"
        "dcl_output_siv o2.x, 19; dcl_indexrange o0.x, 3; mov r0.x, vForkInstanceID; iadd r0.y, r0.x, l(1); utof "
        "o[r0.x + 0].x, r0.y; ret;"
        "hs_join_phase; dcl_output_siv o3.x, 20; dcl_output o4.x; mov o3.x, l(2.0); add r0.x, vpc1.x, vpc2.x;"
        "mad o4.x, r0.x, l(10.0), vocp[2][1].y; ret";
    static const char domain[] =
        "ds_5_0; dcl_input_control_point_count !3; dcl_tessellator_domain !2; dcl_input vicp[3][0].xyzw; dcl_input "
        "vicp[3][1].xy;"
        "dcl_input_siv vpc2.x, 19; dcl_input vpc4.x; dcl_output_siv o0.xyzw, 1; dcl_output o1.xyz; dcl_temps 1;"
        "mul r0.xyzw, vicp[0][0].xyzw, vDomain.x; mad r0.xyzw, vicp[1][0].xyzw, vDomain.y, r0.xyzw;"
        "mad o0.xyzw, vicp[2][0].xyzw, vDomain.z, r0.xyzw; mov o1.x, vicp[1][1].x; mov o1.y, vpc2.x; mov o1.z, vpc4.x";
    float pixels[4][4] = {{0}};
    draw_with((GpuDraw){.tess_control = shader_from(hull, spirv), .tess_evaluation = shader_from(domain, spirv)},
              SHOWS_V1, WEFT_SPIRV, pixels);
    assert_pixel(pixels[0], (float[]){6, 3, 58, 0});
    assert_pixel(pixels[3], (float[]){6, 3, 58, 0});
}

static void every_instruction_has_run(void **state)
{
    (void)state;
    assert_suite_has_run(SUITE_STAGES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ids_exclude_the_base_and_w_is_not_a_reciprocal),
                                       cmocka_unit_test(a_discarded_pixel_still_helps_with_derivatives),
                                       cmocka_unit_test(registers_can_be_indexed),
                                       cmocka_unit_test(an_input_can_be_evaluated_elsewhere),
                                       cmocka_unit_test(depth_and_coverage_are_outputs),
                                       cmocka_unit_test(a_geometry_shader_emits_and_cuts),
                                       cmocka_unit_test(a_geometry_shader_takes_the_vertex_shaders_layer),
                                       cmocka_unit_test(only_the_first_stream_is_drawn),
                                       cmocka_unit_test(hull_phases_feed_the_domain_shader),
                                       cmocka_unit_test(every_instruction_has_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
