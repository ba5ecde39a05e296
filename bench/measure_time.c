/* measure_time TARGET CALLS FILE...: prints, for each file, the seconds that the best of CALLS translations took,
 * or nan if it is unsupported, and the output's size. TARGET is one of Weft's, `cross-glsl`, `cross-hlsl` or
 * `cross-msl` for SPIR-V to that language by SPIRV-Cross, or `vkd3d` for DXBC to SPIR-V by libvkd3d-shader.
 * With `hash-` before one of Weft's targets, only the source and its translation are hashed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <spirv_cross_c.h>
#include <vkd3d_shader.h>

#include "../cli/cli.h"
#include "input.h"

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

typedef struct CrossTarget {
    const char *name;
    spvc_backend backend;
    spvc_compiler_option options[2];
    unsigned values[2];
} CrossTarget;

/* Vulkan's GLSL needs no resources combined or renamed, so it is the least work. The others are Weft's versions. */
static const CrossTarget cross_targets[] = {
    {"cross-glsl",
     SPVC_BACKEND_GLSL,
     {SPVC_COMPILER_OPTION_GLSL_VERSION, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS},
     {450, 1}},
    {"cross-hlsl",
     SPVC_BACKEND_HLSL,
     {SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT},
     {51, 1}},
    {"cross-msl",
     SPVC_BACKEND_MSL,
     {SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_COMPILER_OPTION_MSL_PLATFORM},
     {20100, SPVC_MSL_PLATFORM_MACOS}}};

static const CrossTarget *find_cross_target(const char *name)
{
    for (size_t i = 0; i < sizeof cross_targets / sizeof *cross_targets; i++)
        if (!strcmp(name, cross_targets[i].name))
            return &cross_targets[i];
    return NULL;
}

static size_t cross_compile(spvc_context cross, const weft_source *source, const CrossTarget *target)
{
    spvc_parsed_ir ir;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *text;
    if (spvc_context_parse_spirv(cross, source->data, source->size / sizeof(SpvId), &ir) ||
        spvc_context_create_compiler(cross, target->backend, ir, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        spvc_compiler_create_compiler_options(compiler, &options) ||
        spvc_compiler_options_set_uint(options, target->options[0], target->values[0]) ||
        spvc_compiler_options_set_uint(options, target->options[1], target->values[1]) ||
        spvc_compiler_install_compiler_options(compiler, options) || spvc_compiler_compile(compiler, &text))
        die(source->name, spvc_context_get_last_error_string(cross));
    size_t size = strlen(text);
    spvc_context_release_allocations(cross);
    return size;
}

static size_t vkd3d_compile(const weft_source *source)
{
    struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                             .source = {source->data, source->size},
                                             .source_type = VKD3D_SHADER_SOURCE_DXBC_TPF,
                                             .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY};
    struct vkd3d_shader_code spirv;
    if (vkd3d_shader_compile(&info, &spirv, NULL) < 0)
        return 0;
    size_t size = spirv.size;
    vkd3d_shader_free_shader_code(&spirv);
    return size;
}

/* RDNA code has its shader info beside it. */
static void load_shader_info(weft_source *source, ShaderInfo *shader)
{
    char *path = format_string("%.*s.json", (int)(strrchr(source->name, '.') - source->name), source->name);
    weft_source json = load_source(path);
    const char *fault = parse_shader_info(json.data, json.size, shader);
    if (fault)
        die(path, fault);
    source->shader_info = &shader->info;
    free((void *)json.data);
    free(path);
}

static uint64_t fnv_1a(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return hash;
}

/* The hash has to go somewhere, or it would not be computed. */
static volatile uint64_t last_hash;

static size_t hash_both(const weft_source *source, const weft_result *output)
{
    last_hash = fnv_1a(fnv_1a(0xcbf29ce484222325, source->data, source->size), output->data, output->size);
    return output->size;
}

int main(int count, char **arguments)
{
    if (count < 4)
        die("usage", "measure_time TARGET CALLS FILE...");
    const CrossTarget *peer = find_cross_target(arguments[1]);
    bool is_vkd3d = !strcmp(arguments[1], "vkd3d");
    bool is_hash = !strncmp(arguments[1], "hash-", strlen("hash-"));
    weft_language language = weft_language_from_name(arguments[1] + (is_hash ? strlen("hash-") : 0));
    long calls = strtol(arguments[2], NULL, 10);
    weft_context *weft = weft_create(NULL);
    spvc_context cross;
    if (spvc_context_create(&cross))
        die("SPIRV-Cross", "cannot start");
    for (int i = 3; i < count; i++) {
        weft_source source = load_source(arguments[i]);
        ShaderInfo shader = {0};
        if (weft_language_from_path(source.name) == WEFT_RDNA)
            load_shader_info(&source, &shader);
        weft_result output =
            is_hash ? weft_translate(weft, &source, &(weft_target){.language = language}) : (weft_result){0};
        double best = NAN;
        size_t size = 0;
        for (long call = 0; call < calls; call++) {
            double start = now();
            if (peer)
                size = cross_compile(cross, &source, peer);
            else if (is_hash)
                size = hash_both(&source, &output);
            else
                size = is_vkd3d ? vkd3d_compile(&source) : translate(weft, &source, language);
            if (!size)
                break;
            best = fmin(best, now() - start);
        }
        printf("%.9f %zu\n", best, size);
        free((void *)source.data);
        free_shader_info(&shader);
    }
    spvc_context_destroy(cross);
    weft_destroy(weft);
    return 0;
}
