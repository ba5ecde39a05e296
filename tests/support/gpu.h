/* Runs SPIR-V on Mesa's lavapipe: one dispatch or one draw a call. Any trouble fails the current test, and so does a
 * machine without lavapipe. VK_ICD_FILENAMES picks among its builds. Every shader goes through spirv-val first.
 *
 *     gpu_compute(&(GpuCompute){.shader = {r.data, r.size},
 *                               .resources = {&(GpuBinding){.type = GPU_STORAGE, .data = words, .size = 16}, 1}});
 *
 * Zero is the default of every field, and a count of zero means one. Robust buffer access is off. */
#ifndef WEFT_TESTS_GPU_H
#define WEFT_TESTS_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

enum { GPU_MAX_SETS = 8, GPU_MAX_BINDINGS = 32, GPU_MAX_TARGETS = 8, GPU_MAX_CONSTANTS = 32 };

typedef struct GpuConstant {
    uint32_t id, bits;
    uint32_t size; /* In bytes. Zero means 4. */
} GpuConstant;

typedef struct GpuShader {
    const void *code;
    size_t size;                  /* In bytes. */
    const char *entry_point;      /* NULL: "main". */
    const GpuConstant *constants; /* Specialization constants. */
    uint32_t constant_count;
    bool has_scalar_layout; /* Validate it as for a device with scalarBlockLayout. */
} GpuShader;

typedef enum GpuBindingType {
    GPU_STORAGE,
    GPU_UNIFORM,
    GPU_SAMPLED_IMAGE,
    GPU_STORAGE_IMAGE,
    GPU_SAMPLER,
    GPU_IMAGE_AND_SAMPLER,
    GPU_TEXEL_BUFFER, /* This and the next take their format from `image`. */
    GPU_STORAGE_TEXEL_BUFFER
} GpuBindingType;

static inline bool gpu_is_storage(GpuBindingType type)
{
    return type == GPU_STORAGE || type == GPU_STORAGE_IMAGE || type == GPU_STORAGE_TEXEL_BUFFER;
}

typedef enum GpuShape { GPU_2D, GPU_2D_ARRAY, GPU_1D, GPU_1D_ARRAY, GPU_3D, GPU_CUBE, GPU_CUBE_ARRAY } GpuShape;

/* An image's data is tightly packed: level after level, and in each, layer after layer. A cube has six layers.
 * A multisampled image's data is one VkClearColorValue, or one float of depth, which every sample gets. */
typedef struct GpuImage {
    VkFormat format;
    GpuShape shape;
    uint32_t width, height, depth, layers, levels, samples;
} GpuImage;

typedef struct GpuSampler {
    VkFilter filter;
    VkSamplerMipmapMode mipmap_mode;
    VkSamplerAddressMode address_mode;
    VkCompareOp compare; /* VK_COMPARE_OP_NEVER, which is zero, means no comparison. */
} GpuSampler;

typedef struct GpuBinding {
    uint32_t set, binding;
    uint32_t element; /* Of an array of descriptors, whose elements are listed together and in order. */
    GpuBindingType type;
    void *data;  /* Copied in. Every kind of storage is copied back. */
    size_t size; /* In bytes. */
    GpuImage image;
    GpuSampler sampler;
} GpuBinding;

typedef struct GpuResources {
    const GpuBinding *bindings;
    uint32_t binding_count;
    const void *push_constants;
    uint32_t push_constant_size;
} GpuResources;

typedef struct GpuCompute {
    GpuShader shader;
    GpuResources resources;
    uint32_t groups[3];
} GpuCompute;

typedef struct GpuVertexInput {
    uint32_t location;
    VkFormat format;
    const void *data; /* Tightly packed. */
    size_t size;
    bool per_instance;
} GpuVertexInput;

/* `pixels` holds the first contents, and gets the last: rows from the top, which is y = -1 in Vulkan's clip space.
 * With several samples the target starts as zeros, and `pixels` gets the resolved image. */
typedef struct GpuTarget {
    VkFormat format;
    void *pixels;
    const VkPipelineColorBlendAttachmentState *blend; /* NULL: none. */
} GpuTarget;

typedef struct GpuDraw {
    GpuShader vertex, fragment;
    GpuShader tess_control, tess_evaluation, geometry; /* Each may have no code. A patch has three vertices. */
    GpuResources resources;
    const GpuVertexInput *inputs;
    uint32_t input_count;
    uint32_t vertex_count, instance_count, first_vertex, first_instance;
    bool draws_points; /* Otherwise a list of triangles. None is culled, and counter-clockwise is the front. */
    uint32_t width, height, samples;
    GpuTarget targets[GPU_MAX_TARGETS]; /* Up to the first with no format. */
    float *depths; /* Like `pixels`, for a depth buffer whose test always passes. NULL: none. One sample only. */
} GpuDraw;

void gpu_compute(const GpuCompute *compute);
void gpu_draw(const GpuDraw *draw);

/* Fails the test unless spirv-val accepts the module for Vulkan. This needs no device. */
void gpu_validate(const void *code, size_t size);

uint32_t gpu_subgroup_size(void);
/* Mesa's major version, for the checks that an older lavapipe is known to get wrong. */
uint32_t gpu_mesa_version(void);

#endif
