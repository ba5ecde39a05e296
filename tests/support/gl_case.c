#include "support/gl.h"
#include "support/gpu_tool.h"

enum { MOST_CODE_WORDS = 1 << 18, PUSH_BYTES = 128 };

static void run_on_vulkan(const Case *c, const char *text)
{
    static uint32_t code[MOST_CODE_WORDS];
    const char *compile[] = {
        "glslangValidator", "--target-env", "vulkan1.1", "--quiet", "--stdin", "-S", "comp", "-o", "/dev/stdout", NULL};
    case_run(c, code, filter_through(compile, text, strlen(text), code, sizeof code));
}

static void run_on_gl(const Case *c, GlShader shader)
{
    uint32_t words[CASE_MAX_WORDS];
    memcpy(words, c->in, sizeof words);
    size_t bytes = c->word_count * sizeof *words;
    GpuBinding bindings[] = {{.binding = 0, .data = words, .size = bytes},
                             {.binding = 1, .data = words, .size = bytes}};
    gl_compute(shader, (GpuResources){bindings, 2, c->in, PUSH_BYTES}, c->groups);
    case_check(c, words);
}

bool case_run_as_glsl(const Case *c, Blob source, const char *version)
{
    bool is_vulkan = version && !strcmp(version, "vulkan");
    const char *name = source.data == c->text ? c->path : "translation";
    /* Debian's llvmpipe is older than some cases need, and only Vulkan can be given values that WebGPU refuses. */
    if (!is_vulkan && (c->mesa_version || (c->constant_count && strstr(c->text, "// vulkan only:"))))
        return false;
    weft_target target = {
        .overrides = c->overrides, .override_count = c->override_count, .flags = c->flags, .glsl_version = version};
    GlShader shader = is_vulkan ? gl_translate(source, name, target) : (GlShader){0};
    /* What could not stay a specialization constant has been warned about, and must be set now. */
    target.override_count += c->constant_count;
    if (!shader.text || *shader.message)
        shader = gl_translate(source, name, target);
    if (!shader.text || (!is_vulkan && strstr(shader.text, "#extension")))
        return false;
    if (is_vulkan)
        run_on_vulkan(c, shader.text);
    else
        run_on_gl(c, shader);
    return true;
}
