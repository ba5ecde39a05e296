/* The buffers, textures and vertices of a picture: random, but tame enough that most shaders show something. */
#include "base/number.h"
#include "support/picture_scene.h"

enum {
    SPARE_ELEMENTS = 256, /* For an array of no fixed length. */
    TEXTURE_SIDE = 8,
    TEXTURE_LEVELS = 4,
    TEXTURE_SAMPLES = 4,
    MOST_PUSH_BYTES = 128
};

typedef struct Noise {
    uint64_t state;
    uint32_t scene, integer_limit;
} Noise;

static float between(Noise *noise, float least, float most)
{
    return least + (most - least) * (float)(next_random(&noise->state) % 4096) / 4096;
}

/* Each scene has its own range, since no one range suits every shader. */
static float any_float(Noise *noise)
{
    static const float ranges[][2] = {{0.1f, 1}, {-1, 1}, {0, 0.2f}, {0.5f, 4}};
    const float *range = ranges[noise->scene % 4];
    return between(noise, range[0], range[1]);
}

/* Most are counts, indices or switches. */
static uint32_t any_integer(Noise *noise)
{
    return (uint32_t)between(noise, noise->scene % 2 ? 0 : 1, (float)noise->integer_limit);
}

uint32_t integer_limit(const weft_reflection *reflection)
{
    for (size_t i = 0; i < reflection->binding_count; i++)
        if (reflection->bindings[i]->source->count == 2)
            return 2;
    return 3;
}

static void *zeroed(size_t size)
{
    return arena_zeroed(scratch_arena(), size);
}

/* Near the identity, so that vertices stay in view, but far enough from it that a transpose shows. */
static void fill_matrix(Noise *noise, char *at, uint32_t vectors, uint32_t width, uint32_t stride)
{
    for (size_t i = 0; i < vectors; i++)
        for (size_t j = 0; j < width; j++) {
            float number = (float)(i == j) + between(noise, -0.1f, 0.1f);
            memcpy(at + i * stride + j * sizeof number, &number, sizeof number);
        }
}

/* Unity declares its matrices this way. */
static bool is_matrix_as_array(const weft_type *type)
{
    return type->kind == WEFT_TYPE_ARRAY && type->count == 4 && !strcmp(type->element->id, "vec4<f32>");
}

/* Writes the integers and matrices, over a background of floats. */
static void fill_value(Noise *noise, char *at, const weft_type *type, const weft_member *member)
{
    if (type->kind == WEFT_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++)
            fill_value(noise, at + type->members[i]->offset, type->members[i]->type, type->members[i]);
    } else if (type->kind == WEFT_TYPE_MATRIX) {
        uint32_t columns = type->count, rows = type->element->count;
        if (member && number_of(type->element->element))
            fill_matrix(noise, at, member->is_row_major ? rows : columns, member->is_row_major ? columns : rows,
                        member->matrix_stride);
    } else if (is_matrix_as_array(type)) {
        fill_matrix(noise, at, 4, 4, type->stride);
    } else if (type->element) {
        size_t stride = type->kind == WEFT_TYPE_ARRAY ? type->stride : type->element->size;
        for (uint32_t i = 0; i < (type->count ? type->count : SPARE_ELEMENTS); i++)
            fill_value(noise, at + i * stride, type->element, member);
    } else if (number_of(type) == NUMBER_SINT || number_of(type) == NUMBER_UINT) {
        memcpy(at, &(uint32_t){any_integer(noise)}, sizeof(uint32_t));
    }
}

static size_t buffer_size(const weft_type *type)
{
    const weft_type *last = type;
    while (last->kind == WEFT_TYPE_STRUCT && last->count)
        last = last->members[last->count - 1]->type;
    size_t spare = last->kind == WEFT_TYPE_ARRAY && !last->count ? (size_t)last->stride * (SPARE_ELEMENTS - 1) : 0;
    return (type->size + spare + 15) / 16 * 16;
}

/* Padding is filled too, so that a wrong offset reads something else. */
static void fill_buffer(Noise *noise, GpuBinding *bound, const weft_type *type)
{
    bound->size = buffer_size(type);
    float *floats = bound->data = zeroed(bound->size);
    for (size_t i = 0; i < bound->size / sizeof *floats; i++)
        floats[i] = any_float(noise);
    fill_value(noise, bound->data, type, NULL);
}

static VkFormat storage_format(const char *name)
{
    static const struct {
        const char *name;
        VkFormat format;
    } formats[] = {{"rgba8unorm", VK_FORMAT_R8G8B8A8_UNORM},
                   {"rgba32float", VK_FORMAT_R32G32B32A32_SFLOAT},
                   {"rgba32uint", VK_FORMAT_R32G32B32A32_UINT},
                   {"rgba32sint", VK_FORMAT_R32G32B32A32_SINT},
                   {"r8unorm", VK_FORMAT_R8_UNORM},
                   {"rg8unorm", VK_FORMAT_R8G8_UNORM},
                   {"r16float", VK_FORMAT_R16_SFLOAT},
                   {"rgba16float", VK_FORMAT_R16G16B16A16_SFLOAT},
                   {"r32float", VK_FORMAT_R32_SFLOAT},
                   {"r32uint", VK_FORMAT_R32_UINT},
                   {"r32sint", VK_FORMAT_R32_SINT}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (!strcmp(name, formats[i].name))
            return formats[i].format;
    return VK_FORMAT_UNDEFINED;
}

size_t channel_size(VkFormat format)
{
    if (format == VK_FORMAT_R8_UNORM || format == VK_FORMAT_R8G8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM)
        return 1;
    return format == VK_FORMAT_R16_SFLOAT || format == VK_FORMAT_R16G16B16A16_SFLOAT ? 2 : 4;
}

static bool is_texel_buffer(const weft_binding *binding)
{
    return binding->source->kind == WEFT_TEXEL_BUFFER || binding->source->kind == WEFT_STORAGE_TEXEL_BUFFER;
}

static VkFormat texture_format(const weft_binding *binding)
{
    if (binding->source->kind == WEFT_STORAGE_TEXTURE ||
        (is_texel_buffer(binding) && binding->target_count && *binding->targets[0]->format))
        return storage_format(binding->targets[0]->format);
    for (size_t i = 0; i < binding->target_count; i++)
        if (binding->targets[i]->sample_type == WEFT_SAMPLE_DEPTH)
            return VK_FORMAT_D32_SFLOAT;
    weft_sample_type type = binding->source->sample_type;
    return vector_format(type == WEFT_SAMPLE_SINT   ? NUMBER_SINT
                         : type == WEFT_SAMPLE_UINT ? NUMBER_UINT
                                                    : NUMBER_FLOAT);
}

static void fill_texels(Noise *noise, GpuBinding *bound, const weft_descriptor *as)
{
    bound->data = zeroed(bound->size);
    for (size_t i = 0; i < bound->size / sizeof(float); i++)
        if (as->sample_type >= WEFT_SAMPLE_SINT)
            ((uint32_t *)bound->data)[i] = any_integer(noise);
        else
            ((float *)bound->data)[i] = between(noise, 0, 1);
    bool has_halves = channel_size(bound->image.format) == sizeof(uint16_t);
    for (size_t i = 0; has_halves && i < bound->size / sizeof(uint16_t); i++)
        ((uint16_t *)bound->data)[i] = (uint16_t)float_to_bits(between(noise, 0, 1), 16);
}

/* It has the same bytes as the storage buffer that may stand for it. */
static void fill_texel_buffer(Noise *noise, GpuBinding *bound, const weft_binding *binding)
{
    bound->image.format = texture_format(binding);
    bound->size = (size_t)SPARE_ELEMENTS * gpu_texel_size(bound->image.format);
    fill_texels(noise, bound, binding->source);
}

static void fill_texture(Noise *noise, GpuBinding *bound, const weft_binding *binding, const weft_descriptor *as)
{
    static const GpuImage shapes[] = {
        [WEFT_DIMENSION_1D] = {.shape = GPU_1D},
        [WEFT_DIMENSION_1D_ARRAY] = {.shape = GPU_1D_ARRAY, .layers = 3},
        [WEFT_DIMENSION_2D] = {.shape = GPU_2D, .height = TEXTURE_SIDE},
        [WEFT_DIMENSION_2D_ARRAY] = {.shape = GPU_2D_ARRAY, .height = TEXTURE_SIDE, .layers = 3},
        [WEFT_DIMENSION_3D] = {.shape = GPU_3D, .height = TEXTURE_SIDE, .depth = 4},
        [WEFT_DIMENSION_CUBE] = {.shape = GPU_CUBE, .height = TEXTURE_SIDE, .layers = 6},
        [WEFT_DIMENSION_CUBE_ARRAY] = {.shape = GPU_CUBE_ARRAY, .height = TEXTURE_SIDE, .layers = 12}};
    GpuImage image = shapes[binding->source->dimension];
    image.shape = shapes[as->dimension].shape;
    image.width = TEXTURE_SIDE;
    image.format = texture_format(binding);
    image.samples = as->is_multisampled ? TEXTURE_SAMPLES : 1;
    image.levels = as->is_multisampled || as->kind == WEFT_STORAGE_TEXTURE ? 1 : TEXTURE_LEVELS;
    bound->image = image;
    bound->size = gpu_image_size(image);
    fill_texels(noise, bound, as);
}

/* Samplers differ from one another, so that using the wrong one shows. */
static GpuSampler sampler_for(Noise noise, const weft_binding *binding, const weft_descriptor *as)
{
    bool filters = binding->source->sample_type < WEFT_SAMPLE_SINT;
    return (GpuSampler){.filter = filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                        .mipmap_mode = filters ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                        .address_mode = (VkSamplerAddressMode)between(&noise, 0, 3),
                        .compare = as->sampler_type == WEFT_SAMPLER_COMPARISON ? VK_COMPARE_OP_LESS : 0};
}

static GpuBinding bind(const weft_binding *binding, const weft_descriptor *as, uint32_t element, Noise noise)
{
    static const GpuBindingType types[] = {[WEFT_UNIFORM_BUFFER] = GPU_UNIFORM,
                                           [WEFT_STORAGE_BUFFER] = GPU_STORAGE,
                                           [WEFT_SAMPLER] = GPU_SAMPLER,
                                           [WEFT_TEXTURE] = GPU_SAMPLED_IMAGE,
                                           [WEFT_COMBINED_TEXTURE] = GPU_IMAGE_AND_SAMPLER,
                                           [WEFT_STORAGE_TEXTURE] = GPU_STORAGE_IMAGE,
                                           [WEFT_TEXEL_BUFFER] = GPU_TEXEL_BUFFER,
                                           [WEFT_STORAGE_TEXEL_BUFFER] = GPU_STORAGE_TEXEL_BUFFER};
    const weft_descriptor *source = binding->source;
    uint64_t place = source->kind == WEFT_PUSH_CONSTANTS ? 0 : 1 + source->slot.group * 1024ull + source->slot.binding;
    noise.state = ((place * 256 + as->element + element) * 16 + noise.scene) << 24;
    GpuBinding bound = {
        .set = as->slot.group, .binding = as->slot.binding, .element = element, .type = types[as->kind]};
    bound.sampler = sampler_for(noise, binding, as);
    if (is_texel_buffer(binding))
        fill_texel_buffer(&noise, &bound, binding);
    else if (as->kind <= WEFT_PUSH_CONSTANTS)
        fill_buffer(&noise, &bound, binding->type);
    else if (as->kind != WEFT_SAMPLER)
        fill_texture(&noise, &bound, binding, as);
    return bound;
}

const char *unbindable(const weft_reflection *reflection)
{
    size_t count = 0;
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const weft_binding *binding = reflection->bindings[i];
        const weft_descriptor *source = binding->source;
        count += binding->target_count;
        if (!binding->target_count)
            continue;
        if (source->kind > WEFT_STORAGE_TEXTURE && !is_texel_buffer(binding))
            return "an input attachment";
        if (source->kind >= WEFT_STORAGE_TEXTURE && !texture_format(binding))
            return "the format of a storage texture or a texel buffer";
        if (source->kind == WEFT_PUSH_CONSTANTS && source->min_size > MOST_PUSH_BYTES)
            return "more push constants than lavapipe has";
    }
    return count > GPU_MAX_BINDINGS ? "too many bindings" : NULL;
}

/* Shaders from HLSL put a texture and a sampler in one slot, to be bound as a combined one. */
static void add_binding(GpuResources *all, GpuBinding *list, GpuBinding next)
{
    for (GpuBinding *other = list; other < list + all->binding_count; other++) {
        if (other->set != next.set || other->binding != next.binding || other->element != next.element)
            continue;
        GpuBinding sampler = next.type == GPU_SAMPLER ? next : *other;
        *other = next.type == GPU_SAMPLER ? *other : next;
        if (sampler.type != GPU_SAMPLER || other->type != GPU_SAMPLED_IMAGE)
            fail_msg("two resources are at group %u, binding %u", next.set, next.binding);
        other->type = GPU_IMAGE_AND_SAMPLER;
        other->sampler = sampler.sampler;
        return;
    }
    assert_true(all->binding_count < GPU_MAX_BINDINGS);
    list[all->binding_count++] = next;
}

static void add_descriptor(GpuResources *all, GpuBinding *list, const weft_binding *binding, const weft_descriptor *as,
                           Noise noise)
{
    if (as->kind == WEFT_PUSH_CONSTANTS) {
        all->push_constants = bind(binding, as, 0, noise).data;
        all->push_constant_size = as->min_size;
        return;
    }
    for (uint32_t element = 0; element < as->count; element++)
        add_binding(all, list, bind(binding, as, element, noise));
}

GpuResources scene_resources(const weft_reflection *reflection, uint32_t scene, bool is_target)
{
    GpuBinding *list = zeroed(GPU_MAX_BINDINGS * sizeof *list);
    GpuResources all = {.bindings = list};
    Noise noise = {.scene = scene, .integer_limit = integer_limit(reflection)};
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const weft_binding *binding = reflection->bindings[i];
        if (!is_target && (binding->source->stages || binding->target_count))
            add_descriptor(&all, list, binding, binding->source, noise);
        for (size_t j = 0; is_target && j < binding->target_count; j++)
            add_descriptor(&all, list, binding, binding->targets[j], noise);
    }
    return all;
}

/* An integer may count samples, and reading one that is not there is undefined. */
void specialize_for_scene(GpuShader *shader, const weft_reflection *reflection)
{
    GpuConstant *constants = NEW(scratch_arena(), GpuConstant, GPU_MAX_CONSTANTS);
    shader->constants = constants;
    for (size_t i = 0; i < reflection->override_count && i < GPU_MAX_CONSTANTS; i++) {
        const weft_override_info *override = reflection->overrides[i];
        Number number = number_of(override->type);
        if (*override->target_key && number && number != NUMBER_FLOAT && override->default_value > TEXTURE_SAMPLES)
            constants[shader->constant_count++] = (GpuConstant){.id = override->id, .bits = TEXTURE_SAMPLES};
    }
}

GpuVertexInput scene_vertices(uint32_t location, Number number, uint32_t scene, uint32_t limit)
{
    /* Any of them may be the position, so each is inside the clip volume. */
    static const float ranges[4][2] = {{-0.8f, 0.8f}, {-0.8f, 0.8f}, {0.1f, 0.7f}, {0.8f, 1}};
    Noise noise = {(uint64_t)(location * 16 + scene) << 8, scene, limit};
    size_t count = (size_t)4 * SCENE_VERTICES;
    void *data = zeroed(count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        if (number == NUMBER_FLOAT)
            ((float *)data)[i] = between(&noise, ranges[i % 4][0], ranges[i % 4][1]);
        else
            ((uint32_t *)data)[i] = any_integer(&noise);
    return (GpuVertexInput){location, vector_format(number), data, count * sizeof(float), false};
}
