/* Which texture each texture function takes, and with what arguments. */
#include <stdio.h>

#include "wgsl/verdict.h"

static const struct {
    const char *texture;
    Verdict call;
} cases[] = {
    {"texture_1d<f32>", {"_ = textureSample(t, s, 0.5)", VALID}},
    {"texture_1d<f32>",
     {"_ = $textureSample(t, s, 0.5, 1)", "there is no form of 'textureSample' that takes (texture_1d<f32>,"}},
    {"texture_2d<f32>", {"_ = textureSample(t, s, vec2f(), vec2(-8, 7))", VALID}},
    {"texture_2d<f32>", {"_ = textureSample(t, s, vec2f(), $vec2(8))", "the offset must be from -8 to 7, not 8"}},
    {"texture_2d<f32>", {"_ = textureSample(t, s, vec2f(), $vec2(n))", "the offset must be a constant expression"}},
    {"texture_2d<f32>",
     {"_ = $textureSample(t, c, vec2f())", "there is no form of 'textureSample' that takes (texture_2d<f32>,"}},
    {"texture_2d<u32>",
     {"_ = $textureSample(t, s, vec2f())", "there is no form of 'textureSample' that takes (texture_2d<u32>,"}},
    {"texture_2d_array<f32>", {"_ = textureSampleBias(t, s, vec2f(), 1u, 2)", VALID}},
    {"texture_2d_array<f32>", {"_ = $textureSample(t, s, vec2f())", "there is no form of 'textureSample' that takes"}},
    {"texture_3d<f32>", {"_ = textureSampleGrad(t, s, vec3f(), vec3f(), vec3f(), vec3(1))", VALID}},
    {"texture_cube<f32>",
     {"_ = $textureSample(t, s, vec3f(), vec3(1))",
      "there is no form of 'textureSample' that takes (texture_cube<f32>,"}},
    {"texture_cube<f32>",
     {"_ = $textureLoad(t, vec3(0), 0)", "there is no form of 'textureLoad' that takes (texture_cube<f32>,"}},
    {"texture_cube_array<i32>", {"_ = textureGather(3, t, s, vec3f(), n)", VALID}},
    {"texture_2d<f32>", {"_ = textureGather($4, t, s, vec2f())", "the component must be from 0 to 3, not 4"}},
    {"texture_2d<f32>", {"_ = textureGather($n, t, s, vec2f())", "the component must be a constant expression"}},
    {"texture_2d<f32>",
     {"_ = $textureGather(t, s, vec2f())", "there is no form of 'textureGather' that takes (texture_2d<f32>,"}},
    {"texture_depth_2d", {"_ = textureGather(t, s, vec2f())", VALID}},
    {"texture_depth_2d",
     {"_ = $textureGather(0, t, s, vec2f())", "there is no form of 'textureGather' that takes (i32,"}},
    {"texture_depth_2d", {"_ = textureSampleLevel(t, s, vec2f(), 1u)", VALID}},
    {"texture_depth_2d",
     {"_ = $textureSampleLevel(t, s, vec2f(), 1.5)", "there is no form of 'textureSampleLevel' that takes"}},
    {"texture_depth_2d",
     {"_ = $textureSampleCompare(t, s, vec2f(), 0.5)", "there is no form of 'textureSampleCompare' that takes"}},
    {"texture_depth_cube_array", {"_ = textureSampleCompareLevel(t, c, vec3f(), 1, 0.5)", VALID}},
    {"texture_depth_2d_array", {"_ = textureGatherCompare(t, c, vec2f(), 1, 0.5, vec2(1))", VALID}},
    {"texture_multisampled_2d<u32>", {"_ = textureLoad(t, vec2u(), n).x + textureNumSamples(t)", VALID}},
    {"texture_multisampled_2d<f32>",
     {"_ = $textureDimensions(t, 0)", "there is no form of 'textureDimensions' that takes"}},
    {"texture_depth_multisampled_2d", {"_ = textureLoad(t, vec2(0), 1)", VALID}},
    {"texture_external", {"_ = textureSampleBaseClampToEdge(t, s, vec2f()) + textureLoad(t, vec2(0))", VALID}},
    {"texture_external",
     {"_ = $textureSample(t, s, vec2f())", "there is no form of 'textureSample' that takes (texture_external,"}},
    {"texture_2d<f32>",
     {"_ = $textureLoad(t, vec2(0))", "there is no form of 'textureLoad' that takes (texture_2d<f32>,"}},
    {"texture_2d<f32>",
     {"_ = $textureNumLayers(t)", "there is no form of 'textureNumLayers' that takes (texture_2d<f32>)"}},
    {"texture_storage_2d<r32float, write>",
     {"_ = $textureLoad(t, vec2(0))", "there is no form of 'textureLoad' that takes"}},
    {"texture_storage_2d_array<rg8uint, read>", {"_ = textureLoad(t, vec2(0), 1)", VALID}},
    {"texture_storage_3d<r32sint, read_write>",
     {"_ = $textureNumLevels(t)", "there is no form of 'textureNumLevels' that takes"}},
    {"texture_storage_1d<r32uint, write>", {"textureStore(t, 0, vec4(1))", VALID}},
    {"texture_storage_1d<r32uint, write>",
     {"$textureStore(t, 0, vec4f())", "there is no form of 'textureStore' that takes"}},
    {"texture_storage_1d<r32uint, read>",
     {"$textureStore(t, 0, vec4(1))", "there is no form of 'textureStore' that takes"}},
};

static void texture_calls(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char before[512];
        (void)snprintf(before, sizeof before,
                       "@group(0) @binding(0) var t: %s;\n"
                       "@group(0) @binding(1) var s: sampler;\n"
                       "@group(0) @binding(2) var c: sampler_comparison;\n"
                       "var<private> n: i32;\n"
                       "@fragment fn main() {\n",
                       cases[i].texture);
        assert_verdict(before, &cases[i].call, ";\n}");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(texture_calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
