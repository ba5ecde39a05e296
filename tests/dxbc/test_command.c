/* The command's options for Direct3D shaders. */
#include "assemble.h"
#include "support/shell.h"

static void save_assembly(const char *path, const char *text)
{
    const Bytecode *code = assemble(text);
    save_blob(path, (Blob){(const char *)code->words, code->count * sizeof(uint32_t)});
}

/* Returns standard output if the status is 0, and otherwise standard error. */
static const char *ends_with(int status, const char *line)
{
    Outcome outcome = shell(line);
    assert_int_equal(outcome.status, status);
    return status ? outcome.err.data : outcome.out.data;
}

static void bindings_can_be_shifted_or_packed(void **state)
{
    (void)state;
    save_assembly("a.dxbc",
                  "cs_5_0; dcl_constantbuffer cb1[1]; dcl_sampler s2; dcl_resource !3 t3, 0x5555;"
                  "dcl_uav_structured u4, 4; dcl_temps 1; dcl_thread_group 1, 1, 1; imm_atomic_alloc r0.y, u4;"
                  "sample_l r0.x, cb1[0].xy, t3.x, s2, l(0); store_structured u4.x, r0.y, l(0), r0.x");
    static const char *const cases[][2] = {
        {"", "1 18 35 164 228 "},
        {"--shift t=100", "1 18 103 164 228 "},
        {"--shift b=10 --shift s=20 --shift t=9 --shift t=30 --shift u=40 --shift counter=50", "11 22 33 44 54 "},
        {"--dense-bindings", "0 1 2 3 4 "},
        {"--dense-bindings --remap 0:2=0:9", "0 1 9 3 4 "}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            ends_with(0,
                      formatted("weft a.dxbc -f wgsl %s | sed -n 's/.*@binding(\\([0-9]*\\)).*/\\1/p' | tr '\\n' ' '",
                                cases[i][0])),
            cases[i][1]);
    assert_contains(ends_with(1, "weft a.dxbc -f wgsl --shift t=15"), "'t3' cannot have binding 18, which 's2' has");
    assert_contains(ends_with(1, "weft a.dxbc -f wgsl --shift u=4294967295"), "overflowed");
    assert_contains(ends_with(2, "weft a.dxbc -f wgsl --shift x=1"), "--shift needs b, s, t, u or counter");
    assert_contains(ends_with(2, "weft a.dxbc -f wgsl --shift t=-1"), "--shift needs");
}

static void a_vertex_shader_takes_its_pixel_shaders_interpolation(void **state)
{
    (void)state;
    save_assembly("vs.dxbc", "vs_5_0; dcl_input v1.x; dcl_output_siv o0.xyzw, 1; dcl_output o1.x; dcl_output o2.xy;"
                             "dcl_output o3.x; dcl_output o4.x; mov o0.xyzw, v1.x");
    save_assembly("ps.dxbc",
                  "ps_5_0; dcl_input_ps !1 v1.x; dcl_input_ps !5 v2.y; dcl_input_ps !6 v3.x; dcl_output o0.x");
    const char *text = ends_with(0, "weft vs.dxbc ps.dxbc --link ps.dxbc -f wgsl --out-dir out && cat out/vs.wgsl");
    const char *pixel = load_blob("out/ps.wgsl").data;
    static const char *const shared[] = {"@location(1) @interpolate(flat) ",
                                         "@location(2) @interpolate(linear, centroid) ",
                                         "@location(3) @interpolate(perspective, sample) "};
    for (uint32_t i = 0; i < COUNT_OF(shared); i++) {
        assert_contains(text, shared[i]);
        assert_contains(pixel, shared[i]);
    }
    assert_contains(text, "@location(4) o4");
    assert_string_equal(ends_with(0, "weft vs.dxbc --link out/ps.wgsl -f wgsl"), text);
    assert_string_equal(ends_with(0, "weft vs.dxbc --link ps.dxbc -o a.wgsl --depfile a.d && cat a.d"),
                        "a.wgsl: vs.dxbc ps.dxbc\n");
    assert_contains(ends_with(2, "weft vs.dxbc --link out/ps.wgsl -o out/ps.wgsl"), "would replace an input");
    assert_contains(ends_with(2, "weft vs.dxbc --link vs.dxbc -f wgsl"), "needs one fragment entry point, and has 0");
    assert_contains(ends_with(2, "weft vs.dxbc --link absent.dxbc -f wgsl"), "absent.dxbc");
    assert_contains(ends_with(1, "head -c 40 ps.dxbc >cut.dxbc && weft vs.dxbc --link cut.dxbc -f wgsl"),
                    "cut.dxbc: error");
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_in_folder(bindings_can_be_shifted_or_packed),
                                       test_in_folder(a_vertex_shader_takes_its_pixel_shaders_interpolation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
