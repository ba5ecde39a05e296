/* Where resources go in WGSL, what they become, and what is refused. docs/bindings.md gives the answers. */
#include "resources/glsl.h"

static const char *describe(const weft_descriptor *d)
{
    static const char *const samplers[] = {"", "sampler", "nearest", "comparison"};
    static const char *const accesses[] = {"", "read", "write", "read_write"};
    switch (d->kind) {
    case WEFT_UNIFORM_BUFFER: return "uniform";
    case WEFT_SAMPLER: return samplers[d->sampler_type];
    case WEFT_TEXTURE: return d->sample_type == WEFT_SAMPLE_DEPTH ? "depth" : "texture";
    default: return formatted("%s%s%s", accesses[d->access], *d->format ? "," : "", d->format);
    }
}

/* Each target as `group:binding=what`. Weft's WGSL reader must accept the output, and find the same bindings in it. */
static const char *layout_of(Blob spirv, weft_target target)
{
    weft_result result = lower_spirv(spirv, target);
    Blob wgsl = keep_output(result);
    Text layout = {.arena = scratch_arena()};
    size_t count = 0;
    for (size_t i = 0; i < result.reflection->binding_count; i++)
        for (size_t j = 0; j < result.reflection->bindings[i]->target_count; j++, count++) {
            const weft_descriptor *d = result.reflection->bindings[i]->targets[j];
            text_format(&layout, "%s%u:%u=%s", count ? " " : "", d->slot.group, d->slot.binding, describe(d));
            assert_contains(wgsl.data, formatted("@group(%u) @binding(%u)", d->slot.group, d->slot.binding));
        }
    result = weft_reflect(test_context(), &(weft_source){.data = wgsl.data, .size = wgsl.size}, NULL);
    keep_output(result);
    assert_int_equal(result.reflection->binding_count, count);
    return text_finish(&layout);
}

static Blob fragment(const char *declarations, const char *colour)
{
    return compile_glsl("frag", formatted("layout(location=0) in vec4 v; layout(location=1) flat in int n;"
                                          "layout(location=0) out vec4 colour; %s void main() { colour = vec4(%s); }",
                                          declarations, colour));
}

static void default_places(void **state)
{
    static const struct {
        const char *declarations, *colour, *layout;
    } rows[] = {
        {"layout(set=2, binding=3) uniform sampler2D t; layout(binding=1) uniform sampler2D idle;", "texture(t, v.xy)",
         "2:3=texture 2:503=sampler"},
        {"layout(binding=3) uniform sampler2D t;", "texelFetch(t, ivec2(n), 0)", "0:3=texture"},
        {"layout(binding=1) uniform texture2D t; layout(binding=1) uniform sampler s;",
         "texture(sampler2D(t, s), v.xy)", "0:1=texture 0:501=sampler"},
        {"layout(binding=2) uniform sampler2D t[3];", "texture(t[n], v.xy)",
         "0:2=texture 0:233=texture 0:234=texture 0:502=sampler 0:733=sampler 0:734=sampler"},
        {"layout(binding=0) uniform texture2D t[];", "texelFetch(t[5], ivec2(0), 0)", "0:205=texture"},
        {"layout(push_constant) uniform P { vec4 p; };", "p", "0:999=uniform"},
        {"layout(push_constant) uniform P { vec4 p; }; layout(binding=999) uniform U { vec4 u; };", "p + u",
         "0:0=uniform 0:999=uniform"},
        {"layout(binding=1) uniform sampler2D t; layout(binding=501) uniform U { vec4 u; };", "texture(t, u.xy)",
         "0:1=texture 0:502=sampler 0:501=uniform"},
        {"layout(binding=600) uniform sampler2D t;", "texture(t, v.xy)", "0:600=texture 0:100=sampler"},
        {"layout(binding=4) buffer A { vec4 a; }; layout(binding=4) buffer B { ivec4 b; };", "a + b",
         "0:4=read 0:104=read"},
        {"layout(binding=0) buffer A { int a; }; layout(binding=1) writeonly buffer B { int b; };", "b = a",
         "0:1=read_write 0:0=read"},
        {"layout(binding=0) uniform sampler2DShadow t;", "texture(t, v.xyz)", "0:0=depth 0:500=comparison"},
        {"layout(binding=0) uniform texture2D t; layout(binding=1) uniform sampler s;",
         "texture(sampler2DShadow(t, s), v.xyz) + texture(sampler2D(t, s), v.xy)",
         "0:0=depth 0:1=nearest 0:101=comparison"},
        {"layout(binding=0) uniform texture2D t; layout(binding=1) uniform sampler s;",
         "texture(sampler2DShadow(t, s), v.xyz) + texture(sampler2D(t, s), v.xy, 1.0)",
         "0:0=depth 0:100=texture 0:1=nearest 0:101=comparison"},
        {"layout(binding=0, rgba8) uniform image2D a; layout(binding=1, r32f) uniform image2D b;"
         "layout(binding=2) writeonly uniform iimage2D c;"
         "int f() { ivec2 p = ivec2(n); vec4 x = imageLoad(a, p); imageStore(b, p, imageLoad(b, p));"
         "          imageStore(c, p, ivec4(x)); return 0; }",
         "f()", "0:0=read,rgba8unorm 0:1=read_write,r32float 0:2=write,rgba32sint"},
    };
    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(layout_of(fragment(rows[i].declarations, rows[i].colour), (weft_target){0}),
                            rows[i].layout);
}

static Blob textured(void)
{
    return fragment("layout(set=4, binding=1) uniform sampler2D t; layout(set=4, binding=2) uniform U { vec4 u; };"
                    "layout(push_constant) uniform P { vec4 p; };",
                    "texture(t, u.xy) + p");
}

static void options_move_resources(void **state)
{
    (void)state;
    Blob spirv = textured();
    const weft_remap swap[] = {{{4, 1}, {4, 2}}, {{4, 2}, {4, 1}}, {{9, 9}, {4, 1}}};
    const weft_remap singly[] = {{{4, 1}, {1, 0}}, {{4, 501}, {1, 1}}, {{0, 999}, {1, 2}}};
    assert_string_equal(layout_of(spirv, (weft_target){.remaps = swap, .remap_count = 3}),
                        "4:2=texture 4:502=sampler 4:1=uniform 0:999=uniform");
    assert_string_equal(layout_of(spirv, (weft_target){.remaps = singly, .remap_count = 3}),
                        "1:0=texture 1:1=sampler 4:2=uniform 1:2=uniform");
    assert_string_equal(
        layout_of(spirv, (weft_target){.sampler_offset = &(weft_slot){1, 0}, .push_constants = &(weft_slot){0, 0}}),
        "4:1=texture 5:1=sampler 4:2=uniform 0:0=uniform");
}

static void assert_fails(weft_result result, weft_status status, const char *part)
{
    assert_contains(result.message, part);
    assert_int_equal(result.status, status);
}

static void options_cannot_make_clashes(void **state)
{
    (void)state;
    Blob spirv = textured();
    const weft_target targets[] = {{.remaps = &(weft_remap){{4, 1}, {4, 2}}, .remap_count = 1},
                                   {.remaps = &(weft_remap){{4, 501}, {4, 2}}, .remap_count = 1},
                                   {.sampler_offset = &(weft_slot){0, 1}},
                                   {.push_constants = &(weft_slot){4, 2}}};
    for (uint32_t i = 0; i < COUNT_OF(targets); i++)
        assert_fails(lower_spirv(spirv, targets[i]), WEFT_BAD_OPTION, "at 4:2");
}

static void formats_come_from_options(void **state)
{
    (void)state;
    Blob spirv = fragment("layout(binding=2) writeonly uniform image2D a;"
                          "int f() { imageStore(a, ivec2(n), v); return 0; }",
                          "f()");
    weft_texel_format format = {{0, 2}, "rgba8unorm"};
    weft_target target = {.texel_formats = &format, .texel_format_count = 1};
    assert_fails(lower_spirv(spirv, (weft_target){0}), WEFT_OK, "--texel-format 0:2=FORMAT");
    assert_string_equal(lower_spirv(spirv, target).message, "");
    assert_string_equal(layout_of(spirv, target), "0:2=write,rgba8unorm");
    format.format = "r32uint";
    assert_fails(lower_spirv(spirv, target), WEFT_BAD_OPTION, "holds f32");
}

static void refusals_name_the_feature(void **state)
{
    static const struct {
        const char *declaration, *colour, *feature;
    } rows[] = {
        {"sampler2D t[65]", "texture(t[n], v.xy)", "over 64 elements"},
        {"sampler2D t[]", "texture(t[n], v.xy)", "no fixed length"},
        {"sampler2DShadow t", "texture(t, v.xyz, 1.0)", "depth comparison with a bias"},
        {"sampler2DShadow t", "textureLod(t, v.xyz, 1.0)", "level of detail other than 0"},
        {"sampler2DShadow t", "textureGrad(t, v.xyz, v.xy, v.zw)", "depth comparison with gradients"},
        {"sampler2DMSArray t", "texelFetch(t, ivec3(n), 0)", "multisampled image arrays"},
        {"layout(rgba8) image2DMS t", "imageLoad(t, ivec2(n), 0)", "multisampled storage images"},
        {"sampler2D t", "textureQueryLod(t, v.xy).x", "textureQueryLod"},
        {"layout(r32i) iimage2D t", "imageAtomicAdd(t, ivec2(n), 1)", "atomics on images"},
        {"usampler3D t", "texture(t, v.xyz)", "integer cubes or 3D images"},
        {"layout(r8) imageBuffer t", "imageLoad(t, n)", "texel buffers of r8unorm"},
    };
    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        Blob spirv = fragment(formatted("layout(binding=0) uniform %s;", rows[i].declaration), rows[i].colour);
        assert_fails(lower_spirv(spirv, (weft_target){0}), WEFT_UNSUPPORTED, rows[i].feature);
    }
    Blob vertex = compile_glsl("vert", "layout(binding=0) buffer B { vec4 b; }; void main() { gl_Position = b++; }");
    assert_fails(lower_spirv(vertex, (weft_target){0}), WEFT_UNSUPPORTED, "writable storage in vertex shaders");
}

static void wgsl_keeps_its_resources(void **state)
{
    static const char text[] = "@group(0) @binding(0) var<storage, read_write> a: f32; var<immediate> p: f32;"
                               "@group(0) @binding(1) var d: texture_depth_2d;"
                               "@fragment fn main() -> @location(0) f32 { return a + p + textureLoad(d, vec2i(), 0); }";
    (void)state;
    Blob ir = keep_output(translate_text(text, &(weft_target){.language = WEFT_IR}));
    const char *sources[] = {text, ir.data};
    for (uint32_t i = 0; i < COUNT_OF(sources); i++) {
        const char *wgsl = translate_text(sources[i], &(weft_target){.language = WEFT_WGSL}).data;
        assert_contains(wgsl, "read_write");
        assert_contains(wgsl, "var<immediate>");
        assert_contains(wgsl, "texture_depth_2d");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(default_places),
        test_in_folder(options_move_resources),
        test_in_folder(options_cannot_make_clashes),
        test_in_folder(formats_come_from_options),
        test_in_folder(refusals_name_the_feature),
        cmocka_unit_test(wgsl_keeps_its_resources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
