/* The Vulkan runner's draws: one render pass, one pipeline, one call. */
#include "support/gpu_run.h"

enum { MAX_ATTACHMENTS = 2 * GPU_MAX_TARGETS + 1, MAX_INPUTS = 16 };

typedef struct Attachments {
    VkAttachmentDescription descriptions[MAX_ATTACHMENTS];
    VkImageView views[MAX_ATTACHMENTS];
    uint32_t count;
} Attachments;

static uint32_t target_count(const GpuDraw *draw)
{
    uint32_t count = 0;
    while (count < GPU_MAX_TARGETS && draw->targets[count].format)
        count++;
    return count;
}

static VkExtent2D extent_of(const GpuDraw *draw)
{
    return (VkExtent2D){at_least_one(draw->width), at_least_one(draw->height)};
}

static VkAttachmentReference attach(GpuRun *run, Attachments *all, GpuImage image, void *pixels)
{
    VkImageUsageFlags usage = image.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                                   : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    GpuObject *object = gpu_add_image(run, image, usage, pixels);
    object->result = pixels;
    all->views[all->count] = object->view;
    all->descriptions[all->count] =
        (VkAttachmentDescription){.format = image.format,
                                  .samples = (VkSampleCountFlagBits)at_least_one(image.samples),
                                  .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                  .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                  .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                  .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    return (VkAttachmentReference){all->count++, VK_IMAGE_LAYOUT_GENERAL};
}

static void make_pass(GpuRun *run, const GpuDraw *draw)
{
    Attachments all = {0};
    VkAttachmentReference colours[GPU_MAX_TARGETS], resolved[GPU_MAX_TARGETS], depth;
    VkSubpassDescription subpass = {.colorAttachmentCount = target_count(draw), .pColorAttachments = colours};
    for (uint32_t i = 0; i < subpass.colorAttachmentCount; i++) {
        GpuImage image = {.format = draw->targets[i].format, .width = draw->width, .height = draw->height};
        colours[i] = resolved[i] = attach(run, &all, image, draw->targets[i].pixels);
        if (draw->samples > 1) {
            image.samples = draw->samples;
            colours[i] = attach(run, &all, image, NULL);
            subpass.pResolveAttachments = resolved;
        }
    }
    if (draw->depths) {
        assert_true(draw->samples <= 1);
        GpuImage image = {.format = VK_FORMAT_D32_SFLOAT, .width = draw->width, .height = draw->height};
        depth = attach(run, &all, image, draw->depths);
        subpass.pDepthStencilAttachment = &depth;
    }
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = all.count,
                                   .pAttachments = all.descriptions,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    assert_vulkan(vkCreateRenderPass(run->device, &pass, NULL, &run->pass));
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = run->pass,
                                           .attachmentCount = all.count,
                                           .pAttachments = all.views,
                                           .width = extent_of(draw).width,
                                           .height = extent_of(draw).height,
                                           .layers = 1};
    assert_vulkan(vkCreateFramebuffer(run->device, &framebuffer, NULL, &run->framebuffer));
}

static void make_pipeline(GpuRun *run, const GpuDraw *draw, const VkPipelineVertexInputStateCreateInfo *inputs)
{
    /* In the order of Vulkan's bits. */
    const GpuShader *shaders[GPU_MAX_STAGES] = {&draw->vertex, &draw->tess_control, &draw->tess_evaluation,
                                                &draw->geometry, &draw->fragment};
    VkPipelineShaderStageCreateInfo stages[GPU_MAX_STAGES];
    uint32_t stage_count = 0;
    for (uint32_t i = 0; i < GPU_MAX_STAGES; i++)
        if (shaders[i]->code)
            stages[stage_count++] = gpu_add_stage(run, shaders[i], (VkShaderStageFlagBits)(1u << i));
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = draw->tess_control.code ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                    : draw->draws_points    ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                                            : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
    VkExtent2D extent = extent_of(draw);
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){.width = (float)extent.width, .height = (float)extent.height, .maxDepth = 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = extent}};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)at_least_one(draw->samples)};
    VkPipelineDepthStencilStateCreateInfo depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = draw->depths != NULL,
                                                   .depthWriteEnable = draw->depths != NULL,
                                                   .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    VkPipelineColorBlendAttachmentState blends[GPU_MAX_TARGETS];
    for (uint32_t i = 0; i < GPU_MAX_TARGETS; i++)
        blends[i] = draw->targets[i].blend ? *draw->targets[i].blend
                                           : (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = target_count(draw),
                                                 .pAttachments = blends};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = stage_count,
                                         .pStages = stages,
                                         .pVertexInputState = inputs,
                                         .pInputAssemblyState = &assembly,
                                         .pTessellationState = &tessellation,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &rasterization,
                                         .pMultisampleState = &multisample,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .layout = run->layout,
                                         .renderPass = run->pass};
    assert_vulkan(vkCreateGraphicsPipelines(run->device, VK_NULL_HANDLE, 1, &info, NULL, &run->pipeline));
}

void gpu_draw(const GpuDraw *draw)
{
    GpuRun run;
    gpu_begin(&run, &draw->resources, VK_PIPELINE_BIND_POINT_GRAPHICS);
    VkVertexInputBindingDescription buffers[MAX_INPUTS];
    VkVertexInputAttributeDescription attributes[MAX_INPUTS];
    assert_true(draw->input_count <= MAX_INPUTS);
    for (uint32_t i = 0; i < draw->input_count; i++) {
        const GpuVertexInput *input = &draw->inputs[i];
        VkVertexInputRate rate = input->per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX;
        buffers[i] = (VkVertexInputBindingDescription){i, gpu_texel_size(input->format), rate};
        attributes[i] = (VkVertexInputAttributeDescription){input->location, i, input->format, 0};
        const GpuObject *object = gpu_add_buffer(&run, input->data, input->size);
        vkCmdBindVertexBuffers(run.commands, i, 1, &object->buffer, &(VkDeviceSize){0});
    }
    VkPipelineVertexInputStateCreateInfo inputs = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .vertexBindingDescriptionCount = draw->input_count,
                                                   .pVertexBindingDescriptions = buffers,
                                                   .vertexAttributeDescriptionCount = draw->input_count,
                                                   .pVertexAttributeDescriptions = attributes};
    make_pass(&run, draw);
    make_pipeline(&run, draw, &inputs);
    gpu_barrier(&run);
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = run.pass,
                                   .framebuffer = run.framebuffer,
                                   .renderArea.extent = extent_of(draw)};
    vkCmdBeginRenderPass(run.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(run.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, run.pipeline);
    vkCmdDraw(run.commands, at_least_one(draw->vertex_count), at_least_one(draw->instance_count), draw->first_vertex,
              draw->first_instance);
    vkCmdEndRenderPass(run.commands);
    gpu_finish(&run);
}
