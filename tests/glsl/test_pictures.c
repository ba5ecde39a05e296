/* Shaders draw the same picture as GLSL on llvmpipe as they do as SPIR-V on lavapipe. */
#include "support/gl.h"
#include "support/picture.h"
#include "support/shell.h"

static void assert_same(PictureVerdict verdict, const char *what)
{
    if (verdict.outcome != PICTURE_SAME)
        fail_msg("%s: outcome %d: %s", what, verdict.outcome, verdict.detail);
}

/* ES 3.00 has no function for most of these, so each is built from others. The inputs are exact in both. */
static void functions_that_es_lacks(void **state)
{
    (void)state;
    const char *text =
        "struct Out { @location(0) a: vec4u, @location(1) b: vec4u, @location(2) c: vec4u, @location(3) d: vec4u, "
        "@location(4) e: vec4f }"
        "@fragment fn main(@builtin(position) at: vec4f) -> Out {"
        "  let p = vec2u(at.xy);"
        "  let u = select((((p.x * 0x9e3779b9u + 12345) * (p.y + 77)) >> p.y) << (p.x / 2), 0u - p.y % 2, p.x == 0);"
        "  let i = i32(u); let f = f32(i >> 12) / 4096; let v = vec4u(u, p, u >> 7); let part = frexp(f);"
        "  return Out(vec4(countOneBits(u), reverseBits(u), firstLeadingBit(u), u32(firstLeadingBit(i))),"
        "             vec4(firstTrailingBit(u), countLeadingZeros(u), countTrailingZeros(u), u32(i % i32(p.x - 9))),"
        "             vec4(extractBits(u, p.x, p.y), u32(extractBits(i, p.y, p.x)), insertBits(u, ~u, p.x, p.y),"
        "                  pack4x8unorm(unpack4x8unorm(u).wzyx)),"
        "             select(v, v.wzyx, select(v > v.yzwx, v % 2 == vec4(0), v < vec4(9)) | (v == vec4(3))),"
        "             vec4(part.fract, f32(part.exp), ldexp(f, i32(p.x) - 9), fma(f, f, f) % 3 + "
        "unpack4x8snorm(u).y)); }";
    assert_same(compare_glsl_pictures((Blob){0}, translated(text, WEFT_SPIRV), "300es"), "300es");
    assert_same(compare_glsl_pictures((Blob){0}, translated(text, WEFT_SPIRV), "450"), "450");
}

/* llvmpipe does what is mediump or lowp in 16 bits. */
static void es_keeps_full_precision(void **state)
{
    (void)state;
    const char *text =
        "struct Out { @location(0) a: vec4u, @location(1) b: vec4u }"
        "@fragment fn main(@builtin(position) at: vec4f) -> Out {"
        "  let u = (u32(at.x) * 0x9e3779b9u) >> u32(at.y);"
        "  return Out(vec4(countOneBits(u), firstLeadingBit(u), firstTrailingBit(u), 0) * 30000,"
        "             vec4(countOneBits(u) * 30000, firstLeadingBit(u) / 3,"
        "                  u32(unpack2x16float(u & 0x5fff).x * 1024), u32(unpack4x8unorm(u).x * 65281))); }";
    assert_same(compare_glsl_pictures((Blob){0}, translated(text, WEFT_SPIRV), "300es"), "300es");
    assert_same(compare_glsl_pictures((Blob){0}, translated(text, WEFT_SPIRV), "310es"), "310es");
}

static void forms_of_sampling(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"300es", "texture_1d<f32>", "textureLoad(t, i32(uv.x * 7), 0) * f32(textureDimensions(t)) * uv.y"},
        {"300es", "texture_2d_array<f32>",
         "textureSampleGrad(t, s, uv, 2, uv / 3, uv.yx / 5, vec2(1, -2)) * f32(textureNumLayers(t))"},
        {"300es", "texture_3d<f32>", "textureSampleLevel(t, s, uv.xyx, 1.5) + textureSampleBias(t, s, uv.yxx, 0.5)"},
        {"300es", "texture_depth_2d",
         "vec4(textureSampleCompareLevel(t, c, uv, 0.5), textureSampleLevel(t, s, uv, 0), uv)"},
        {"300es", "texture_depth_2d_array",
         "vec4(textureSampleCompareLevel(t, c, uv, 1, 0.5), textureSampleCompare(t, c, uv, 2, 0.4, vec2(1, 2)), uv)"},
        {"300es", "texture_depth_cube", "vec4(textureSampleCompareLevel(t, c, vec3(uv, 2), 0.5), 0, uv)"},
        {"310es", "texture_2d<f32>", "textureGather(2, t, s, uv, vec2(-1, 3)) + textureLoad(t, vec2i(uv * 40) - 9, 0)"},
        {"450", "texture_depth_cube_array", "textureGatherCompare(t, c, vec3(uv, 2), 1, 0.5) * uv.x"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *text = formatted("@group(0) @binding(0) var t: %s; @group(0) @binding(1) var s: sampler;"
                                     "@group(1) @binding(0) var c: sampler_comparison;"
                                     "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {"
                                     "  let uv = at.xy / vec2(33, 35); return %s; }",
                                     rows[i][1], rows[i][2]);
        assert_same(compare_glsl_pictures((Blob){0}, translated(text, WEFT_SPIRV), rows[i][0]), rows[i][1]);
    }
}

static Blob compiled(const char *stage, const char *text)
{
    save_text("source", formatted("#version 450\n%s", text));
    assert_int_equal(shell(formatted("glslangValidator -V -S %s -o source.spv source", stage)).status, 0);
    return load_blob("source.spv");
}

/* The stages differ in their names and widths, share a location, and each has a block called the same. Some triangles
 * cross the near plane. */
static void stages_link_by_location(void **state)
{
    (void)state;
    Blob vertex = compiled(
        "vert",
        "layout(location = 0) in vec4 p; layout(binding = 0) uniform U { layout(offset = 72) float k; } u;"
        "layout(location = 1) invariant out vec3 wide; layout(location = 1, component = 3) out float last;"
        "layout(location = 2) flat out int n;"
        "void main() { gl_Position = p - vec4(0, 0, 0.3, 0); wide = p.yzx * u.k; last = p.w; n = gl_VertexIndex; }");
    Blob fragment = compiled(
        "frag", "layout(location = 1) in vec2 narrow; layout(location = 1, component = 3) in float other;"
                "layout(location = 2) flat in int m; layout(binding = 1, row_major) uniform U { mat2x3 k; } u;"
                "layout(location = 0) out vec4 colour;"
                "void main() { colour = vec4(u.k * narrow * other, m + gl_FragCoord.z + int(gl_FrontFacing)); }");
    assert_same(compare_glsl_pictures(vertex, fragment, "300es"), "300es");
    assert_same(compare_glsl_pictures(vertex, fragment, "330"), "330");
    assert_same(compare_glsl_pictures(vertex, fragment, NULL), "the default");
}

static void es_picks_a_colour_at_run_time(void **state)
{
    (void)state;
    Blob fragment = compiled("frag", "layout(location = 0) out vec4 colours[5];"
                                     "void main() { ivec2 at = ivec2(gl_FragCoord) % 3;"
                                     "colours = vec4[](gl_FragCoord, vec4(1), vec4(2), vec4(3), vec4(4));"
                                     "colours[at.x] += colours[at.y].yxzw; colours[at.y][at.x] = colours[at.x].y; }");
    assert_same(compare_glsl_pictures((Blob){0}, fragment, "300es"), "300es");
}

static void tessellation_and_geometry(void **state)
{
    (void)state;
    static const char *const stages[][2] = {
        {"vert", "layout(location = 0) out vec2 a; void main() { a = vec2(gl_VertexIndex & 1, gl_VertexIndex / 2);"
                 "gl_Position = vec4(a * 1.7 - 0.9, 0.5, 1); }"},
        {"tesc",
         "layout(vertices = 3) out; layout(location = 0) in vec2 a[]; layout(location = 0) out vec2 b[];"
         "layout(location = 1) patch out float k; void main() { b[gl_InvocationID] = a[gl_InvocationID].yx; k = 3;"
         "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;"
         "gl_TessLevelOuter = float[](2, 2, 2, 2); gl_TessLevelInner[0] = 2; }"},
        {"tese",
         "layout(triangles) in; layout(location = 0) in vec2 b[]; layout(location = 1) patch in float k;"
         "layout(location = 0) out vec2 c; void main() { c = mat3x2(b[0], b[1], b[2]) * (gl_TessCoord * gl_TessCoord) "
         "* k;"
         "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; }"},
        {"geom", "layout(triangles, invocations = 2) in; layout(triangle_strip, max_vertices = 3) out;"
                 "layout(location = 0) in vec2 c[]; layout(location = 0) out vec3 d; void main() { for (int i = 0; i < "
                 "3; i++) {"
                 "d = vec3(c[i], gl_InvocationID); gl_Position = gl_in[i].gl_Position * vec4(vec2(1 - 2 * "
                 "gl_InvocationID), 1, 1);"
                 "EmitVertex(); } }"},
        {"frag", "layout(location = 0) in vec3 d; layout(location = 0) out vec4 e; void main() { e = vec4(d, 1 + "
                 "int(gl_FrontFacing)); }"}};
    enum { SIDE = 16, CHANNELS = SIDE * SIDE * 4 };
    static float before[CHANNELS], after[CHANNELS];
    GpuShader spirv[COUNT_OF(stages)];
    GlShader glsl[COUNT_OF(stages)];
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        Blob blob = compiled(stages[i][0], stages[i][1]);
        spirv[i] = (GpuShader){.code = blob.data, .size = blob.size};
        glsl[i] = gl_translate(blob, "source.spv", (weft_target){.glsl_version = "410"});
    }
    GpuDraw draw = {.vertex = spirv[0],
                    .tess_control = spirv[1],
                    .tess_evaluation = spirv[2],
                    .geometry = spirv[3],
                    .fragment = spirv[4],
                    .vertex_count = 3,
                    .width = SIDE,
                    .height = SIDE,
                    .targets = {{VK_FORMAT_R32G32B32A32_SFLOAT, before, NULL}}};
    gpu_draw(&draw);
    draw.targets[0].pixels = after;
    assert_null(gl_draw(glsl, COUNT_OF(stages), &draw));
    uint32_t lit = 0;
    for (uint32_t i = 0; i < CHANNELS; i++) {
        assert_float_equal(before[i], after[i], 1e-3);
        lit += before[i] > 0;
    }
    assert_true(lit > CHANNELS / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_that_es_lacks), cmocka_unit_test(es_keeps_full_precision),
        cmocka_unit_test(forms_of_sampling),       test_in_folder(es_picks_a_colour_at_run_time),
        test_in_folder(stages_link_by_location),   test_in_folder(tessellation_and_geometry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
