/* Textures, typed views, atomics and ranges of registers, run with the answers of sections 22.4 and 22.17. */
#include <math.h>

#include "execute.h"
#include "support/scratch.h"

enum { BATCH = 6, SIDE = 4, TEXELS = SIDE * SIDE };

/* The code writes floats to r1, which starts as zeros. r0 is zeros that are not known until it runs, and r2 is free. */
typedef struct Row {
    const char *code;
    float out[4];
} Row;

/* t0 is 4 x 4, with red counting from 1 and green from 101; its second level counts from 51. t1's depths count in
 * sixteenths. t2 has four samples of 1, 2, 3, 4. t3 is two texels counting from 1, and t4 three layers of 10, 20, 30.
 * t5 and t6 are words counting from 1. u1 to u4 start as zeros. */
static const char declarations[] =
    "dcl_sampler s0; dcl_sampler !1 s1; dcl_resource !3 t0, 0x5555; dcl_resource !3 t1, 0x5555;"
    "dcl_resource !4 t2, 0x5555; dcl_resource !1 t3, 0x5555; dcl_resource !8 t4, 0x5555; dcl_resource_raw t5;"
    "dcl_resource_structured t6, 8; dcl_uav_structured u0, 16; dcl_uav_typed !3 u1, 0x4444;"
    "dcl_uav_typed !1 u2, 0x3333; dcl_uav_raw u3; dcl_uav_typed !3 u4, 0x5555; dcl_temps 4;";

#define MIDDLE "l(0.5, 0.5, 0, 0)"
#define TEXEL_11 "l(0.6, 0.6, 0, 0)"
#define RIGHT_AND_UP "+0x1e201"
#define WRAPPED_OFFSET "iadd r2.xy, r0.xy, l(65, 63, 0, 0);"
#define AS_FLOATS "; itof r1.xyzw, r1.xyzw"
/* The status must be the one that says mapped. */
#define MAPPED "; check_access_fully_mapped r2.x, r2.w; and r1.xyzw, r1.xyzw, r2.x"

/* With 12 in memory, the first gives what it leaves there, and the second what it returns and leaves. */
#define ATOMICS(name, view, store, load, sources) \
    store ", l(12); atomic_" name " " view ", r0.xy, " sources \
          "; " load("x") ";" store ", l(12); imm_atomic_" name " r1.y, " view ", r0.xy, " sources "; " load("z") \
              AS_FLOATS
#define RAW_LOAD(lane) "ld_raw r1." lane ", l(0), u3.x"
#define BUFFER_LOAD(lane) "ld_uav_typed r1." lane ", l(0), u2.x"
#define TEXTURE_LOAD(lane) "ld_uav_typed r1." lane ", l(0), u1.x"
#define RAW(name, sources) ATOMICS(name, "u3", "store_raw u3.x, l(0)", RAW_LOAD, sources)
#define BUFFER(name, sources) ATOMICS(name, "u2", "store_uav_typed u2.xyzw, l(0)", BUFFER_LOAD, sources)
#define TEXTURE(name, sources) ATOMICS(name, "u1", "store_uav_typed u1.xyzw, l(0)", TEXTURE_LOAD, sources)

static const Row anywhere[] = {
    {"gather4 r1.xyzw, " MIDDLE ", t0.xyzw, s0.x", {10, 11, 7, 6}},
    {"gather4_s r1.xyzw, r2.w, " MIDDLE ", t0.wzyx, s0.y" MAPPED, {106, 107, 111, 110}},
    {"gather4 " RIGHT_AND_UP " r1.xyzw, " MIDDLE ", t0.xyzw, s0.x", {7, 8, 4, 3}},
    {WRAPPED_OFFSET "gather4_po r1.xyzw, " MIDDLE ", r2.xy, t0.xyzw, s0.x", {7, 8, 4, 3}},
    {"gather4_po_s r1.xyzw, r2.w, " MIDDLE ", l(65, 63, 0, 0), t0.xyzw, s0.x" MAPPED, {7, 8, 4, 3}},
    {"gather4_c r1.xyzw, " MIDDLE ", t1.xyzw, s1.x, l(0.4)", {1, 1, 0, 0}},
    {"gather4_c_s r1.xyzw, r2.w, " MIDDLE ", t1.wzyx, s1.x, l(0.6)" MAPPED, {0, 0, 1, 0}},
    {WRAPPED_OFFSET "gather4_po_c r1.xyzw, " MIDDLE ", r2.xy, t1.xyzw, s1.x, l(0.4)", {0, 1, 0, 0}},
    {"gather4_po_c_s r1.xyzw, r2.w, " MIDDLE ", l(1, -1, 0, 0), t1.xyzw, s1.x, l(0.15)" MAPPED, {1, 1, 1, 0}},
    {"sample_c_lz r1.xy, " TEXEL_11 ", t1.x, s1, l(0.6); sample_c_lz r1.z, " TEXEL_11 ", t1.x, s1, l(0.7)",
     {1, 1, 0, 0}},
    {"sample_c_lz_s " RIGHT_AND_UP " r1.x, r2.w, " TEXEL_11 ", t1.x, s1, l(0.4); sample_c_lz " RIGHT_AND_UP
     " r1.y, " TEXEL_11 ", t1.x, s1, l(0.5)" MAPPED,
     {1, 0, 0, 0}},
    {"sample_l r1.xyzw, " TEXEL_11 ", t0.ywxz, s0, l(1.0)", {154, 1, 54, 0}},
    {"sample_l_s " RIGHT_AND_UP " r1.x, r2.w, " TEXEL_11 ", t0.x, s0, l(0)" MAPPED, {8}},
    {"sample_d r1.x, " TEXEL_11 ", t0.x, s0, l(0.5, 0, 0, 0), l(0, 0.5, 0, 0)", {54}},
    {"sample_d_cl_s r1.x, r2.w, " TEXEL_11 ", t0.x, s0, l(0.1, 0, 0, 0), l(0, 0.1, 0, 0), null" MAPPED, {11}},
    {"add r2.xyzw, r0.xyzw, l(0.5, 1.5, -3.0, 9.0); sample_l r1.x, r2.x, t4.x, s0, l(0); sample_l r1.y, r2.y, t4.x, "
     "s0, l(0);"
     "sample_l r1.z, r2.z, t4.x, s0, l(0); sample_l r1.w, r2.w, t4.x, s0, l(0)",
     {10, 30, 10, 30}},
    {"ld_s r1.xyzw, r2.w, l(1, 0, 0, 1), t0.yxwz" MAPPED, {152, 52, 1, 0}},
    {"ld r1.xyzw, l(2, 0, 0, 1), t0.xyzw", {0, 0, 0, 1}},
    {"ld r1.xyzw, l(0), t0.xyzw; movc r1.xyzw, r0.x, r1.xyzw, l(0)", {0, 0, 0, 0}},
    {"ld r1.xy, l(1), t3.wx; ld r1.zw, l(2), t3.xxxw", {8, 5, 0, 0}},
    {"ldms r1.xyzw, l(1, 1, 0, 0), t2.wzyx, l(3)", {4, 3, 2, 1}},
    {"ldms_s r1.x, r2.w, r0.xy, t2.y, r0.x; ldms " RIGHT_AND_UP " r1.y, r0.xy, t2.y, l(0)" MAPPED, {2, 0}},
    {"sampleinfo r1.xy, t2.xy; samplepos r1.zw, t2.xxxy, l(1)", {4, 0, 0.375f, -0.125f}},
    {"sampleinfo !1 r1.x, t2.x; utof r1.x, r1.x; samplepos r1.yz, t2.xxy, l(4); sampleinfo r1.w, rasterizer.x",
     {4, 0, 0, 1}},
    {"resinfo !1 r1.xyzw, l(1), t0.xyzw", {0.5f, 0.5f, 0, 2}},
    {"resinfo !1 r1.xyzw, l(1), t4.xyzw", {INFINITY, INFINITY, 0, 1}},
    {"resinfo r1.xy, l(0), u1.xw; bufinfo r1.z, t3.x; bufinfo r1.w, t6.x; utof r1.zw, r1.xyzw", {2, 1, 2, 4}},
    {"ld_raw_s r1.xy, r2.w, l(4), t5.yx; ld_structured_s r1.zw, r2.w, l(2), l(0), t6.xxxy" MAPPED AS_FLOATS,
     {3, 2, 5, 6}},
    {"store_uav_typed u1.xyzw, l(1, 1, 0, 0), l(7); store_uav_typed u1.xyzw, l(2, 1, 0, 0), l(9);"
     "ld_uav_typed_s r1.xy, r2.w, l(1, 1, 0, 0), u1.xw; ld_uav_typed r1.zw, l(2, 1, 0, 0), u1.xxxw" MAPPED AS_FLOATS,
     {7, 1, 0, 1}},
    {"store_uav_typed u2.xyzw, l(1), l(-7); store_uav_typed u2.xyzw, l(2), l(9); atomic_iadd u2, l(2), l(1);"
     "ld_uav_typed r1.x, l(1), u2.x; ld_uav_typed r1.yz, l(2), u2.xxw" AS_FLOATS,
     {-7, 0, 1}},
    {RAW("and", "l(10)"), {8, 12, 8}},
    {RAW("or", "l(10)"), {14, 12, 14}},
    {RAW("xor", "l(10)"), {6, 12, 6}},
    {RAW("iadd", "l(-2)"), {10, 12, 10}},
    {RAW("imin", "l(-2)"), {-2, 12, -2}},
    {RAW("imax", "l(-2)"), {12, 12, 12}},
    {BUFFER("umin", "l(-2)"), {12, 12, 12}},
    {BUFFER("umax", "l(-2)"), {-2, 12, -2}},
    {BUFFER("imax", "l(13)"), {13, 12, 13}},
    {"imm_atomic_exch r2.x, u2, l(0), l(3); atomic_cmp_store u2, l(0), l(4), l(5); imm_atomic_cmp_exch r1.x, u2, l(0), "
     "l(3), l(6);"
     "atomic_cmp_store u2, l(0), l(6), l(7); imm_atomic_exch r1.y, u2, l(0), l(8); ld_uav_typed r1.z, l(0), "
     "u2.x" AS_FLOATS,
     {3, 7, 8}}};

/* WebGPU has no atomics on textures. */
static const Row vulkan_only[] = {
    {TEXTURE("iadd", "l(3)"), {15, 12, 15}},
    {TEXTURE("imin", "l(-2)"), {-2, 12, -2}},
    {"imm_atomic_exch r1.x, u4, l(0), l(2.5); imm_atomic_exch r1.y, u4, l(0), l(1.0)", {0, 2.5f}}};

/* r3.xy is in texel 11 for the pixel that answers, and moves by one texel for each pixel. */
static const Row with_derivatives[] = {
    {"sample r1.xy, r3.xy, t0.yx, s0; sample_cl_s " RIGHT_AND_UP " r1.z, r2.w, r3.xy, t0.x, s0, l(0)" MAPPED,
     {111, 11, 8}},
    {"sample_b r1.x, r3.xy, t0.x, s0, l(1.0); sample_b_cl_s r1.y, r2.w, r3.xy, t0.y, s0, l(1.0), null" MAPPED,
     {54, 154}},
    {"sample_c r1.xy, r3.xy, t1.x, s1, l(0.6); sample_c_cl_s r1.z, r2.w, r3.xy, t1.x, s1, l(0.7), l(0)" MAPPED,
     {1, 1, 0}}};

static const Row level_query[] = {{"mul r2.xy, r3.xy, l(8.0); lod r1.xyz, r2.xy, t0.yxz, s2", {3, 1, 0}}};

static GpuBinding bound(uint32_t binding, GpuBindingType type, const void *data, size_t size, GpuImage image)
{
    return (GpuBinding){
        .binding = binding, .type = type, .data = (void *)copy_blob(data, size).data, .size = size, .image = image};
}

static GpuResources make_resources(weft_language through)
{
    float colours[TEXELS + 4][2], depths[TEXELS];
    for (uint32_t i = 0; i < COUNT_OF(colours); i++) {
        colours[i][0] = (float)(i < TEXELS ? 1 + i : 51 + i - TEXELS);
        colours[i][1] = colours[i][0] + 100;
        depths[i % TEXELS] = (float)(i % TEXELS) / TEXELS;
    }
    static const float counting[] = {1, 2, 3, 4, 5, 6, 7, 8}, layers[] = {10, 20, 30}, zeros[4 * BATCH];
    static const uint32_t words[] = {1, 2, 3, 4, 5, 6, 7, 8};
    bool is_wgsl = through == WEFT_WGSL;
    const GpuBinding list[] = {
        bound(BINDING_U0, GPU_STORAGE, zeros, sizeof zeros, (GpuImage){0}),
        bound(BINDING_U0 + 1, GPU_STORAGE_IMAGE, zeros, 16, (GpuImage){VK_FORMAT_R32_UINT, .width = 2, .height = 2}),
        bound(BINDING_U0 + 2, is_wgsl ? GPU_STORAGE : GPU_STORAGE_TEXEL_BUFFER, zeros, 8,
              (GpuImage){.format = VK_FORMAT_R32_SINT}),
        bound(BINDING_U0 + 3, GPU_STORAGE, zeros, 4, (GpuImage){0}),
        bound(BINDING_U0 + 4, GPU_STORAGE_IMAGE, zeros, 4, (GpuImage){VK_FORMAT_R32_SFLOAT, .width = 1, .height = 1}),
        bound(BINDING_T0, GPU_SAMPLED_IMAGE, colours, sizeof colours,
              (GpuImage){VK_FORMAT_R32G32_SFLOAT, .width = SIDE, .height = SIDE, .levels = 2}),
        bound(BINDING_T0 + 1, GPU_SAMPLED_IMAGE, depths, sizeof depths,
              (GpuImage){VK_FORMAT_D32_SFLOAT, .width = SIDE, .height = SIDE}),
        bound(BINDING_T0 + 2, GPU_SAMPLED_IMAGE, counting, 16,
              (GpuImage){VK_FORMAT_R32G32B32A32_SFLOAT, .width = 2, .height = 2, .samples = 4}),
        bound(BINDING_T0 + 3, is_wgsl ? GPU_STORAGE : GPU_TEXEL_BUFFER, counting, sizeof counting,
              (GpuImage){.format = VK_FORMAT_R32G32B32A32_SFLOAT}),
        bound(BINDING_T0 + 4, GPU_SAMPLED_IMAGE, layers, sizeof layers,
              (GpuImage){VK_FORMAT_R32_SFLOAT, GPU_2D_ARRAY, .layers = 3}),
        bound(BINDING_T0 + 5, GPU_STORAGE, words, sizeof words, (GpuImage){0}),
        bound(BINDING_T0 + 6, GPU_STORAGE, words, sizeof words, (GpuImage){0}),
        {.binding = BINDING_S0, .type = GPU_SAMPLER},
        {.binding = BINDING_S0 + 1, .type = GPU_SAMPLER, .sampler.compare = VK_COMPARE_OP_LESS},
        {.binding = BINDING_S0 + 2, .type = GPU_SAMPLER, .sampler.mipmap_mode = VK_SAMPLER_MIPMAP_MODE_LINEAR}};
    return (GpuResources){.bindings = NEW_COPY(scratch_arena(), GpuBinding, list, COUNT_OF(list)),
                          .binding_count = COUNT_OF(list)};
}

static void execute(const char *code, weft_language language, bool is_pixel, GpuResources resources)
{
    static const weft_texel_format formats[] = {{{0, BINDING_T0}, "rg32float"}, {{0, BINDING_U0 + 2}, "r32sint"}};
    weft_target through = {.language = language, .texel_formats = formats, .texel_format_count = COUNT_OF(formats)};
    if (!is_pixel) {
        run_assembly(formatted("cs_5_0; %s dcl_thread_group 1, 1, 1; mov r0.xyzw, vThreadID.x; %s", declarations, code),
                     through, resources.bindings, resources.binding_count);
        return;
    }
    /* Only the first pixel's answers land inside u0. */
    const char *text =
        formatted("ps_5_0; %s dcl_sampler s2; dcl_input_ps_siv !4 v0.xy, 1; mad r3.xy, v0.xy, l(0.25), l(0.475);"
                  "ftou r0.xy, v0.xy; iadd r0.x, r0.x, r0.y; ishl r0.xyzw, r0.x, l(8); %s",
                  declarations, code);
    gpu_draw(&(GpuDraw){.vertex = shader_from(covering_vertex_shader, through),
                        .fragment = shader_from(text, through),
                        .resources = resources,
                        .vertex_count = 3,
                        .width = 2,
                        .height = 2});
}

static void run_rows(const Row *rows, uint32_t count, weft_language through, bool is_pixel)
{
    uint32_t wrong = 0;
    for (const Row *first = rows; first < rows + count; first += BATCH) {
        uint32_t size = min_u32(BATCH, (uint32_t)(rows + count - first));
        const char *code = "";
        for (uint32_t i = 0; i < size; i++)
            code = formatted(
                "%s mov r1.xyzw, l(0); %s; iadd r2.x, r0.x, l(%u); store_structured u0.xyzw, r2.x, l(0), r1.xyzw;",
                code, first[i].code, i);
        GpuResources resources = make_resources(through);
        execute(code, through, is_pixel, resources);
        const float *got = resources.bindings[0].data;
        for (const Row *row = first; row < first + size; row++, got += 4)
            for (uint32_t lane = 0; lane < 4; lane++)
                if (got[lane] != row->out[lane] && !(fabsf(got[lane] - row->out[lane]) < 1e-3f)) {
                    print_error("%s\ngives %g in lane %u\n", row->code, got[lane], lane);
                    wrong++;
                }
    }
    assert_int_equal(wrong, 0);
}

static void through_spirv(void **state)
{
    (void)state;
    run_rows(anywhere, COUNT_OF(anywhere), WEFT_SPIRV, false);
    run_rows(vulkan_only, COUNT_OF(vulkan_only), WEFT_SPIRV, false);
    run_rows(with_derivatives, COUNT_OF(with_derivatives), WEFT_SPIRV, true);
    run_rows(level_query, COUNT_OF(level_query), WEFT_SPIRV, true);
}

static void through_wgsl(void **state)
{
    (void)state;
    run_rows(anywhere, COUNT_OF(anywhere), WEFT_WGSL, false);
    run_rows(with_derivatives, COUNT_OF(with_derivatives), WEFT_WGSL, true);
}

/* Each range is registers 2 and 3 of space 1. The index that picks the second comes from the first. */
static void ranges_are_indexed_by_register(void **state)
{
    (void)state;
    static const char shader[] =
        "cs_5_1; dcl_constantbuffer cb7[2][3], 1, 1; dcl_resource !3 t7[2][3], 0x4444, 1; dcl_uav_raw u7[2][3], 1;"
        "dcl_temps 2; dcl_thread_group 1, 1, 1; mov r0.x, cb7[2][0].x; mov r1.x, cb7[r0.x + 2][0].y;"
        "ld r1.y, l(0), t7[r0.x + 2].x; ld r1.z, l(0), t7[r0.x + 1].x; ld_raw r1.w, l(0), u7[2].x;"
        "store_raw u7[r0.x + 2].xyzw, l(0), r1.xyzw";
    static const GpuBindingType types[] = {GPU_UNIFORM, GPU_SAMPLED_IMAGE, GPU_STORAGE};
    static const uint32_t firsts[] = {2, BINDING_T0 + 2, BINDING_U0 + 2};
    for (weft_language through = WEFT_WGSL; through <= WEFT_SPIRV; through++) {
        uint32_t words[6][4] = {{1, 2}, {3, 4}, {5}, {6}, {7}, {8}};
        GpuBinding bindings[COUNT_OF(words)];
        for (uint32_t i = 0; i < COUNT_OF(words); i++)
            bindings[i] = (GpuBinding){.set = 1,
                                       .binding = firsts[i / 2] + (through == WEFT_WGSL ? i % 2 : 0),
                                       .element = through == WEFT_WGSL ? 0 : i % 2,
                                       .type = types[i / 2],
                                       .data = words[i],
                                       .size = sizeof words[i],
                                       .image.format = VK_FORMAT_R32G32B32A32_UINT};
        run_assembly(shader, (weft_target){.language = through}, bindings, COUNT_OF(bindings));
        assert_memory_equal(words[5], ((uint32_t[]){4, 6, 5, 7}), sizeof words[5]);
    }
}

static void every_instruction_has_run(void **state)
{
    (void)state;
    assert_suite_has_run(SUITE_RESOURCES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(through_spirv), cmocka_unit_test(through_wgsl),
                                       cmocka_unit_test(ranges_are_indexed_by_register),
                                       cmocka_unit_test(every_instruction_has_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
