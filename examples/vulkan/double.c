/* Translates WGSL as it starts, runs it on Vulkan, and prints "2 4 6 8 10 12 14 16".
 *
 *     cc double.c $(pkg-config --cflags --libs weft vulkan) -o double && ./double
 *
 * Reflection says where the buffer goes and what the entry point is called. Exiting frees the Vulkan objects. */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>
#include <weft.h>

static const char shader[] = "override factor: u32;\n"
                             "@group(0) @binding(3) var<storage, read_write> numbers: array<u32>;\n"
                             "@compute @workgroup_size(1) fn scale(@builtin(global_invocation_id) id: vec3u) {\n"
                             "    numbers[id.x] *= factor;\n"
                             "}\n";

enum { COUNT = 8, MOST_FAMILIES = 16 };

#define INFO(Type, TYPE, ...) \
    &(Vk##Type##Info) \
    { \
        .sType = VK_STRUCTURE_TYPE_##TYPE##_INFO, __VA_ARGS__ \
    }
#define CREATE(device, Type, TYPE, result, ...) \
    check(vkCreate##Type(device, INFO(Type##Create, TYPE##_CREATE, __VA_ARGS__), NULL, result), "create a " #Type)

static void check(VkResult result, const char *what)
{
    if (result >= VK_SUCCESS)
        return;
    fprintf(stderr, "Vulkan cannot %s: error %d\n", what, result);
    exit(1);
}

typedef struct Gpu {
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family;
} Gpu;

static Gpu open_gpu(void)
{
    VkInstance instance;
    VkApplicationInfo *application = INFO(Application, APPLICATION, .apiVersion = VK_API_VERSION_1_1);
    check(vkCreateInstance(INFO(InstanceCreate, INSTANCE_CREATE, .pApplicationInfo = application), NULL, &instance),
          "start");
    Gpu gpu = {0};
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu.physical);
    check(gpu.physical ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, "find a device");
    VkQueueFamilyProperties families[MOST_FAMILIES] = {0};
    vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &(uint32_t){MOST_FAMILIES}, families);
    while (gpu.family + 1 < MOST_FAMILIES && !(families[gpu.family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        gpu.family++;
    VkDeviceQueueCreateInfo *queue = INFO(DeviceQueueCreate, DEVICE_QUEUE_CREATE, .queueFamilyIndex = gpu.family,
                                          .queueCount = 1, .pQueuePriorities = &(float){1});
    CREATE(gpu.physical, Device, DEVICE, &gpu.device, .queueCreateInfoCount = 1, .pQueueCreateInfos = queue);
    return gpu;
}

static uint32_t *make_buffer(Gpu gpu, VkBuffer *buffer)
{
    CREATE(gpu.device, Buffer, BUFFER, buffer, .size = COUNT * sizeof(uint32_t),
           .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetBufferMemoryRequirements(gpu.device, *buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(gpu.physical, &kinds);
    uint32_t kind = 0; /* Vulkan promises that there is one. */
    while (!(needs.memoryTypeBits >> kind & 1) ||
           !(kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        kind++;
    VkDeviceMemory memory;
    VkMemoryAllocateInfo *wanted =
        INFO(MemoryAllocate, MEMORY_ALLOCATE, .allocationSize = needs.size, .memoryTypeIndex = kind);
    check(vkAllocateMemory(gpu.device, wanted, NULL, &memory), "allocate memory");
    check(vkBindBufferMemory(gpu.device, *buffer, memory, 0), "bind memory");
    void *mapped;
    check(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
    return mapped;
}

static VkDescriptorSet bind_buffer(VkDevice device, VkBuffer buffer, uint32_t binding, VkDescriptorSetLayout *layout)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    CREATE(device, DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, layout, .bindingCount = 1,
           .pBindings = &(VkDescriptorSetLayoutBinding){binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL});
    VkDescriptorPool pool;
    CREATE(device, DescriptorPool, DESCRIPTOR_POOL, &pool, .maxSets = 1, .poolSizeCount = 1,
           .pPoolSizes = &(VkDescriptorPoolSize){type, 1});
    VkDescriptorSet set;
    VkDescriptorSetAllocateInfo *wanted = INFO(DescriptorSetAllocate, DESCRIPTOR_SET_ALLOCATE, .descriptorPool = pool,
                                               .descriptorSetCount = 1, .pSetLayouts = layout);
    check(vkAllocateDescriptorSets(device, wanted, &set), "allocate a descriptor set");
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = binding,
                                  .descriptorCount = 1,
                                  .descriptorType = type,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return set;
}

static VkPipeline make_pipeline(VkDevice device, const weft_result *spirv, VkPipelineLayout layout)
{
    VkShaderModule module;
    CREATE(device, ShaderModule, SHADER_MODULE, &module, .codeSize = spirv->size, .pCode = spirv->data);
    VkPipelineShaderStageCreateInfo *stage =
        INFO(PipelineShaderStageCreate, PIPELINE_SHADER_STAGE_CREATE, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
             .module = module, .pName = spirv->reflection->entry_points[0]->target_name);
    VkPipeline pipeline;
    VkComputePipelineCreateInfo *wanted =
        INFO(ComputePipelineCreate, COMPUTE_PIPELINE_CREATE, .stage = *stage, .layout = layout);
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, wanted, NULL, &pipeline), "create a pipeline");
    return pipeline;
}

static void dispatch(Gpu gpu, VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set)
{
    VkCommandPool pool;
    CREATE(gpu.device, CommandPool, COMMAND_POOL, &pool, .queueFamilyIndex = gpu.family);
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo *wanted =
        INFO(CommandBufferAllocate, COMMAND_BUFFER_ALLOCATE, .commandPool = pool, .commandBufferCount = 1);
    check(vkAllocateCommandBuffers(gpu.device, wanted, &commands), "allocate commands");
    check(vkBeginCommandBuffer(commands, INFO(CommandBufferBegin, COMMAND_BUFFER_BEGIN, .flags = 0)), "record");
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, COUNT, 1, 1);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         NULL, 0, NULL);
    check(vkEndCommandBuffer(commands), "record");
    VkQueue queue;
    vkGetDeviceQueue(gpu.device, gpu.family, 0, &queue);
    VkSubmitInfo *work = INFO(Submit, SUBMIT, .commandBufferCount = 1, .pCommandBuffers = &commands);
    check(vkQueueSubmit(queue, 1, work, VK_NULL_HANDLE), "submit");
    check(vkQueueWaitIdle(queue), "finish");
}

int main(void)
{
    weft_context *weft = weft_create(NULL);
    weft_source source = {.data = shader, .size = sizeof shader - 1, .name = "scale.wgsl"};
    weft_target target = {.language = WEFT_SPIRV, .overrides = &(weft_override){"factor", 2}, .override_count = 1};
    weft_result spirv = weft_reflect(weft, &source, &target);
    fputs(spirv.message, stderr);
    if (spirv.status != WEFT_OK)
        return 1;

    Gpu gpu = open_gpu();
    VkBuffer buffer;
    uint32_t *numbers = make_buffer(gpu, &buffer);
    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i + 1;
    VkDescriptorSetLayout set_layout;
    uint32_t binding = spirv.reflection->bindings[0]->targets[0]->slot.binding;
    VkDescriptorSet set = bind_buffer(gpu.device, buffer, binding, &set_layout);
    VkPipelineLayout layout;
    CREATE(gpu.device, PipelineLayout, PIPELINE_LAYOUT, &layout, .setLayoutCount = 1, .pSetLayouts = &set_layout);
    dispatch(gpu, make_pipeline(gpu.device, &spirv, layout), layout, set);
    weft_destroy(weft);

    for (uint32_t i = 0; i < COUNT; i++)
        printf("%u%c", numbers[i], i + 1 < COUNT ? ' ' : '\n');
    return 0;
}
