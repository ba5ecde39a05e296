#include "support/gl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include "support/gpu_run.h"

enum { LOG_SIZE = 2000, MOST_OBJECTS = 256 };

/* What one run has made, to be deleted at its end. */
typedef struct Run {
    GLuint program, buffers[MOST_OBJECTS], textures[MOST_OBJECTS], samplers[MOST_OBJECTS];
    GLsizei buffer_count, texture_count;
    const GpuBinding *storage[MOST_OBJECTS]; /* By buffer: where it is to be copied back to. */
    GpuResources resources;
} Run;

GlShader gl_translate(Blob source, const char *name, weft_target target)
{
    static weft_context *contexts[GL_SHADERS_KEPT];
    static uint32_t turn;
    weft_context **context = &contexts[turn++ % GL_SHADERS_KEPT];
    *context = *context ? *context : weft_create(NULL);
    target.language = WEFT_GLSL;
    weft_result result =
        weft_reflect(*context, &(weft_source){.data = source.data, .size = source.size, .name = name}, &target);
    if (result.status != WEFT_OK && result.status != WEFT_UNSUPPORTED)
        fail_msg("%s", result.message);
    return (GlShader){result.data, result.message, result.reflection};
}

static void enter_context(bool is_es)
{
    static EGLDisplay display;
    static EGLContext contexts[2];
    if (!display) {
        display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
        if (!eglInitialize(display, NULL, NULL))
            fail_msg("EGL cannot start; tools/install.sh installs it");
    }
    assert_true(eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, is_es ? 3 : 4, EGL_CONTEXT_MINOR_VERSION, is_es ? 2 : 5,
                                 EGL_NONE};
    if (!contexts[is_es])
        contexts[is_es] = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    assert_true(contexts[is_es] && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, contexts[is_es]));
}

static void attach_shader(GLuint program, GlShader shader)
{
    static const GLenum stages[] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
    if (!shader.text)
        fail_msg("%s", shader.message);
    GLuint object = glCreateShader(stages[lowest_bit(shader.reflection->entry_points[0]->stage)]);
    glShaderSource(object, 1, &shader.text, NULL);
    glCompileShader(object);
    GLint is_compiled = 0;
    char log[LOG_SIZE] = "";
    glGetShaderiv(object, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(object, sizeof log, NULL, log);
    if (!is_compiled)
        fail_msg("Mesa refuses the GLSL: %s", log);
    glAttachShader(program, object);
    glDeleteShader(object);
}

static const GpuBinding *bound_at(const Run *run, weft_slot slot, size_t element)
{
    for (const GpuBinding *at = run->resources.bindings; at < run->resources.bindings + run->resources.binding_count;
         at++)
        if (at->set == slot.group && at->binding == slot.binding && at->element == element)
            return at;
    fail_msg("nothing is bound at %u:%u", slot.group, slot.binding);
    return run->resources.bindings;
}

static GLuint make_buffer(Run *run, GLenum target, const void *data, size_t size)
{
    assert_true(run->buffer_count < MOST_OBJECTS);
    GLuint *buffer = &run->buffers[run->buffer_count++];
    glGenBuffers(1, buffer);
    glBindBuffer(target, *buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_COPY);
    return *buffer;
}

typedef struct Format {
    VkFormat vulkan;
    GLenum internal, channels, type;
} Format;

static Format format_of(VkFormat vulkan)
{
    static const Format formats[] = {{VK_FORMAT_R32G32B32A32_SFLOAT, GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                     {VK_FORMAT_R32G32B32A32_UINT, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
                                     {VK_FORMAT_R32G32B32A32_SINT, GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
                                     {VK_FORMAT_D32_SFLOAT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].vulkan == vulkan)
            return formats[i];
    fail_msg("the GL runner lacks format %d", vulkan);
    return formats[0];
}

/* A 1D image is made 2D, as ES wants it. */
static GLuint make_texture(Run *run, GpuImage image, const char *data)
{
    static const GLenum targets[] = {[GPU_2D] = GL_TEXTURE_2D,
                                     [GPU_2D_ARRAY] = GL_TEXTURE_2D_ARRAY,
                                     [GPU_1D] = GL_TEXTURE_2D,
                                     [GPU_1D_ARRAY] = GL_TEXTURE_2D_ARRAY,
                                     [GPU_3D] = GL_TEXTURE_3D,
                                     [GPU_CUBE] = GL_TEXTURE_CUBE_MAP,
                                     [GPU_CUBE_ARRAY] = GL_TEXTURE_CUBE_MAP_ARRAY};
    GLenum target = targets[image.shape];
    Format format = format_of(image.format);
    assert_true(run->texture_count < MOST_OBJECTS && image.samples <= 1);
    GLuint *texture = &run->textures[run->texture_count++];
    glGenTextures(1, texture);
    glBindTexture(target, *texture);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, (GLint)max_u32(image.levels, 1) - 1);
    for (GLint level = 0; level < (GLint)max_u32(image.levels, 1); level++) {
        GLsizei width = (GLsizei)max_u32(image.width >> level, 1), height = (GLsizei)max_u32(image.height >> level, 1);
        GLsizei layers = (GLsizei)max_u32(max_u32(image.depth >> level, image.layers), 1);
        size_t layer_size = (size_t)width * (size_t)height * gpu_texel_size(image.format);
        if (target != GL_TEXTURE_2D && target != GL_TEXTURE_CUBE_MAP)
            glTexImage3D(target, level, (GLint)format.internal, width, height, layers, 0, format.channels, format.type,
                         data);
        else
            for (GLenum face = 0; face < (GLenum)layers; face++)
                glTexImage2D(target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level,
                             (GLint)format.internal, width, height, 0, format.channels, format.type,
                             data + face * layer_size);
        data += (size_t)layers * layer_size;
    }
    return *texture;
}

static void bind_texture(Run *run, const GpuBinding *bound, const weft_descriptor *as, GLuint unit)
{
    static const GLint wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
    GpuSampler sampler = as->sampler ? bound_at(run, as->sampler->slot, as->sampler_element)->sampler : bound->sampler;
    glActiveTexture(GL_TEXTURE0 + unit);
    make_texture(run, bound->image, bound->data);
    GLuint *object = &run->samplers[run->texture_count - 1];
    glGenSamplers(1, object);
    glSamplerParameteri(*object, GL_TEXTURE_MAG_FILTER, sampler.filter ? GL_LINEAR : GL_NEAREST);
    glSamplerParameteri(*object, GL_TEXTURE_MIN_FILTER,
                        GL_NEAREST_MIPMAP_NEAREST + (GLint)(sampler.filter + 2 * sampler.mipmap_mode));
    for (uint32_t axis = 0; axis < 3; axis++)
        glSamplerParameteri(*object, axis < 2 ? GL_TEXTURE_WRAP_S + axis : GL_TEXTURE_WRAP_R,
                            wraps[sampler.address_mode]);
    if (as->sampler_type == WEFT_SAMPLER_COMPARISON) {
        glSamplerParameteri(*object, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(*object, GL_TEXTURE_COMPARE_FUNC, GL_NEVER + (GLint)sampler.compare);
    }
    glBindSampler(unit, *object);
}

/* Only a version that cannot declare its units is told them, so that a wrong declaration shows. */
static void bind_descriptor(Run *run, const weft_descriptor *source, const weft_descriptor *as, uint32_t element,
                            bool has_units)
{
    GLuint unit = as->slot.binding + element;
    const char *name = as->count > 1 ? formatted("%s[%u]", as->name, element) : as->name;
    GpuBinding constants = {.data = (void *)run->resources.push_constants, .size = run->resources.push_constant_size};
    const GpuBinding *bound =
        source->kind == WEFT_PUSH_CONSTANTS ? &constants : bound_at(run, source->slot, as->element + element);
    if (as->kind == WEFT_COMBINED_TEXTURE) {
        bind_texture(run, bound, as, unit);
        if (!has_units)
            glUniform1i(glGetUniformLocation(run->program, name), (GLint)unit);
        return;
    }
    assert_true(as->kind <= WEFT_STORAGE_BUFFER);
    GLenum target = as->kind == WEFT_STORAGE_BUFFER ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER;
    size_t size = target == GL_UNIFORM_BUFFER ? round_up(bound->size, 16) : bound->size;
    glBindBufferBase(target, unit, make_buffer(run, target, NULL, size));
    glBufferSubData(target, 0, (GLsizeiptr)bound->size, bound->data);
    run->storage[run->buffer_count - 1] = as->kind == WEFT_STORAGE_BUFFER ? bound : NULL;
    GLuint block = has_units ? GL_INVALID_INDEX : glGetUniformBlockIndex(run->program, name);
    if (block != GL_INVALID_INDEX)
        glUniformBlockBinding(run->program, block, unit);
}

static void bind_resources(Run *run, GlShader shader)
{
    const weft_reflection *reflection = shader.reflection;
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const weft_binding *binding = reflection->bindings[i];
        for (size_t j = 0; binding->source->kind != WEFT_SAMPLER && j < binding->target_count; j++)
            for (uint32_t element = 0; element < binding->targets[j]->count; element++)
                bind_descriptor(run, binding->source, binding->targets[j], element, strstr(shader.text, "binding = "));
    }
}

/* Returns the linker's complaint, or NULL. */
static const char *start_run(Run *run, const GlShader *shaders, uint32_t count, GpuResources resources)
{
    enter_context(shaders->text && strstr(shaders->reflection->target_version, "es"));
    *run = (Run){.program = glCreateProgram(), .resources = resources};
    for (uint32_t i = 0; i < count; i++)
        attach_shader(run->program, shaders[i]);
    GLint is_linked = 0;
    char log[LOG_SIZE] = "";
    glLinkProgram(run->program);
    glGetProgramiv(run->program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(run->program, sizeof log, NULL, log);
    if (!is_linked)
        return formatted("%.*s", (int)strcspn(log, "\n"), log);
    glUseProgram(run->program);
    for (uint32_t i = 0; i < count; i++)
        bind_resources(run, shaders[i]);
    return NULL;
}

static void finish_run(Run *run)
{
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    for (GLsizei i = 0; i < run->buffer_count; i++) {
        if (!run->storage[i])
            continue;
        glBindBuffer(GL_COPY_READ_BUFFER, run->buffers[i]);
        const void *mapped =
            glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)run->storage[i]->size, GL_MAP_READ_BIT);
        assert_non_null(mapped);
        memcpy(run->storage[i]->data, mapped, run->storage[i]->size);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
    glDeleteBuffers(run->buffer_count, run->buffers);
    glDeleteTextures(run->texture_count, run->textures);
    glDeleteSamplers(run->texture_count, run->samplers);
    glDeleteProgram(run->program);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void gl_compute(GlShader shader, GpuResources resources, const uint32_t groups[3])
{
    static Run run;
    const char *complaint = start_run(&run, &shader, 1, resources);
    if (complaint)
        fail_msg("%s", complaint);
    glDispatchCompute(max_u32(groups[0], 1), max_u32(groups[1], 1), max_u32(groups[2], 1));
    finish_run(&run);
}

static uint32_t attach_targets(Run *run, const GpuDraw *draw)
{
    enum { SPARE_UNIT = 79 };
    GLenum attachments[GPU_MAX_TARGETS];
    uint32_t count = 0;
    glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
    for (; count < GPU_MAX_TARGETS && draw->targets[count].format; count++) {
        const GpuTarget *target = &draw->targets[count];
        GLuint texture =
            make_texture(run, (GpuImage){target->format, .width = draw->width, .height = draw->height}, target->pixels);
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[count] = GL_COLOR_ATTACHMENT0 + count, GL_TEXTURE_2D,
                               texture, 0);
        uint32_t mask = target->blend ? target->blend->colorWriteMask : 15;
        glColorMaski(count, mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3 & 1);
    }
    GpuImage depths = {VK_FORMAT_D32_SFLOAT, .width = draw->width, .height = draw->height};
    if (draw->depths)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                               make_texture(run, depths, (const char *)draw->depths), 0);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glDrawBuffers((GLsizei)count, attachments);
    glViewport(0, 0, (GLsizei)draw->width, (GLsizei)draw->height);
    return count;
}

/* OpenGL takes flat values from a triangle's last vertex, so each triangle is turned to put its first there. */
static void draw_triangles(Run *run, const GpuDraw *draw, bool has_patches)
{
    uint32_t *indices = NEW(scratch_arena(), uint32_t, draw->vertex_count);
    for (uint32_t i = 0; i < draw->vertex_count; i++)
        indices[i] = draw->first_vertex + (has_patches ? i : i - i % 3 + (i + 1) % 3);
    make_buffer(run, GL_ELEMENT_ARRAY_BUFFER, indices, draw->vertex_count * sizeof *indices);
    for (const GpuVertexInput *input = draw->inputs; input < draw->inputs + draw->input_count; input++) {
        GLenum type = format_of(input->format).type;
        make_buffer(run, GL_ARRAY_BUFFER, input->data, input->size);
        glEnableVertexAttribArray(input->location);
        if (type == GL_FLOAT)
            glVertexAttribPointer(input->location, 4, type, GL_FALSE, 0, NULL);
        else
            glVertexAttribIPointer(input->location, 4, type, 0, NULL);
    }
    glFrontFace(GL_CW);
    glUniform1i(glGetUniformLocation(run->program, "weft_base_instance"), (GLint)draw->first_instance);
    glDrawElementsInstanced(has_patches ? GL_PATCHES : GL_TRIANGLES, (GLsizei)draw->vertex_count, GL_UNSIGNED_INT, NULL,
                            (GLsizei)max_u32(draw->instance_count, 1));
}

const char *gl_draw(const GlShader *shaders, uint32_t count, const GpuDraw *draw)
{
    static Run run;
    const char *complaint = start_run(&run, shaders, count, draw->resources);
    if (complaint)
        return complaint;
    GLuint framebuffer, vertices;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    uint32_t targets = attach_targets(&run, draw);
    draw_triangles(&run, draw, shaders[1].reflection->entry_points[0]->stage == WEFT_STAGE_TESS_CONTROL);
    for (uint32_t i = 0; i < targets; i++) {
        Format format = format_of(draw->targets[i].format);
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        glReadPixels(0, 0, (GLsizei)draw->width, (GLsizei)draw->height, format.channels, format.type,
                     draw->targets[i].pixels);
    }
    if (draw->depths) /* In ES this is NV_read_depth, which Mesa has. */
        glReadPixels(0, 0, (GLsizei)draw->width, (GLsizei)draw->height, GL_DEPTH_COMPONENT, GL_FLOAT, draw->depths);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteVertexArrays(1, &vertices);
    finish_run(&run);
    return NULL;
}
