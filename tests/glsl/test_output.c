/* What the GLSL says, what reflection says about it, and what is refused. */
#include "support/gl.h"
#include "support/shell.h"

#define FRAGMENT(body) "@fragment fn shade(@location(0) uv: vec2f) -> @location(0) vec4f { " body " }"
#define COMPUTE(body) "@compute @workgroup_size(1) fn run() { " body " }"

static GlShader written(const char *text, const char *version)
{
    return gl_translate((Blob){text, strlen(text)}, "test.wgsl", (weft_target){.glsl_version = version});
}

static const weft_binding *binding_named(GlShader shader, const char *name)
{
    const weft_binding *const *binding = shader.reflection->bindings;
    for (size_t left = shader.reflection->binding_count; strcmp((*binding)->source->name, name) != 0; binding++)
        assert_true(--left);
    return *binding;
}

static void assert_compiles(const char *text, const char *stage, bool is_vulkan)
{
    save_text("shader", text);
    Outcome outcome =
        shell(formatted("glslangValidator -S %s %s shader", stage, is_vulkan ? "--target-env vulkan1.2" : "-l"));
    if (outcome.status)
        fail_msg("%s\n%s", outcome.out.data, text);
}

static void the_default_version_is_the_lowest(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"330", FRAGMENT("return vec4f(f32(countOneBits(u32(uv.x))));")},
        {"400", "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;" FRAGMENT(
                    "return textureGather(1, t, s, uv);")},
        {"420", FRAGMENT("return unpack2x16float(u32(uv.x)).xyxy;")},
        {"430", "@group(0) @binding(0) var<storage> b: vec4f;" FRAGMENT("return b;")},
        {"430", COMPUTE("")},
        {"450", FRAGMENT("return dpdxFine(uv).xyxy;")}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        GlShader shader = written(rows[i][1], NULL);
        assert_string_equal(shader.reflection->target_version, rows[i][0]);
        assert_contains(shader.text, formatted("#version %s\n", rows[i][0]));
    }
}

/* Version 330 builds ldexp from exp2, which takes no doubles. */
static void ldexp_of_a_double_is_refused_in_330(void **state)
{
    (void)state;
    static const char text[] = "weft-ir 1 @in: ptr<input, f32, read> = global location 0"
                               " @out: ptr<output, f32, read_write> = global location 0"
                               " fn &main () -> void { %x: f32 = load @in  %wide: f64 = convert %x"
                               "  %power: i32 = convert %x  %scaled: f64 = ldexp %wide, %power"
                               "  %y: f32 = convert %scaled  store @out, %y  return }"
                               " entry fragment \"main\" &main interface @in, @out";
    weft_result result = weft_translate(test_context(), &(weft_source){.data = text, .size = strlen(text)},
                                        &(weft_target){.language = WEFT_GLSL, .glsl_version = "330"});
    assert_int_equal(result.status, WEFT_UNSUPPORTED);
    assert_contains(result.message, "64-bit");
}

/* Only the last declaration shows that the version has bindings. */
static void a_late_need_still_gives_bindings(void **state)
{
    (void)state;
    const char *text = "@group(0) @binding(3) var<uniform> first: vec4f;"
                       "@group(0) @binding(4) var<uniform> second: array<array<vec4f, 2>, 2>;" FRAGMENT(
                           "return first + second[1][1];");
    assert_contains(written(text, NULL).text, "#version 430\n");
    assert_contains(written(text, NULL).text, "binding = 3) uniform first_block_fs {");
}

static void what_a_version_lacks_is_named(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"300es", COMPUTE(""), "GLSL ES 3.00 cannot express compute shaders; --glsl-version 310es can"},
        {"330", "@group(0) @binding(0) var<storage> b: vec4f;" FRAGMENT("return b;"),
         "GLSL 3.30 cannot express storage buffers"},
        {"300es", "var<private> a: array<array<f32, 2>, 2>;" FRAGMENT("return vec4f(a[u32(uv.x)][1]);"),
         "arrays of arrays"},
        {"310es", "@group(0) @binding(0) var t: texture_2d<f32>;" FRAGMENT("return vec4f(f32(textureNumLevels(t)));"),
         "number of mip levels; --glsl-version 430 can"},
        {"310es",
         "@group(0) @binding(0) var t: texture_storage_2d<rg32float, write>;" COMPUTE(
             "textureStore(t, vec2(0), vec4f());"),
         "this format"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        GlShader shader = written(rows[i][1], rows[i][0]);
        assert_null(shader.text);
        assert_contains(shader.message, rows[i][2]);
    }
}

static void bad_options_are_named(void **state)
{
    (void)state;
    save_text("two.wgsl", COMPUTE("") FRAGMENT("return vec4f();"));
    Outcome outcome = shell("weft two.wgsl -f glsl");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err.data, "-e: run, shade");
    outcome = shell("weft two.wgsl -e run -f glsl --glsl-version 120");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err.data, "'120' is not a GLSL version");
}

static void a_stage_tells_namesakes_apart(void **state)
{
    (void)state;
    save_text("a.ir", "weft-ir 1 fn &v () -> void { return } fn &f () -> void { kill } fn &c () -> void { return }"
                      " entry vertex \"main\" &v  entry fragment \"main\" &f"
                      " entry compute \"main:vertex\" &c workgroup_size u32(7), u32(1), u32(1)");
    assert_contains(shell("weft a.ir -f glsl -e main").err.data, "-e: main:vertex, main:fragment");
    assert_contains(shell("weft a.ir -f glsl -e main:fragment").out.data, "discard;");
    assert_contains(shell("weft a.ir -f glsl -e main:vertex").out.data, "local_size_x = 7");
    assert_contains(shell("weft a.ir -f glsl -e main:compute").err.data, "no entry point 'main:compute'");
}

static void a_color_has_no_doubles(void **state)
{
    (void)state;
    save_text("a.ir", "weft-ir 1 @color: ptr<output, f64, read_write> = global location 0"
                      " fn &f () -> void { store @color, f64(1)  return } entry fragment \"f\" &f interface @color");
    assert_contains(shell("weft a.ir -f glsl").err.data, "GLSL cannot express a color that is a matrix or has 64 bits");
}

static void a_shadow_array_takes_a_bias_or_a_minimum_level(void **state)
{
    (void)state;
    save_text("a.ir",
              "weft-ir 1 @t: ptr<handle, image<d2, f32 arrayed depth combined>, read> = global group 0 binding 0"
              " @x: ptr<private, f32, read_write> = global"
              " fn &f () -> void { %t: image<d2, f32 arrayed depth combined> = load @t  %x: f32 = load @x"
              " %y: f32 = sample [coordinate layer compare bias min_level] %t, vec2<f32>(0, 0), u32(0), %x, %x, %x"
              " store @x, %y  return } entry fragment \"f\" &f");
    assert_contains(shell("weft a.ir -f glsl").err.data, "both a bias and a minimum level");
}

static const char pairs[] =
    "@group(0) @binding(1) var albedo: texture_2d<f32>; @group(0) @binding(2) var smoothly: sampler;"
    "@group(0) @binding(3) var sharply: sampler;        @group(1) @binding(2) var<uniform> tint: vec4f;"
    "fn both(t: texture_2d<f32>, uv: vec2f) -> vec4f {"
    "    return textureSample(t, smoothly, uv) + textureSample(t, sharply, uv) + textureLoad(t, vec2(0), 0); "
    "}" FRAGMENT("return both(albedo, uv) * tint;");

static void pairs_are_reported(void **state)
{
    (void)state;
    GlShader shader = written(pairs, "450");
    const weft_binding *albedo = binding_named(shader, "albedo"), *sharply = binding_named(shader, "sharply");
    assert_int_equal(albedo->target_count, 2);
    assert_int_equal(albedo->targets[0]->kind, WEFT_COMBINED_TEXTURE);
    assert_string_equal(albedo->targets[0]->sampler->name, "smoothly");
    assert_ptr_equal(albedo->targets[1]->sampler, sharply->source);
    assert_ptr_equal(sharply->targets[0], albedo->targets[1]);
    assert_contains(shader.text, "layout(binding = 1) uniform sampler2D albedo_smoothly_fs;");
    assert_contains(shader.text, formatted("layout(binding = %u) uniform sampler2D %s;",
                                           albedo->targets[1]->slot.binding, albedo->targets[1]->name));
    assert_int_not_equal(albedo->targets[1]->slot.binding, 1);
    assert_contains(shader.text, "layout(std140, binding = 10) uniform tint_block_fs {");
    assert_string_equal(binding_named(shader, "tint")->targets[0]->name, "tint_block_fs");
    save_text("pairs.wgsl", pairs);
    assert_contains(shell("weft reflect pairs.wgsl -f glsl | tr -d ' \\t\\n'").out.data,
                    "\"sampler\":{\"name\":\"sharply\",\"group\":0,\"binding\":3");
    assert_contains(shell("weft pairs.wgsl -f glsl --glsl-version 450 --remap 1:2=0:70").out.data,
                    "binding = 70) uniform tint");
    assert_contains(written(pairs, "vulkan").text, "texture(sampler2D(albedo, sharply), ");
}

static void reserved_names_are_avoided(void **state)
{
    (void)state;
    const char *text =
        "struct gl_Thing { input: f32, step: f32, length: f32, a__b: f32, a_b: f32, größe: f32 }"
        "@group(0) @binding(0) var<storage, read_write> main: gl_Thing;"
        "var<private> gl: f32; var<private> x_: f32; var<private> GL_ES: f32; var<private> weft_base_instance: f32;"
        "fn texture(float: f32, gl: f32, x_: f32) -> f32 { let inversesqrt = float * gl; return "
        "inverseSqrt(inversesqrt) * x_; }" COMPUTE(
            "main = gl_Thing(texture(gl, x_, GL_ES), weft_base_instance, 1, 2, 3, 4);");
    assert_compiles(written(text, "310es").text, "comp", false);
    assert_contains(written(text, "310es").text, "float step;");
}

static void long_arrays_of_zeros_stay_short(void **state)
{
    (void)state;
    const char *text =
        "var<private> a: array<f32, 50000>; @group(0) @binding(0) var<storage, read_write> b: array<u32>;" COMPUTE(
            "var c: array<vec2u, 50000>; c[b[0]].x = 1; b[1] = c[b[2]].x + u32(a[b[3]]);");
    assert_in_range(strlen(written(text, NULL).text), 1, 1500);
}

/* The shaders of tests/spirv/features.glsl have what WebGPU lacks. */
static void vulkans_features_are_kept(void **state)
{
    (void)state;
    for (const char *at = strstr(project_text("tests/spirv/features.glsl"), "\n;; "), *next; at; at = next) {
        const char *stage = formatted("%.4s", at + 4), *body = strchr(at + 1, '\n');
        next = strstr(body, "\n;; ");
        save_text("source", formatted("#version 460%.*s", (int)(next ? (size_t)(next - body) : strlen(body)), body));
        assert_int_equal(
            shell(formatted("glslangValidator -S %s --target-env vulkan1.2 -o source.spv source", stage)).status, 0);
        GlShader shader = gl_translate(load_blob("source.spv"), "source.spv", (weft_target){.glsl_version = "vulkan"});
        if (!shader.text)
            fail_msg("%s", shader.message);
        assert_compiles(shader.text, stage, true);
    }
}

static void distances_are_indexed_at_run_time(void **state)
{
    (void)state;
    save_text("source.tesc", "#version 450\nlayout(vertices = 3) out;"
                             "in gl_PerVertex { float gl_ClipDistance[2]; } gl_in[];"
                             "out gl_PerVertex { float gl_ClipDistance[2]; } gl_out[];"
                             "void main() { int i = gl_PrimitiveID;"
                             "gl_out[gl_InvocationID].gl_ClipDistance[i] = gl_in[i].gl_ClipDistance[1 - i]; }");
    assert_int_equal(shell("glslangValidator -V source.tesc").status, 0);
    const char *text = gl_translate(load_blob("tesc.spv"), "tesc.spv", (weft_target){0}).text;
    assert_compiles(text, "tesc", false);
    assert_contains(text, "gl_out[gl_InvocationID].gl_ClipDistance[1] = ");
}

static void doubles_as_vertex_inputs_need_4_10(void **state)
{
    (void)state;
    save_text("source.vert", "#version 450\nlayout(location = 0) in double x; void main() { gl_Position = vec4(x); }");
    assert_int_equal(shell("glslangValidator -V source.vert").status, 0);
    const char *text = gl_translate(load_blob("vert.spv"), "vert.spv", (weft_target){0}).text;
    assert_contains(text, "#version 410\n");
    assert_compiles(text, "vert", false);
}

static void an_index_may_have_64_bits(void **state)
{
    (void)state;
    static const char text[] = "weft-ir 1 @i: ptr<private, i64, read_write> = global "
                               "@a: ptr<workgroup, array<u32, 4>, read_write> = global "
                               "fn &main () -> void { %i: i64 = load @i "
                               "%p: ptr<workgroup, u32, read_write> = access @a, %i  store %p, u32(1)  return } "
                               "entry compute \"main\" &main workgroup_size u32(1), u32(1), u32(1)";
    GlShader shader = gl_translate((Blob){text, strlen(text)}, "test.ir", (weft_target){.glsl_version = "vulkan"});
    assert_compiles(shader.text, "comp", true);
}

static void an_address_may_be_constant(void **state)
{
    (void)state;
    static const char text[] = "weft-ir 1 fn &main () -> void { "
                               "%p: ptr<device, u32, read_write> = to_pointer vec2<u32>(16, 1) "
                               "store %p, u32(1)  return } "
                               "entry compute \"main\" &main workgroup_size u32(1), u32(1), u32(1)";
    GlShader shader = gl_translate((Blob){text, strlen(text)}, "test.ir", (weft_target){.glsl_version = "vulkan"});
    assert_compiles(shader.text, "comp", true);
    assert_contains(shader.text, "(address).value = 1u;");
}

static void inner_coverage_is_kept(void **state)
{
    (void)state;
    static const char text[] = "weft-ir 1 @in: ptr<input, bool, read> = global builtin fully_covered "
                               "fn &main () -> void { %is_covered: bool = load @in "
                               "if ^test %is_covered { kill } { exit ^test } return } "
                               "entry fragment \"main\" &main interface @in";
    GlShader shader = gl_translate((Blob){text, strlen(text)}, "test.ir", (weft_target){.glsl_version = "vulkan"});
    assert_compiles(shader.text, "frag", true);
    assert_contains(shell("spirv-dis frag.spv").out.data, "BuiltIn FullyCoveredEXT");
}

/* glslang marks what it computes below highp. */
static void built_in_inputs_are_highp_in_es(void **state)
{
    (void)state;
    save_text("source.frag", "#version 450\nlayout(location = 0) out vec4 color; void main() {"
                             "color = vec4(gl_PointCoord * 3, gl_SamplePosition.y * 5, gl_SampleID * 70000); }");
    assert_int_equal(shell("glslangValidator -V source.frag").status, 0);
    save_text("shader.frag",
              gl_translate(load_blob("frag.spv"), "frag.spv", (weft_target){.glsl_version = "320es"}).text);
    const char *products = shell("glslangValidator -i shader.frag | grep -E 'multiply|scale'").out.data;
    assert_contains(products, "highp int");
    assert_null(strstr(products, "mediump"));
    assert_null(strstr(products, "lowp"));
}

/* OVR_multiview makes it mediump, though glslang does not. */
static void the_view_index_is_highp_in_es(void **state)
{
    (void)state;
    save_text("source.vert", "#version 450\n#extension GL_EXT_multiview : require\n"
                             "void main() { gl_Position = vec4(gl_ViewIndex * 70000); }");
    assert_int_equal(shell("glslangValidator -V source.vert").status, 0);
    const char *text = gl_translate(load_blob("vert.spv"), "vert.spv", (weft_target){.glsl_version = "300es"}).text;
    assert_compiles(text, "vert", false);
    assert_contains(text, "uint view_index() {\n  return gl_ViewID_OVR;\n}");
    assert_contains(text, "int(view_index()) * 70000");
}

/* The layer is added to the coordinate, whose own operator binds less tightly. */
static void a_cube_arrays_layer_follows_its_coordinate(void **state)
{
    (void)state;
    static const char text[] =
        "weft-ir 1 @id: ptr<input, vec3<u32>, read> = global builtin local_invocation_id "
        "@cubes: ptr<handle, image<cube, u32 arrayed storage, r32uint, write>, read> = global group 0 binding 0 "
        "fn &main () -> void { %1: vec3<u32> = load @id %2: vec3<i32> = convert %1 %3: u32 = extract [2] %1 "
        "%4: vec4<u32> = splat %3 %5: image<cube, u32 arrayed storage, r32uint, write> = load @cubes "
        "%6: vec3<i32> = and %2, vec3<i32>(0, 0, 7) "
        "image_store [coordinate layer texel] %5, %6, i32(1), %4 return } "
        "entry compute \"main\" &main workgroup_size u32(1), u32(1), u32(6) interface @id";
    static const uint32_t expected[] = {9, 9, 9, 9, 9, 9, 0, 1, 2, 3, 4, 5};
    uint32_t faces[] = {9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9};
    GpuBinding cubes = {.type = GPU_STORAGE_IMAGE,
                        .data = faces,
                        .size = sizeof faces,
                        .image = {VK_FORMAT_R32_UINT, GPU_CUBE_ARRAY, 1, 1, .layers = COUNT_OF(faces)}};
    GlShader shader = gl_translate((Blob){text, strlen(text)}, "test.ir", (weft_target){.glsl_version = "vulkan"});
    assert_compiles(shader.text, "comp", true);
    Blob spirv = load_blob("comp.spv");
    gpu_compute(&(GpuCompute){.shader = {spirv.data, spirv.size}, .resources = {&cubes, 1}});
    assert_memory_equal(faces, expected, sizeof faces);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_default_version_is_the_lowest),
                                       cmocka_unit_test(a_late_need_still_gives_bindings),
                                       cmocka_unit_test(what_a_version_lacks_is_named),
                                       cmocka_unit_test(ldexp_of_a_double_is_refused_in_330),
                                       test_in_folder(bad_options_are_named),
                                       test_in_folder(pairs_are_reported),
                                       test_in_folder(reserved_names_are_avoided),
                                       cmocka_unit_test(long_arrays_of_zeros_stay_short),
                                       test_in_folder(vulkans_features_are_kept),
                                       test_in_folder(distances_are_indexed_at_run_time),
                                       test_in_folder(doubles_as_vertex_inputs_need_4_10),
                                       test_in_folder(an_index_may_have_64_bits),
                                       test_in_folder(inner_coverage_is_kept),
                                       test_in_folder(an_address_may_be_constant),
                                       test_in_folder(a_stage_tells_namesakes_apart),
                                       test_in_folder(a_color_has_no_doubles),
                                       test_in_folder(a_shadow_array_takes_a_bias_or_a_minimum_level),
                                       test_in_folder(built_in_inputs_are_highp_in_es),
                                       test_in_folder(the_view_index_is_highp_in_es),
                                       test_in_folder(a_cube_arrays_layer_follows_its_coordinate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
