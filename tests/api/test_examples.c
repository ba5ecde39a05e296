/* The shaders in examples/ do what they say, on lavapipe. */
#include <math.h>

#include "support/check.h"
#include "support/gpu.h"
#include "support/shell.h"

static GpuShader example(const char *name, const char *entry_point)
{
    Blob spirv = translated(project_text(formatted("examples/%s.wgsl", name)), WEFT_SPIRV);
    return (GpuShader){.code = spirv.data, .size = spirv.size, .entry_point = entry_point};
}

static void sum_adds_up_a_buffer(void **state)
{
    (void)state;
    uint32_t numbers[1000], total = 0;
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = i + 1;
    GpuBinding bindings[] = {{.data = numbers, .size = sizeof numbers}, {.binding = 1, .data = &total, .size = 4}};
    gpu_compute(&(GpuCompute){.shader = example("sum", "sum"),
                              .resources = {.bindings = bindings, .binding_count = COUNT_OF(bindings)},
                              .groups = {16}});
    assert_int_equal(total, 500500);
}

static void blur_spreads_a_dot_into_a_gaussian(void **state)
{
    (void)state;
    enum { WIDTH = 13, DOT = 6, RADIUS = 4 };
    struct {
        int32_t direction[2];
        float sigma, padding;
    } settings = {{1, 0}, 2, 0};
    uint8_t source[WIDTH][4] = {[DOT] = {255}}, blurred[WIDTH][4] = {0};
    GpuImage image = {.format = VK_FORMAT_R8G8B8A8_UNORM, .width = WIDTH};
    GpuBinding bindings[] = {
        {.type = GPU_UNIFORM, .data = &settings, .size = sizeof settings},
        {.binding = 1, .type = GPU_SAMPLED_IMAGE, .data = source, .size = sizeof source, .image = image},
        {.binding = 2, .type = GPU_STORAGE_IMAGE, .data = blurred, .size = sizeof blurred, .image = image}};
    gpu_compute(&(GpuCompute){.shader = example("blur", "blur"),
                              .resources = {.bindings = bindings, .binding_count = COUNT_OF(bindings)},
                              .groups = {2}});
    double weights[WIDTH] = {0}, total = 0;
    for (int i = -RADIUS; i <= RADIUS; i++)
        total += weights[DOT + i] = exp(-i * i / 8.0);
    for (int x = 0; x < WIDTH; x++)
        assert_true(fabs(blurred[x][0] - 255 * weights[x] / total) < 1);
}

/* Two pixels of a wall that faces a far eye. The light comes from 60 degrees to one side. The second is cut out. */
static void lit_shades_one_texel_and_discards_another(void **state)
{
    (void)state;
    float scene[24] = {1, [5] = 1, [10] = 1, [15] = 1, [18] = 1e6f, [20] = sqrtf(0.75f), [22] = 0.5f, [23] = 0.125f};
    float model[32] = {1, [5] = 1, [10] = 1, [15] = 1, [16] = 2, [21] = 2, [26] = 2, [28] = 4};
    const float positions[] = {-1, -1, 0, 3, -1, 0, -1, 3, 0}, normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1},
                uvs[] = {0, 0, 2, 0, 0, 2};
    uint8_t texels[] = {255, 0, 0, 255, 255, 255, 255, 0};
    float pixels[8] = {0};
    GpuBinding bindings[] = {{.type = GPU_UNIFORM, .data = scene, .size = sizeof scene},
                             {.set = 1, .type = GPU_UNIFORM, .data = model, .size = sizeof model},
                             {.set = 1,
                              .binding = 1,
                              .type = GPU_SAMPLED_IMAGE,
                              .data = texels,
                              .size = sizeof texels,
                              .image = {.format = VK_FORMAT_R8G8B8A8_UNORM, .width = 2}},
                             {.set = 1, .binding = 2, .type = GPU_SAMPLER}};
    GpuVertexInput inputs[] = {{0, VK_FORMAT_R32G32B32_SFLOAT, positions, sizeof positions, false},
                               {1, VK_FORMAT_R32G32B32_SFLOAT, normals, sizeof normals, false},
                               {2, VK_FORMAT_R32G32_SFLOAT, uvs, sizeof uvs, false}};
    gpu_draw(&(GpuDraw){.vertex = example("lit", "place"),
                        .fragment = example("lit", "shade"),
                        .resources = {.bindings = bindings, .binding_count = COUNT_OF(bindings)},
                        .inputs = inputs,
                        .input_count = COUNT_OF(inputs),
                        .vertex_count = 3,
                        .width = 2,
                        .targets = {{.format = VK_FORMAT_R32G32B32A32_SFLOAT, .pixels = pixels}}});
    /* The diffuse term is cos 60, and the highlight is cos 30 to the fourth. */
    const float highlight = 0.5625f, expected[8] = {0.125f + 0.5f + highlight, highlight, highlight, 1};
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        assert_float_equal(pixels[i], expected[i], 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sum_adds_up_a_buffer),
        cmocka_unit_test(blur_spreads_a_dot_into_a_gaussian),
        cmocka_unit_test(lit_shades_one_texel_and_discards_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
