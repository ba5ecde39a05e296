/* The Vulkan runner's buffers and images. Lavapipe has one memory type, which the host can see. */
#include <string.h>

#include "support/gpu_run.h"

uint32_t gpu_texel_size(VkFormat format)
{
    /* Vulkan numbers its formats in runs of one size. Each row has a run's last format. */
    static const struct {
        VkFormat last;
        uint32_t size;
    } runs[] = {{VK_FORMAT_R4G4_UNORM_PACK8, 1},
                {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2},
                {VK_FORMAT_R8_SRGB, 1},
                {VK_FORMAT_R8G8_SRGB, 2},
                {VK_FORMAT_B8G8R8_SRGB, 3},
                {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
                {VK_FORMAT_R16_SFLOAT, 2},
                {VK_FORMAT_R16G16_SFLOAT, 4},
                {VK_FORMAT_R16G16B16_SFLOAT, 6},
                {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
                {VK_FORMAT_R32_SFLOAT, 4},
                {VK_FORMAT_R32G32_SFLOAT, 8},
                {VK_FORMAT_R32G32B32_SFLOAT, 12},
                {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
                {VK_FORMAT_R64_SFLOAT, 8},
                {VK_FORMAT_R64G64_SFLOAT, 16},
                {VK_FORMAT_R64G64B64_SFLOAT, 24},
                {VK_FORMAT_R64G64B64A64_SFLOAT, 32},
                {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4},
                {VK_FORMAT_D16_UNORM, 2},
                {VK_FORMAT_D32_SFLOAT, 4}};
    assert_in_range(format, VK_FORMAT_R4G4_UNORM_PACK8, VK_FORMAT_D32_SFLOAT);
    size_t i = 0;
    while (runs[i].last < format)
        i++;
    return runs[i].size;
}

static VkImageAspectFlags aspect_of(VkFormat format)
{
    return format >= VK_FORMAT_D16_UNORM ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static VkExtent3D level_extent(GpuImage image, uint32_t level)
{
    return (VkExtent3D){at_least_one(image.width >> level), at_least_one(image.height >> level),
                        at_least_one(image.depth >> level)};
}

static size_t level_size(GpuImage image, uint32_t level)
{
    VkExtent3D extent = level_extent(image, level);
    return (size_t)extent.width * extent.height * extent.depth * at_least_one(image.layers) *
           gpu_texel_size(image.format);
}

size_t gpu_image_size(GpuImage image)
{
    size_t size = 0;
    for (uint32_t level = 0; level < at_least_one(image.levels); level++)
        size += level_size(image, level);
    return size;
}

static VkDeviceMemory allocate(const GpuRun *run, const VkMemoryRequirements *needs)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs->size};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    assert_vulkan(vkAllocateMemory(run->device, &info, NULL, &memory));
    return memory;
}

GpuObject *gpu_add_object(GpuRun *run)
{
    assert_true(run->object_count < GPU_MAX_OBJECTS);
    return &run->objects[run->object_count++];
}

GpuObject *gpu_add_buffer(GpuRun *run, const void *data, size_t size)
{
    GpuObject *object = gpu_add_object(run);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                        VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT};
    assert_vulkan(vkCreateBuffer(run->device, &info, NULL, &object->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(run->device, object->buffer, &needs);
    object->buffer_memory = allocate(run, &needs);
    assert_vulkan(vkBindBufferMemory(run->device, object->buffer, object->buffer_memory, 0));
    assert_vulkan(vkMapMemory(run->device, object->buffer_memory, 0, VK_WHOLE_SIZE, 0, &object->mapped));
    object->size = size;
    if (data)
        memcpy(object->mapped, data, size);
    else
        memset(object->mapped, 0, size);
    return object;
}

GpuObject *gpu_add_texel_buffer(GpuRun *run, VkFormat format, const void *data, size_t size)
{
    GpuObject *object = gpu_add_buffer(run, data, size);
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = object->buffer, .format = format, .range = size};
    assert_vulkan(vkCreateBufferView(run->device, &info, NULL, &object->texels));
    return object;
}

void gpu_barrier(const GpuRun *run)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(run->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

static void copy_texels(const GpuRun *run, const GpuObject *object, bool to_image)
{
    GpuImage image = object->description;
    VkBufferImageCopy copy = {0};
    for (uint32_t level = 0; level < at_least_one(image.levels); level++) {
        copy.imageSubresource =
            (VkImageSubresourceLayers){aspect_of(image.format), level, 0, at_least_one(image.layers)};
        copy.imageExtent = level_extent(image, level);
        if (to_image)
            vkCmdCopyBufferToImage(run->commands, object->buffer, object->image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
        else
            vkCmdCopyImageToBuffer(run->commands, object->image, VK_IMAGE_LAYOUT_GENERAL, object->buffer, 1, &copy);
        copy.bufferOffset += level_size(image, level);
    }
}

void gpu_read_image(const GpuRun *run, const GpuObject *object)
{
    copy_texels(run, object, false);
}

static void fill_image(const GpuRun *run, const GpuObject *object, VkImageSubresourceRange whole)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = object->image,
                                    .subresourceRange = whole};
    vkCmdPipelineBarrier(run->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
    if (object->description.samples <= 1) {
        copy_texels(run, object, true);
    } else if (whole.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
        vkCmdClearColorImage(run->commands, object->image, VK_IMAGE_LAYOUT_GENERAL, object->mapped, 1, &whole);
    } else {
        VkClearDepthStencilValue value = {.depth = *(const float *)object->mapped};
        vkCmdClearDepthStencilImage(run->commands, object->image, VK_IMAGE_LAYOUT_GENERAL, &value, 1, &whole);
    }
}

static size_t data_size(GpuImage image)
{
    if (image.samples <= 1)
        return gpu_image_size(image);
    return aspect_of(image.format) == VK_IMAGE_ASPECT_COLOR_BIT ? sizeof(VkClearColorValue) : sizeof(float);
}

GpuObject *gpu_add_image(GpuRun *run, GpuImage image, VkImageUsageFlags usage, const void *data)
{
    static const struct {
        VkImageType type;
        VkImageViewType view;
        VkImageCreateFlags flags;
    } shapes[] = {
        [GPU_1D] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D, 0},
        [GPU_1D_ARRAY] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY, 0},
        [GPU_2D] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D, 0},
        [GPU_2D_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY, 0},
        [GPU_3D] = {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D, 0},
        [GPU_CUBE] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
        [GPU_CUBE_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT}};
    GpuObject *object = gpu_add_buffer(run, data, data_size(image));
    object->description = image;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .flags = shapes[image.shape].flags,
                              .imageType = shapes[image.shape].type,
                              .format = image.format,
                              .extent = level_extent(image, 0),
                              .mipLevels = at_least_one(image.levels),
                              .arrayLayers = at_least_one(image.layers),
                              .samples = (VkSampleCountFlagBits)at_least_one(image.samples),
                              .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    assert_vulkan(vkCreateImage(run->device, &info, NULL, &object->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(run->device, object->image, &needs);
    object->image_memory = allocate(run, &needs);
    assert_vulkan(vkBindImageMemory(run->device, object->image, object->image_memory, 0));
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = object->image,
        .viewType = shapes[image.shape].view,
        .format = image.format,
        .subresourceRange = {aspect_of(image.format), 0, info.mipLevels, 0, info.arrayLayers}};
    assert_vulkan(vkCreateImageView(run->device, &view, NULL, &object->view));
    fill_image(run, object, view.subresourceRange);
    return object;
}

void gpu_destroy_object(const GpuRun *run, const GpuObject *object)
{
    vkDestroySampler(run->device, object->sampler, NULL);
    vkDestroyImageView(run->device, object->view, NULL);
    vkDestroyBufferView(run->device, object->texels, NULL);
    vkDestroyImage(run->device, object->image, NULL);
    vkDestroyBuffer(run->device, object->buffer, NULL);
    vkFreeMemory(run->device, object->image_memory, NULL);
    vkFreeMemory(run->device, object->buffer_memory, NULL);
}
