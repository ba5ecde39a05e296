/* Draws a vertex and a fragment shader as SPIR-V on lavapipe, and as GLSL on llvmpipe. */
#include "support/gl.h"
#include "support/picture.h"
#include "support/picture_scene.h"

typedef struct Pair {
    Blob spirv[2];
    GlShader glsl[2];
    Stage stage;
} Pair;

/* Where both stages have a buffer, one may declare only the start of it. */
static GpuResources merged_resources(const Pair *pair, uint32_t scene)
{
    GpuResources all = scene_resources(pair->glsl[0].reflection, scene, false);
    GpuResources more = scene_resources(pair->glsl[1].reflection, scene, false);
    GpuBinding *list = (GpuBinding *)all.bindings;
    for (const GpuBinding *next = more.bindings; next < more.bindings + more.binding_count; next++) {
        GpuBinding *same = list;
        while (same < list + all.binding_count &&
               (same->set != next->set || same->binding != next->binding || same->element != next->element))
            same++;
        assert_true(same < list + GPU_MAX_BINDINGS);
        if (same == list + all.binding_count)
            list[all.binding_count++] = *next;
        else if (same->type != next->type)
            return (GpuResources){0};
        else if (same->size < next->size)
            *same = *next;
    }
    if (more.push_constant_size > all.push_constant_size) {
        all.push_constants = more.push_constants;
        all.push_constant_size = more.push_constant_size;
    }
    return all;
}

static GpuShader original(const Pair *pair, uint32_t index)
{
    return (GpuShader){.code = pair->spirv[index].data,
                       .size = pair->spirv[index].size,
                       .entry_point = pair->glsl[index].reflection->entry_points[0]->name};
}

/* Returns why it cannot be drawn, or NULL. */
static const char *draw_pair(const Pair *pair, uint32_t scene, bool is_glsl, Picture *picture)
{
    Canvas canvas;
    GpuDraw draw = start_picture(&pair->stage, scene, &canvas, picture);
    draw.vertex = original(pair, 0);
    draw.fragment = original(pair, 1);
    draw.resources = merged_resources(pair, scene);
    if (!draw.resources.bindings)
        return "the stages disagree about a binding";
    if (is_glsl)
        return gl_draw(pair->glsl, 2, &draw);
    gpu_draw(&draw);
    return NULL;
}

static Locations side_of(GlShader shader, bool is_input)
{
    const weft_entry_point *entry = shader.reflection->entry_points[0];
    return is_input ? locations_of(entry->inputs, entry->input_count)
                    : locations_of(entry->outputs, entry->output_count);
}

static const char *beyond_the_runner(const weft_reflection *reflection)
{
    for (size_t i = 0; i < reflection->binding_count; i++)
        for (size_t j = 0; j < reflection->bindings[i]->target_count; j++) {
            const weft_descriptor *as = reflection->bindings[i]->targets[j];
            if (as->is_multisampled || as->kind > WEFT_COMBINED_TEXTURE || as->access & WEFT_WRITE)
                return "a kind of resource that the GL runner lacks";
        }
    return unbindable(reflection);
}

static const char *set_pair(Pair *pair, const char *version)
{
    weft_target target = {.glsl_version = version, .flags = WEFT_GL_DEPTH_RANGE};
    uint32_t first = !pair->spirv[0].size;
    for (uint32_t turn = 0; turn < 2; turn++) {
        uint32_t index = first ^ turn;
        if (!pair->spirv[index].size) {
            Locations facing = side_of(pair->glsl[first], first);
            const char *partner = first ? vertex_partner(&facing, integer_limit(pair->glsl[first].reflection))
                                        : fragment_partner(&facing);
            pair->spirv[index] = translated(partner, WEFT_SPIRV);
        }
        pair->glsl[index] = gl_translate(pair->spirv[index], "shader", target);
        if (!pair->glsl[index].text)
            return formatted("%.*s", (int)strcspn(pair->glsl[index].message, "\n"), pair->glsl[index].message);
        if (strstr(pair->glsl[index].text, "GL_OVR_multiview"))
            return "llvmpipe has no multiview";
        if (beyond_the_runner(pair->glsl[index].reflection))
            return beyond_the_runner(pair->glsl[index].reflection);
    }
    pair->stage = (Stage){.is_vertex = !first,
                          .integer_limit = integer_limit(pair->glsl[0].reflection),
                          .inputs = side_of(pair->glsl[0], true),
                          .targets = side_of(pair->glsl[1], false)};
    Locations given = side_of(pair->glsl[0], false), taken = side_of(pair->glsl[1], true);
    for (uint32_t i = 0; i < taken.end; i++)
        if (taken.at[i].number && (taken.at[i].number != given.at[i].number || taken.at[i].width > given.at[i].width))
            return "the fragment shader reads what the vertex shader does not write";
    return NULL;
}

PictureVerdict compare_glsl_pictures(Blob vertex, Blob fragment, const char *version)
{
    static Picture before, after;
    Pair pair = {.spirv = {vertex, fragment}};
    const char *obstacle = set_pair(&pair, version);
    uint32_t scene = 0;
    obstacle = obstacle ? obstacle : draw_pair(&pair, scene, false, &before);
    if (obstacle)
        return (PictureVerdict){PICTURE_UNDRAWABLE, obstacle};
    while (!shows_something(&pair.stage, &before) && scene + 1 < SCENES)
        draw_pair(&pair, ++scene, false, &before);
    const char *complaint = draw_pair(&pair, scene, true, &after);
    return complaint ? (PictureVerdict){PICTURE_DIFFERENT, complaint}
                     : judge_pictures(&pair.stage, scene, &before, &after);
}
