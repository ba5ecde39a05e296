/* The Vulkan runner: bindings, shader stages, submission, and compute. */
#include <string.h>

#include "support/gpu_run.h"
#include "support/gpu_tool.h"

static const VkDescriptorType descriptor_types[] = {[GPU_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                    [GPU_UNIFORM] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                                    [GPU_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                                    [GPU_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                                    [GPU_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
                                                    [GPU_IMAGE_AND_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                                    [GPU_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                                    [GPU_STORAGE_TEXEL_BUFFER] =
                                                        VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER};
enum { DESCRIPTOR_TYPE_COUNT = sizeof descriptor_types / sizeof *descriptor_types };

static void validate(const void *code, size_t size, bool has_scalar_layout)
{
    uint32_t header[2] = {0};
    assert_true(size >= sizeof header);
    memcpy(header, code, sizeof header);
    const char *environment = header[1] <= 0x10300 ? "vulkan1.1" : header[1] <= 0x10500 ? "vulkan1.2" : "vulkan1.3";
    const char *layout = has_scalar_layout ? "--scalar-block-layout" : NULL;
    filter_through((const char *[]){"spirv-val", "--target-env", environment, "-", layout, NULL}, code, size, NULL, 0);
}

void gpu_validate(const void *code, size_t size)
{
    validate(code, size, false);
}

static VkSampler make_sampler(const GpuRun *run, GpuSampler sampler)
{
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = sampler.filter,
                                .minFilter = sampler.filter,
                                .mipmapMode = sampler.mipmap_mode,
                                .addressModeU = sampler.address_mode,
                                .addressModeV = sampler.address_mode,
                                .addressModeW = sampler.address_mode,
                                .compareEnable = sampler.compare != VK_COMPARE_OP_NEVER,
                                .compareOp = sampler.compare,
                                .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler made = VK_NULL_HANDLE;
    assert_vulkan(vkCreateSampler(run->device, &info, NULL, &made));
    return made;
}

static GpuObject *add_bound_object(GpuRun *run, const GpuBinding *binding)
{
    if (binding->type == GPU_SAMPLER)
        return gpu_add_object(run);
    if (binding->type == GPU_STORAGE || binding->type == GPU_UNIFORM)
        return gpu_add_buffer(run, binding->data, binding->size);
    if (binding->type >= GPU_TEXEL_BUFFER)
        return gpu_add_texel_buffer(run, binding->image.format, binding->data, binding->size);
    if (binding->image.samples <= 1)
        assert_int_equal(binding->size, gpu_image_size(binding->image));
    VkImageUsageFlags usage =
        binding->type == GPU_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    return gpu_add_image(run, binding->image, usage, binding->data);
}

static void write_descriptor(GpuRun *run, const GpuBinding *binding, VkDescriptorSet set)
{
    GpuObject *object = add_bound_object(run, binding);
    if (binding->type == GPU_SAMPLER || binding->type == GPU_IMAGE_AND_SAMPLER)
        object->sampler = make_sampler(run, binding->sampler);
    if (gpu_is_storage(binding->type))
        object->result = binding->data;
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = binding->binding,
                                  .dstArrayElement = binding->element,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor_types[binding->type],
                                  .pImageInfo =
                                      &(VkDescriptorImageInfo){object->sampler, object->view, VK_IMAGE_LAYOUT_GENERAL},
                                  .pBufferInfo = &(VkDescriptorBufferInfo){object->buffer, 0, object->size},
                                  .pTexelBufferView = &object->texels};
    vkUpdateDescriptorSets(run->device, 1, &write, 0, NULL);
}

/* Returns the number of sets. */
static uint32_t make_layout(GpuRun *run, const GpuResources *resources, VkShaderStageFlags stages)
{
    VkDescriptorSetLayoutBinding entries[GPU_MAX_SETS][GPU_MAX_BINDINGS];
    uint32_t counts[GPU_MAX_SETS] = {0}, set_count = 1;
    assert_true(resources->binding_count <= GPU_MAX_BINDINGS);
    for (uint32_t i = 0; i < resources->binding_count; i++) {
        const GpuBinding *binding = &resources->bindings[i];
        assert_true(binding->set < GPU_MAX_SETS);
        counts[binding->set] += !binding->element;
        entries[binding->set][counts[binding->set] - 1] = (VkDescriptorSetLayoutBinding){
            binding->binding, descriptor_types[binding->type], binding->element + 1, stages, NULL};
        if (binding->set >= set_count)
            set_count = binding->set + 1;
    }
    for (uint32_t set = 0; set < set_count; set++) {
        VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = counts[set],
                                                .pBindings = entries[set]};
        assert_vulkan(vkCreateDescriptorSetLayout(run->device, &info, NULL, &run->set_layouts[set]));
    }
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = set_count,
                                       .pSetLayouts = run->set_layouts,
                                       .pushConstantRangeCount = resources->push_constant_size != 0,
                                       .pPushConstantRanges =
                                           &(VkPushConstantRange){stages, 0, resources->push_constant_size}};
    assert_vulkan(vkCreatePipelineLayout(run->device, &info, NULL, &run->layout));
    return set_count;
}

static void allocate_sets(GpuRun *run, VkDescriptorSet *sets, uint32_t count)
{
    VkDescriptorPoolSize sizes[DESCRIPTOR_TYPE_COUNT];
    for (uint32_t i = 0; i < DESCRIPTOR_TYPE_COUNT; i++)
        sizes[i] = (VkDescriptorPoolSize){descriptor_types[i], GPU_MAX_BINDINGS};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = count,
                                       .poolSizeCount = DESCRIPTOR_TYPE_COUNT,
                                       .pPoolSizes = sizes};
    assert_vulkan(vkCreateDescriptorPool(run->device, &pool, NULL, &run->descriptor_pool));
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = run->descriptor_pool,
                                        .descriptorSetCount = count,
                                        .pSetLayouts = run->set_layouts};
    assert_vulkan(vkAllocateDescriptorSets(run->device, &info, sets));
}

static void begin_commands(GpuRun *run)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    assert_vulkan(vkCreateCommandPool(run->device, &pool, NULL, &run->command_pool));
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = run->command_pool,
                                          .commandBufferCount = 1};
    assert_vulkan(vkAllocateCommandBuffers(run->device, &buffer, &run->commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_vulkan(vkBeginCommandBuffer(run->commands, &begin));
}

void gpu_begin(GpuRun *run, const GpuResources *resources, VkPipelineBindPoint bind_point)
{
    *run = (GpuRun){.device = gpu_device()};
    begin_commands(run);
    VkShaderStageFlags stages =
        bind_point == VK_PIPELINE_BIND_POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_ALL_GRAPHICS;
    uint32_t set_count = make_layout(run, resources, stages);
    VkDescriptorSet sets[GPU_MAX_SETS];
    allocate_sets(run, sets, set_count);
    for (uint32_t i = 0; i < resources->binding_count; i++)
        write_descriptor(run, &resources->bindings[i], sets[resources->bindings[i].set]);
    vkCmdBindDescriptorSets(run->commands, bind_point, run->layout, 0, set_count, sets, 0, NULL);
    if (resources->push_constant_size)
        vkCmdPushConstants(run->commands, run->layout, stages, 0, resources->push_constant_size,
                           resources->push_constants);
}

VkPipelineShaderStageCreateInfo gpu_add_stage(GpuRun *run, const GpuShader *shader, VkShaderStageFlagBits stage)
{
    validate(shader->code, shader->size, shader->has_scalar_layout);
    struct GpuStage *made = &run->stages[run->stage_count++];
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = shader->size, .pCode = shader->code};
    assert_vulkan(vkCreateShaderModule(run->device, &info, NULL, &made->module));
    assert_true(shader->constant_count <= GPU_MAX_CONSTANTS);
    for (uint32_t i = 0; i < shader->constant_count; i++) {
        GpuConstant constant = shader->constants[i];
        uint32_t offset = (uint32_t)(i * sizeof constant + offsetof(GpuConstant, bits));
        made->entries[i] = (VkSpecializationMapEntry){constant.id, offset, constant.size ? constant.size : 4};
    }
    made->specialization = (VkSpecializationInfo){shader->constant_count, made->entries,
                                                  shader->constant_count * sizeof(GpuConstant), shader->constants};
    return (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage,
                                             .module = made->module,
                                             .pName = shader->entry_point ? shader->entry_point : "main",
                                             .pSpecializationInfo = &made->specialization};
}

static void destroy_run(const GpuRun *run)
{
    vkDestroyCommandPool(run->device, run->command_pool, NULL);
    vkDestroyPipeline(run->device, run->pipeline, NULL);
    vkDestroyFramebuffer(run->device, run->framebuffer, NULL);
    vkDestroyRenderPass(run->device, run->pass, NULL);
    vkDestroyDescriptorPool(run->device, run->descriptor_pool, NULL);
    vkDestroyPipelineLayout(run->device, run->layout, NULL);
    for (uint32_t i = 0; i < GPU_MAX_SETS; i++)
        vkDestroyDescriptorSetLayout(run->device, run->set_layouts[i], NULL);
    for (uint32_t i = 0; i < run->stage_count; i++)
        vkDestroyShaderModule(run->device, run->stages[i].module, NULL);
    for (uint32_t i = 0; i < run->object_count; i++)
        gpu_destroy_object(run, &run->objects[i]);
}

void gpu_finish(GpuRun *run)
{
    const GpuObject *end = run->objects + run->object_count;
    gpu_barrier(run);
    for (const GpuObject *object = run->objects; object < end; object++)
        if (object->result && object->image)
            gpu_read_image(run, object);
    assert_vulkan(vkEndCommandBuffer(run->commands));
    VkQueue queue = VK_NULL_HANDLE;
    vkGetDeviceQueue(run->device, 0, 0, &queue);
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &run->commands};
    assert_vulkan(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    assert_vulkan(vkQueueWaitIdle(queue));
    for (const GpuObject *object = run->objects; object < end; object++)
        if (object->result)
            memcpy(object->result, object->mapped, object->size);
    destroy_run(run);
}

void gpu_compute(const GpuCompute *compute)
{
    GpuRun run;
    gpu_begin(&run, &compute->resources, VK_PIPELINE_BIND_POINT_COMPUTE);
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = gpu_add_stage(&run, &compute->shader, VK_SHADER_STAGE_COMPUTE_BIT),
                                        .layout = run.layout};
    assert_vulkan(vkCreateComputePipelines(run.device, VK_NULL_HANDLE, 1, &info, NULL, &run.pipeline));
    gpu_barrier(&run);
    vkCmdBindPipeline(run.commands, VK_PIPELINE_BIND_POINT_COMPUTE, run.pipeline);
    vkCmdDispatch(run.commands, at_least_one(compute->groups[0]), at_least_one(compute->groups[1]),
                  at_least_one(compute->groups[2]));
    gpu_finish(&run);
}
