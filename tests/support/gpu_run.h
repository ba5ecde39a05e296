/* What the parts of the Vulkan runner share. Tests use gpu.h. */
#ifndef WEFT_TESTS_GPU_RUN_H
#define WEFT_TESTS_GPU_RUN_H

#include "support/check.h"
#include "support/gpu.h"

#define assert_vulkan(call) assert_int_equal(call, VK_SUCCESS)

enum { GPU_MAX_OBJECTS = 2 * GPU_MAX_BINDINGS, GPU_MAX_STAGES = 5 };

/* A buffer, or an image with the buffer that its texels pass through. Images stay in the general layout. */
typedef struct GpuObject {
    VkBuffer buffer;
    VkDeviceMemory buffer_memory, image_memory;
    void *mapped;
    size_t size;
    void *result; /* Where the contents go after the run, or NULL. */
    GpuImage description;
    VkImage image;
    VkImageView view;
    VkBufferView texels;
    VkSampler sampler;
} GpuObject;

/* Everything made for one dispatch or draw. */
typedef struct GpuRun {
    VkDevice device;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSetLayout set_layouts[GPU_MAX_SETS];
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    struct GpuStage {
        VkShaderModule module;
        VkSpecializationInfo specialization;
        VkSpecializationMapEntry entries[GPU_MAX_CONSTANTS];
    } stages[GPU_MAX_STAGES];
    GpuObject objects[GPU_MAX_OBJECTS];
    uint32_t stage_count, object_count;
} GpuRun;

static inline uint32_t at_least_one(uint32_t count)
{
    return count ? count : 1;
}

/* gpu_device.c */
VkDevice gpu_device(void);

/* gpu_memory.c */
uint32_t gpu_texel_size(VkFormat format);
GpuObject *gpu_add_object(GpuRun *run);
GpuObject *gpu_add_buffer(GpuRun *run, const void *data, size_t size);
GpuObject *gpu_add_texel_buffer(GpuRun *run, VkFormat format, const void *data, size_t size);
/* `data` may be NULL for zeros. */
GpuObject *gpu_add_image(GpuRun *run, GpuImage image, VkImageUsageFlags usage, const void *data);
size_t gpu_image_size(GpuImage image);
void gpu_barrier(const GpuRun *run);
void gpu_read_image(const GpuRun *run, const GpuObject *object);
void gpu_destroy_object(const GpuRun *run, const GpuObject *object);

/* gpu.c */
void gpu_begin(GpuRun *run, const GpuResources *resources, VkPipelineBindPoint bind_point);
VkPipelineShaderStageCreateInfo gpu_add_stage(GpuRun *run, const GpuShader *shader, VkShaderStageFlagBits stage);
/* Runs the commands, hands back the results and destroys everything. */
void gpu_finish(GpuRun *run);

#endif
