/* Draws on lavapipe. Each shader's answer is worked out from the WGSL and Vulkan specifications. */
#include <math.h>
#include <stdio.h>

#include "support/check.h"
#include "support/gpu.h"

/* A triangle that covers the target, at a depth of 0.25. */
static const char full_screen[] = "@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {"
                                  "  return vec4f(array(vec2f(-1, -1), vec2f(-1, 3), vec2f(3, -1))[i], 0.25, 1); }";

/* The entry points are `vs` and `fs`. The first target is RGBA in f32, and starts as -1. */
static void draw(const char *fragment, const char *vertex, GpuDraw how, const float (*expected)[4])
{
    char text[4096];
    snprintf(text, sizeof text, "%s\n%s", fragment, vertex);
    weft_result spirv = translate_text(text, NULL);
    float pixels[4][4];
    for (uint32_t i = 0; i < 16; i++)
        pixels[i / 4][i % 4] = -1;
    how.vertex = (GpuShader){.code = spirv.data, .size = spirv.size, .entry_point = "vs"};
    how.fragment = (GpuShader){.code = spirv.data, .size = spirv.size, .entry_point = "fs"};
    how.vertex_count = how.vertex_count ? how.vertex_count : 3;
    how.targets[0].format = VK_FORMAT_R32G32B32A32_SFLOAT;
    how.targets[0].pixels = pixels;
    gpu_draw(&how);
    for (uint32_t i = 0; i < how.width * how.height * 4; i++)
        if (!(fabsf(pixels[i / 4][i % 4] - expected[i / 4][i % 4]) < 1e-3F))
            fail_msg("pixel %u, channel %u is %g, not %g", i / 4, i % 4, pixels[i / 4][i % 4], expected[i / 4][i % 4]);
}

static void draw_pixel(const char *fragment, GpuResources resources, const float expected[4])
{
    draw(fragment, full_screen, (GpuDraw){.width = 1, .height = 1, .resources = resources},
         (const float(*)[4])expected);
}

/* The pixel's centre has weights 1/2, 1/4 and 1/4. Divided by w they are 1/2, 1/4 and 1/12. */
static void interpolation(void **state)
{
    (void)state;
    static const float values[] = {4, 8, 16}, offsets[] = {0, 100};
    GpuVertexInput inputs[] = {{3, VK_FORMAT_R32_SFLOAT, values, sizeof values, false},
                               {1, VK_FORMAT_R32_SFLOAT, offsets, sizeof offsets, true}};
    draw("struct V { @builtin(position) at: vec4f, @location(2) curved: f32,"
         "  @location(0) @interpolate(linear) straight: f32, @location(1) @interpolate(flat) first: vec2u }"
         "@fragment fn fs(v: V) -> @location(0) vec4f { return vec4f(v.curved, v.straight, vec2f(v.first)); }",
         "@vertex fn vs(@builtin(vertex_index) i: u32, @builtin(instance_index) instance: u32,"
         "              @location(3) value: f32, @location(1) offset: f32) -> V {"
         "  let at = array(vec4f(-1, -1, 0, 1), vec4f(-1, 3, 0, 1), vec4f(9, -3, 0, 3))[i];"
         "  return V(at, value, value, vec2(u32(value + offset), instance)); }",
         (GpuDraw){.width = 1, .height = 1, .inputs = inputs, .input_count = 2, .instance_count = 2},
         (const float[][4]){{6.4F, 8, 104, 1}});
}

static void position_and_depth(void **state)
{
    (void)state;
    float depths[2] = {1, 1};
    int32_t second[2] = {0};
    draw("struct Out { @location(1) number: i32, @builtin(frag_depth) depth: f32, @location(0) colour: vec4f }"
         "@fragment fn fs(@builtin(position) at: vec4f, @builtin(front_facing) front: bool) -> Out {"
         "  if at.x > 1 { return Out(-7, 0.75, at); }"
         "  return Out(i32(front), 0.5, at); }",
         full_screen,
         (GpuDraw){.width = 2, .height = 1, .depths = depths, .targets[1] = {VK_FORMAT_R32_SINT, second, NULL}},
         (const float[][4]){{0.5F, 0.5F, 0.25F, 1}, {1.5F, 0.5F, 0.25F, 1}});
    assert_memory_equal(depths, ((float[]){0.5F, 0.75F}), sizeof depths);
    assert_memory_equal(second, ((int32_t[]){1, -7}), sizeof second);
}

/* Three of the four samples are written, and the target resolves to their mean. */
static void sample_mask(void **state)
{
    (void)state;
    draw("struct Out { @location(0) colour: vec4f, @builtin(sample_mask) mask: u32 }"
         "@fragment fn fs() -> Out { return Out(vec4f(4, 8, 0, 0), 13); }",
         full_screen, (GpuDraw){.width = 1, .height = 1, .samples = 4}, (const float[][4]){{3, 6, 0, 0}});
    draw("@fragment fn fs(@builtin(sample_mask) covered: u32) -> @location(0) vec4f { return vec4f(f32(covered)); }",
         full_screen, (GpuDraw){.width = 1, .height = 1}, (const float[][4]){{1, 1, 1, 1}});
    draw("@fragment fn fs(@builtin(sample_index) i: u32) -> @location(0) vec4f { return vec4f(f32(i)); }", full_screen,
         (GpuDraw){.width = 1, .height = 1, .samples = 4}, (const float[][4]){{1.5F, 1.5F, 1.5F, 1.5F}});
}

static void points_are_one_pixel_and_clip_distances_cut(void **state)
{
    (void)state;
    draw("@fragment fn fs() -> @location(0) vec4f { return vec4f(1); }",
         "@vertex fn vs() -> @builtin(position) vec4f { return vec4f(0.5, 0, 0, 1); }",
         (GpuDraw){.width = 2, .height = 1, .draws_points = true}, (const float[][4]){{-1, -1, -1, -1}, {1, 1, 1, 1}});
    draw("enable clip_distances; @fragment fn fs() -> @location(0) vec4f { return vec4f(1); }",
         "struct V { @builtin(position) at: vec4f, @builtin(clip_distances) cuts: array<f32, 2> }"
         "@vertex fn vs(@builtin(vertex_index) i: u32) -> V {"
         "  let at = array(vec2f(-1, -1), vec2f(-1, 3), vec2f(3, -1))[i];"
         "  return V(vec4f(at, 0, 1), array(1, -at.x)); }",
         (GpuDraw){.width = 2, .height = 1}, (const float[][4]){{1, 1, 1, 1}, {-1, -1, -1, -1}});
}

static void dual_source_blending(void **state)
{
    (void)state;
    VkPipelineColorBlendAttachmentState product = {.blendEnable = VK_TRUE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR,
                                                   .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .colorWriteMask = 0xf};
    draw("enable dual_source_blending;"
         "struct Out { @location(0) @blend_src(1) factor: vec4f, @location(0) @blend_src(0) colour: vec4f }"
         "@fragment fn fs() -> Out { return Out(vec4f(0.5, 0.25, 1, 0), vec4f(1, 0.5, 0.75, 1)); }",
         full_screen, (GpuDraw){.width = 1, .height = 1, .targets[0].blend = &product},
         (const float[][4]){{0.5F, 0.125F, 0.75F, 1}});
}

/* The first pixel of a quad is discarded in a callee. Its earlier write stays, and its later ones are lost. */
static void check_discard(const char *discard, const char *colour, const float (*expected)[4])
{
    char text[2048];
    snprintf(text, sizeof text,
             "struct Log { before: atomic<u32>, after: atomic<u32>, plain: array<u32, 4> }"
             "@group(0) @binding(0) var<storage, read_write> log: Log;"
             "@group(1) @binding(0) var image: texture_storage_2d<r32uint, write>;"
             "fn maybe_discard(pixel: u32) { %s }"
             "@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {"
             "  let pixel = u32(at.x) + 2 * u32(at.y);"
             "  atomicAdd(&log.before, 1); maybe_discard(pixel); atomicAdd(&log.after, 1);"
             "  log.plain[pixel] = 7; textureStore(image, vec2u(at.xy), vec4u(7));"
             "  let v = f32(pixel * pixel + 1); return %s; }",
             discard, colour);
    uint32_t log[6] = {0}, texels[4] = {0};
    GpuBinding bindings[] = {{.data = log, .size = sizeof log},
                             {.set = 1,
                              .type = GPU_STORAGE_IMAGE,
                              .data = texels,
                              .size = sizeof texels,
                              .image = {.format = VK_FORMAT_R32_UINT, .width = 2, .height = 2}}};
    draw(text, full_screen, (GpuDraw){.width = 2, .height = 2, .resources = {.bindings = bindings, .binding_count = 2}},
         expected);
    assert_memory_equal(log, ((uint32_t[]){4, 3, 0, 7, 7, 7}), sizeof log);
    assert_memory_equal(texels, ((uint32_t[]){0, 7, 7, 7}), sizeof texels);
}

static void discard(void **state)
{
    (void)state;
    static const float plain[][4] = {{-1, -1, -1, -1}, {2, 2, 2, 2}, {5, 5, 5, 5}, {10, 10, 10, 10}};
    static const float slopes[][4] = {{-1, -1, -1, -1}, {1, 8, 9, 2}, {5, 4, 9, 5}, {5, 8, 13, 10}};
    check_discard("if pixel == 0 { discard; }", "vec4f(v)", plain);
    check_discard("loop { continuing { if pixel == 0 { discard; } break if true; } }", "vec4f(v)", plain);
    check_discard("if pixel == 0 { discard; }", "vec4f(dpdxFine(v), dpdyFine(v), fwidthFine(v), v)", slopes);
}

/* Two layers of 2 by 2 texels, then two of one texel. */
static float texels[] = {0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F, 1};

static void check_texture(const char *type, VkFormat format, const char *results, const float expected[4])
{
    GpuBinding bindings[] = {
        {.type = GPU_SAMPLED_IMAGE,
         .data = texels,
         .size = sizeof texels,
         .image = {.format = format, .shape = GPU_2D_ARRAY, .width = 2, .height = 2, .layers = 2, .levels = 2}},
        {.binding = 1, .type = GPU_SAMPLER},
        {.binding = 2, .type = GPU_SAMPLER, .sampler.compare = VK_COMPARE_OP_LESS}};
    char text[2048];
    snprintf(text, sizeof text,
             "@group(0) @binding(0) var t: %s; @group(0) @binding(1) var s: sampler;"
             "@group(0) @binding(2) var less: sampler_comparison;"
             "@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {"
             "  let uv = at.xy / 2; let one = i32(at.w); return vec4f(%s); }",
             type, results);
    draw_pixel(text, (GpuResources){.bindings = bindings, .binding_count = 3}, expected);
}

/* `uv` is the first texel's centre, and moves one texel for each pixel. */
static void colour_textures(void **state)
{
    (void)state;
    static const struct {
        const char *results;
        float expected[4];
    } checks[] = {
        {"textureSample(t, s, uv, one).x, textureSample(t, s, uv, 0, vec2(1, 0)).x,"
         "textureSampleBias(t, s, uv, 1u, 99).x, textureSampleLevel(t, s, uv, 0, 1).x",
         {0.5F, 0.2F, 1, 0.9F}},
        {"textureSampleGrad(t, s, uv, 1, vec2(1, 0), vec2(0, 1)).x, textureSampleLevel(t, s, uv, -one, 0).x,"
         "textureSampleLevel(t, s, uv, 9 * one, 0, vec2(0, 1)).x, textureSampleLevel(t, s, uv, u32(999 * one), 0).x",
         {1, 0.1F, 0.7F, 0.5F}},
        {"textureGather(0, t, s, uv * 2, one)", {0.7F, 0.8F, 0.6F, 0.5F}},
        {"textureLoad(t, vec2(one, 0), 1, 0).x, textureLoad(t, vec2(9, -one), 0, 0).x,"
         "textureLoad(t, vec2(0, one), -one, 0).x, textureLoad(t, vec2(one), 0, 9 * one).x",
         {0.6F, 0.4F, 0.7F, 0.9F}},
        {"vec4(textureDimensions(t).x, textureDimensions(t, 9 * one).y, textureNumLayers(t), textureNumLevels(t))",
         {2, 1, 2, 2}}};
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        check_texture("texture_2d_array<f32>", VK_FORMAT_R32_SFLOAT, checks[i].results, checks[i].expected);
}

static void depth_textures(void **state)
{
    (void)state;
    check_texture("texture_depth_2d_array", VK_FORMAT_D32_SFLOAT,
                  "textureSampleCompare(t, less, uv, 1, 0.45), textureSampleCompareLevel(t, less, uv, 0, 0.45),"
                  "textureSampleLevel(t, s, uv, 0, one), textureLoad(t, vec2(one), 1, 0)",
                  (float[]){1, 0, 0.9F, 0.8F});
    check_texture("texture_depth_2d_array", VK_FORMAT_D32_SFLOAT, "textureGatherCompare(t, less, uv * 2, 0, 0.25)",
                  (float[]){1, 1, 0, 0});
}

static void other_dimensions(void **state)
{
    (void)state;
    float faces[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    VkFormat format = VK_FORMAT_R32_SFLOAT;
    GpuImage images[] = {{.format = format, .shape = GPU_CUBE_ARRAY, .layers = 12},
                         {.format = format, .shape = GPU_3D, .width = 2, .height = 2, .depth = 3},
                         {.format = format, .shape = GPU_1D, .width = 12},
                         {.format = format, .width = 4, .height = 3}};
    GpuBinding bindings[5] = {[4] = {.binding = 4, .type = GPU_SAMPLER, .sampler.filter = VK_FILTER_LINEAR}};
    for (uint32_t i = 0; i < 4; i++)
        bindings[i] = (GpuBinding){
            .binding = i, .type = GPU_SAMPLED_IMAGE, .data = faces, .size = sizeof faces, .image = images[i]};
    draw_pixel("@group(0) @binding(0) var cubes: texture_cube_array<f32>;"
               "@group(0) @binding(1) var volume: texture_3d<f32>; @group(0) @binding(2) var line: texture_1d<f32>;"
               "@group(0) @binding(3) var video: texture_external; @group(0) @binding(4) var s: sampler;"
               "fn corner(t: texture_external, through: sampler) -> f32 {"
               "  return textureSampleBaseClampToEdge(t, through, vec2(1.5, -1)).x; }"
               "@fragment fn fs() -> @location(0) vec4f {"
               "  let layers = textureNumLayers(cubes);"
               "  let below = round(textureSampleLevel(cubes, s, vec3(0, -1, 0), layers - 1, 0).x);"
               "  return vec4(f32(layers) + below * 10, textureLoad(volume, vec3(1, 0, 99), 0).x,"
               "              textureLoad(line, 99, 0).x, corner(video, s)); }",
               (GpuResources){.bindings = bindings, .binding_count = 5}, (float[]){102, 10, 12, 4});
}

static void stores_outside_an_image_are_skipped(void **state)
{
    (void)state;
    int32_t stored[] = {1, 2, 3, 4};
    GpuBinding image = {.type = GPU_STORAGE_IMAGE,
                        .data = stored,
                        .size = sizeof stored,
                        .image = {.format = VK_FORMAT_R32_SINT, .shape = GPU_2D_ARRAY, .width = 2, .layers = 2}};
    draw_pixel("@group(0) @binding(0) var t: texture_storage_2d_array<r32sint, read_write>;"
               "@fragment fn fs() -> @location(0) vec4f {"
               "  let last = textureLoad(t, vec2(5, 5), 5).x; let back = 3 - last;"
               "  textureStore(t, vec2(1, 0), 0, vec4(-20)); textureStore(t, vec2(2, 0), 0, vec4(9));"
               "  textureStore(t, vec2(back, 0), 1, vec4(9)); textureStore(t, vec2(0, 0), 2, vec4(9));"
               "  return vec4f(f32(last), vec2f(textureDimensions(t)), f32(textureNumLayers(t))); }",
               (GpuResources){.bindings = &image, .binding_count = 1}, (float[]){4, 2, 1, 2});
    assert_memory_equal(stored, ((int32_t[]){1, -20, 3, 4}), sizeof stored);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interpolation),        cmocka_unit_test(position_and_depth),
        cmocka_unit_test(sample_mask),          cmocka_unit_test(points_are_one_pixel_and_clip_distances_cut),
        cmocka_unit_test(dual_source_blending), cmocka_unit_test(discard),
        cmocka_unit_test(colour_textures),      cmocka_unit_test(depth_textures),
        cmocka_unit_test(other_dimensions),     cmocka_unit_test(stores_outside_an_image_are_skipped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
