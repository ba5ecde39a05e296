/* Runs GLSL -> SPIR-V -> WGSL -> SPIR-V on lavapipe, with every resource bound where reflection says. The answers are
 * worked out from the Vulkan specification. */
#include "resources/glsl.h"
#include "support/gpu.h"

enum { MOST_ANSWERS = 16, PUSHED = 1000 };

/* What the host has for one descriptor of the source, whose group is 0. */
typedef struct Resource {
    uint32_t binding, element; /* PUSHED stands for push constants. */
    void *data;
    size_t size;
    GpuImage image;
    GpuSampler sampler;
} Resource;

#define DATA(array) .data = (array), .size = sizeof(array)
#define LIST(T, ...) (const T[]){__VA_ARGS__}, COUNT_OF(((const T[]){__VA_ARGS__}))

static GpuBinding bind(const Resource *resource, const weft_descriptor *target)
{
    static const GpuBindingType types[] = {[WEFT_UNIFORM_BUFFER] = GPU_UNIFORM,
                                           [WEFT_STORAGE_BUFFER] = GPU_STORAGE,
                                           [WEFT_SAMPLER] = GPU_SAMPLER,
                                           [WEFT_TEXTURE] = GPU_SAMPLED_IMAGE,
                                           [WEFT_STORAGE_TEXTURE] = GPU_STORAGE_IMAGE};
    static const GpuShape shapes[] = {[WEFT_DIMENSION_1D] = GPU_1D,
                                      [WEFT_DIMENSION_2D_ARRAY] = GPU_2D_ARRAY,
                                      [WEFT_DIMENSION_3D] = GPU_3D,
                                      [WEFT_DIMENSION_CUBE] = GPU_CUBE};
    GpuBinding binding = {.set = target->slot.group,
                          .binding = target->slot.binding,
                          .type = types[target->kind],
                          .data = resource->data,
                          .size = resource->size,
                          .image = resource->image,
                          .sampler = resource->sampler};
    binding.image.shape = shapes[target->dimension];
    if (target->sampler_type != WEFT_SAMPLER_COMPARISON)
        binding.sampler.compare = VK_COMPARE_OP_NEVER;
    return binding;
}

/* Gives the round trip's SPIR-V, and adds its bindings to `bound`. */
static GpuShader round_trip(Blob spirv, const Resource *resources, uint32_t count, GpuResources *bound)
{
    weft_result result = lower_spirv(spirv, (weft_target){0});
    Blob wgsl = keep_output(result);
    GpuBinding *bindings = NEW(scratch_arena(), GpuBinding, GPU_MAX_BINDINGS);
    *bound = (GpuResources){.bindings = bindings};
    for (size_t i = 0; i < result.reflection->binding_count; i++) {
        const weft_binding *binding = result.reflection->bindings[i];
        uint32_t number = binding->source->kind == WEFT_PUSH_CONSTANTS ? PUSHED : binding->source->slot.binding;
        for (size_t j = 0; j < binding->target_count; j++)
            for (const Resource *resource = resources; resource < resources + count; resource++)
                if (resource->binding == number && resource->element == binding->targets[j]->element)
                    bindings[bound->binding_count++] = bind(resource, binding->targets[j]);
    }
    Blob code = keep_output(translate_text(wgsl.data, NULL));
    return (GpuShader){.code = code.data, .size = code.size};
}

static void assert_floats(const float *actual, const float *expected, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (actual[i] != expected[i])
            fail_msg("answer %u is %g, not %g", i, actual[i], expected[i]);
}

/* The code gives its answers to `put`. `one` is 1, but not a constant. */
static void compute(const char *declarations, const char *code, const Resource *resources, uint32_t count,
                    const float *expected, uint32_t expected_count)
{
    float answers[MOST_ANSWERS] = {0};
    Resource *all = NEW(scratch_arena(), Resource, count + 1);
    memcpy(all, resources, count * sizeof *all);
    all[count] = (Resource){.binding = 0, DATA(answers)};
    Blob spirv = compile_glsl("comp", formatted("layout(binding=0) buffer Answers { float answers[]; }; int count = 0;"
                                                "void put(float x) { answers[count++] = x; }"
                                                "void put(vec4 x) { put(x.x); put(x.y); put(x.z); put(x.w); }"
                                                "%s void main() { int one = int(gl_NumWorkGroups.x); %s }",
                                                declarations, code));
    GpuCompute run = {0};
    run.shader = round_trip(spirv, all, count + 1, &run.resources);
    gpu_compute(&run);
    assert_floats(answers, expected, expected_count);
}

static float ramp[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
static float tens[4] = {10, 20, 30, 40};

#define FLOATS(w, h) .image = {.format = VK_FORMAT_R32_SFLOAT, .width = (w), .height = (h)}

static void each_combined_image_keeps_its_sampler(void **state)
{
    (void)state;
    compute("layout(binding=1) uniform sampler2D wraps; layout(binding=2) uniform sampler2D clamps;"
            "float inner(sampler2D t) { return texture(t, vec2(1.125, 0.5)).x; }"
            "float outer(sampler2D a, sampler2D b) { return inner(a) - inner(b); }",
            "put(inner(wraps)); put(inner(clamps)); put(outer(clamps, wraps));",
            LIST(Resource, {1, DATA(tens), FLOATS(4, 1)},
                 {2, DATA(tens), FLOATS(4, 1), .sampler.address_mode = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE}),
            LIST(float, 10, 40, 30));
}

static void one_image_is_compared_and_sampled(void **state)
{
    (void)state;
    float depths[] = {0.25f, 0.75f};
    compute("layout(binding=1) uniform texture2D t; layout(binding=2) uniform sampler s;",
            "put(textureLod(sampler2DShadow(t, s), vec3(0.25, 0.5, 0.5), 0));"
            "put(textureGrad(sampler2DShadow(t, s), vec3(0.75, 0.5, 0.5), vec2(0), vec2(0)));"
            "put(textureLod(sampler2D(t, s), vec2(0.25, 0.5), 0).x);"
            "put(textureGrad(sampler2D(t, s), vec2(0.75, 0.5), vec2(0.1), vec2(0.1)).x);",
            LIST(Resource, {1, DATA(depths), .image = {.format = VK_FORMAT_D32_SFLOAT, .width = 2}},
                 {2, .sampler.compare = VK_COMPARE_OP_LESS}),
            LIST(float, 0, 1, 0.25f, 0.75f));
}

static void arrays_of_images(void **state)
{
    (void)state;
    float texels[3][1] = {{5}, {6}, {7}};
    compute("layout(binding=1) uniform sampler2D t[3]; float look(sampler2D s) { return texture(s, vec2(0)).x; }",
            "for (int i = 2; i >= 0; i--) put(look(t[i])); put(texelFetch(t[1], ivec2(0), 0).x);",
            LIST(Resource, {1, 0, DATA(texels[0]), FLOATS(1, 1)}, {1, 1, DATA(texels[1]), FLOATS(1, 1)},
                 {1, 2, DATA(texels[2]), FLOATS(1, 1)}),
            LIST(float, 7, 6, 5, 6));
}

static void arrays_of_buffers_and_push_constants(void **state)
{
    (void)state;
    float first[] = {1, 2}, second[] = {3, 4, 5}, pushed[] = {0, 0, 8, 9};
    compute("layout(binding=1) buffer B { float items[]; } b[2]; layout(push_constant) uniform P { float p[4]; };",
            "put(b[one].items[one]); put(b[one].items.length()); put(b[one - 1].items.length());"
            "b[one].items[2] = p[one + 2];",
            LIST(Resource, {1, 0, DATA(first)}, {1, 1, DATA(second)}, {PUSHED, DATA(pushed)}), LIST(float, 4, 3, 2));
    assert_floats(second, LIST(float, 3, 4, 9));
}

static void offsets_join_the_coordinate(void **state)
{
    (void)state;
    compute("layout(binding=1) uniform sampler2D t;",
            "put(texelFetchOffset(t, ivec2(one), 0, ivec2(2, -1)).x);"
            "put(textureGatherOffset(t, vec2(0.25), ivec2(one, 2 * one)));"
            "put(textureGatherOffset(t, vec2(0.25), ivec2(9, -12)));",
            LIST(Resource, {1, DATA(ramp), FLOATS(4, 4)}), LIST(float, 3, 13, 14, 10, 9, 5, 6, 2, 1));
}

static void one_dimension_with_layers(void **state)
{
    (void)state;
    compute("layout(binding=1) uniform sampler1DArray t;",
            "put(textureLod(t, vec2(0.3, 2), 0).x); put(textureLodOffset(t, vec2(0.3, 1), 0, 2).x);"
            "put(texelFetch(t, ivec2(3, one), 0).x); put(vec4(textureSize(t, 0), 0, 0));",
            LIST(Resource, {1, DATA(ramp), .image = {.format = VK_FORMAT_R32_SFLOAT, .width = 8, .layers = 2}}),
            LIST(float, 10, 12, 11, 8, 2));
}

static void integers_take_the_nearest_texel(void **state)
{
    (void)state;
    int32_t texels[] = {1, 2, 3, 4, -5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    compute(
        "layout(binding=1) uniform isampler2D t;",
        "put(vec4(texture(t, vec2(0.51, 0.49)))); put(texture(t, vec2(-1.99, 1.99)).x);"
        "put(textureOffset(t, vec2(0.1), ivec2(1, 1)).w);",
        LIST(Resource, {1, DATA(texels), .image = {.format = VK_FORMAT_R32G32B32A32_SINT, .width = 2, .height = 2}}),
        LIST(float, -5, 6, 7, 8, 9, 16));
}

static void storage_cubes_are_layers(void **state)
{
    (void)state;
    float faces[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    compute("layout(binding=1, r32f) uniform imageCubeArray t;",
            "put(imageLoad(t, ivec3(0, 0, 7 * one)).x); put(vec4(imageSize(t), 0));"
            "imageStore(t, ivec3(0, 0, 4), vec4(-1));",
            LIST(Resource, {1, DATA(faces), .image = {.format = VK_FORMAT_R32_SFLOAT, .layers = 12}}),
            LIST(float, 7, 1, 1, 2));
    assert_floats(faces + 3, LIST(float, 3, -1, 5));
}

static void texel_buffers_convert_their_formats(void **state)
{
    (void)state;
    uint32_t bytes[] = {0, 0xff0000ff}, shorts[] = {0xfffe0003, 0}, halves[] = {0xc0003c00, 0x44003800, 0, 0};
    compute("layout(binding=1, rgba8) uniform imageBuffer a; layout(binding=2, rg16i) uniform iimageBuffer b;"
            "layout(binding=3, rgba16f) uniform imageBuffer c; layout(binding=4) uniform samplerBuffer d;",
            "put(imageLoad(a, one)); put(vec4(imageLoad(b, 0))); put(imageLoad(c, 0));"
            "put(texelFetch(d, 2).y); put(textureSize(d)); put(texelFetch(d, 4 * one).x);"
            "imageStore(a, 0, vec4(0, 1, 0.2, 0)); imageStore(b, 1, ivec4(-1, 2, 0, 0)); imageStore(b, 2, ivec4(7));"
            "imageStore(c, 1, vec4(4, 0.5, -2, 1));",
            LIST(Resource, {1, DATA(bytes)}, {2, DATA(shorts)}, {3, DATA(halves)}, {4, DATA(ramp)}),
            LIST(float, 1, 0, 0, 1, 3, -2, 0, 1, 1, -2, 0.5f, 4, 9, 4, 0));
    assert_int_equal(bytes[0], 0x0033ff00);
    assert_int_equal(shorts[1], 0x0002ffff);
    assert_int_equal(halves[2], 0x38004400);
    assert_int_equal(halves[3], 0x3c00c000);
}

static void atomics_on_texel_buffers(void **state)
{
    (void)state;
    uint32_t first[] = {1, 2}, second[] = {3, 4};
    compute("layout(binding=1, r32ui) uniform uimageBuffer t[2];",
            "put(imageAtomicAdd(t[one], one, 10u)); put(imageLoad(t[1], 1).x); put(imageAtomicMax(t[0], 0, 7u));",
            LIST(Resource, {1, 0, DATA(first)}, {1, 1, DATA(second)}), LIST(float, 4, 14, 1));
    assert_int_equal(first[0], 7);
}

static void sparse_images_are_resident(void **state)
{
    (void)state;
    compute("layout(binding=1) uniform sampler2D t[2];",
            "vec4 x; put(float(sparseTexelsResidentARB(sparseTexelFetchARB(t[one], ivec2(2, 0), 0, x)))); put(x.x);",
            LIST(Resource, {1, 0, DATA(ramp), FLOATS(4, 4)}, {1, 1, DATA(tens), FLOATS(4, 1)}), LIST(float, 1, 30));
}

/* Covers the target, and gives v from 0 at its top left to 1 at its bottom right. One vertex returns early. */
static const char triangle[] = "layout(location=0) out vec2 v;"
                               "void main() { v = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;"
                               "    gl_Position = vec4(v * 2 - 1, 0, 1); if (gl_VertexIndex == 2) return; v += 0; }";

static void draw(Blob vertex, const char *fragment, const Resource *resources, uint32_t count, const float *expected,
                 uint32_t expected_count)
{
    float pixels[4] = {0};
    GpuDraw run = {.vertex = {.code = vertex.data, .size = vertex.size},
                   .vertex_count = 3,
                   .width = 2,
                   .height = 2,
                   .targets = {{.format = VK_FORMAT_R32_SFLOAT, .pixels = pixels}}};
    Blob spirv =
        compile_glsl("frag", formatted("layout(location=0) in vec2 v; layout(location=0) out float x; %s", fragment));
    run.fragment = round_trip(spirv, resources, count, &run.resources);
    gpu_draw(&run);
    assert_floats(pixels, expected, expected_count);
}

/* Each pixel covers the whole image, so it reads level 1. Without derivatives it would read level 0. */
static void nonuniform_indices_keep_derivatives(void **state)
{
    (void)state;
    GpuImage image = {.format = VK_FORMAT_R32_SFLOAT, .width = 2, .height = 2, .levels = 2};
    float first[] = {1, 1, 1, 1, 2}, second[] = {3, 3, 3, 3, 4};
    draw(compile_glsl("vert", triangle),
         "layout(binding=1) uniform sampler2D t[2];"
         "void main() { x = texture(t[nonuniformEXT(int(gl_FragCoord.x))], v * 2).x; }",
         LIST(Resource, {1, 0, DATA(first), .image = image}, {1, 1, DATA(second), .image = image}),
         LIST(float, 2, 4, 2, 4));
}

static void input_attachments_read_their_pixel(void **state)
{
    (void)state;
    draw(compile_glsl("vert", triangle),
         "layout(binding=1, input_attachment_index=0) uniform subpassInput t; void main() { x = subpassLoad(t).x; }",
         LIST(Resource, {1, DATA(tens), FLOATS(2, 2)}), LIST(float, 10, 20, 30, 40));
}

static void flip_y_turns_the_picture_over(void **state)
{
    (void)state;
    static const char fragment[] = "void main() { x = v.y + 10 * v.x; }";
    Blob vertex = compile_glsl("vert", triangle);
    weft_target flipped = {.flags = WEFT_FLIP_Y};
    weft_source source = {.data = vertex.data, .size = vertex.size};
    Blob plain_wgsl = keep_output(lower_spirv(vertex, (weft_target){0}));
    Blob upright = keep_output(translate_text(plain_wgsl.data, NULL));
    Blob routes[3];
    routes[0] = keep_output(weft_translate(test_context(), &source, &flipped));
    routes[1] = keep_output(translate_text(keep_output(lower_spirv(vertex, flipped)).data, NULL));
    Blob flipped_wgsl = keep_output(translate_text(plain_wgsl.data, &(weft_target){WEFT_WGSL, .flags = WEFT_FLIP_Y}));
    routes[2] = keep_output(translate_text(flipped_wgsl.data, NULL));
    draw(upright, fragment, NULL, 0, LIST(float, 2.75f, 7.75f, 3.25f, 8.25f));
    for (uint32_t i = 0; i < COUNT_OF(routes); i++)
        draw(routes[i], fragment, NULL, 0, LIST(float, 3.25f, 8.25f, 2.75f, 7.75f));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(each_combined_image_keeps_its_sampler),
        test_in_folder(one_image_is_compared_and_sampled),
        test_in_folder(arrays_of_images),
        test_in_folder(arrays_of_buffers_and_push_constants),
        test_in_folder(offsets_join_the_coordinate),
        test_in_folder(one_dimension_with_layers),
        test_in_folder(integers_take_the_nearest_texel),
        test_in_folder(storage_cubes_are_layers),
        test_in_folder(texel_buffers_convert_their_formats),
        test_in_folder(atomics_on_texel_buffers),
        test_in_folder(sparse_images_are_resident),
        test_in_folder(nonuniform_indices_keep_derivatives),
        test_in_folder(input_attachments_read_their_pixel),
        test_in_folder(flip_y_turns_the_picture_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
