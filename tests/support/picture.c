#include "support/picture.h"

#include <math.h>
#include <stdio.h>

#include "support/picture_scene.h"

/* A driver may order or fuse arithmetic differently in the two shaders. */
static const float TOLERANCE = 1e-3f, RECOMPILED_TOLERANCE = 4e-3f;
/* Not zero, which is what an output that was never written may hold. */
static const float BACKGROUND = 0.123f;

static GpuShader compile_wgsl(const char *wgsl, const char *entry_point)
{
    Blob code = translated(wgsl, WEFT_SPIRV);
    return (GpuShader){.code = code.data, .size = code.size, .entry_point = entry_point};
}

GpuDraw start_picture(const Stage *stage, uint32_t scene, Canvas *canvas, Picture *picture)
{
    GpuVertexInput *inputs = canvas->inputs;
    VkPipelineColorBlendAttachmentState *masks = memset(canvas->masks, 0, sizeof canvas->masks);
    GpuDraw draw = {.inputs = inputs,
                    .vertex_count = PARTNER_VERTICES,
                    .first_instance = scene,
                    .width = PICTURE_SIDE,
                    .height = PICTURE_SIDE,
                    .depths = &picture->layers[DEPTH_LAYER][0].real};
    if (stage->is_vertex) {
        for (uint32_t i = 0; i < stage->inputs.end; i++)
            if (stage->inputs.at[i].number)
                inputs[draw.input_count++] = scene_vertices(i, stage->inputs.at[i].number, scene, stage->integer_limit);
        /* A shader with no attributes may look its vertices up in a short table. */
        draw.vertex_count = draw.input_count ? SCENE_VERTICES : 3;
        draw.first_instance = 0;
    }
    for (uint32_t layer = 0; layer < LAYERS; layer++)
        for (uint32_t i = 0; i < PIXELS * 4; i++)
            picture->layers[layer][i].real = BACKGROUND;
    for (uint32_t i = 0; i < stage->targets.end; i++) {
        masks[i].colorWriteMask = (1u << stage->targets.at[i].width) - 1;
        draw.targets[i] = (GpuTarget){vector_format(stage->targets.at[i].number), picture->layers[i], &masks[i]};
    }
    return draw;
}

static void draw_picture(const Stage *stage, GpuShader shader, uint32_t scene, bool is_target, Picture *picture)
{
    Canvas canvas;
    GpuDraw draw = start_picture(stage, scene, &canvas, picture);
    if (!stage->is_recompiled)
        specialize_for_scene(&shader, stage->reflection);
    draw.vertex = stage->is_vertex ? shader : stage->partner;
    draw.fragment = stage->is_vertex ? stage->partner : shader;
    draw.resources = scene_resources(stage->reflection, scene, is_target);
    gpu_draw(&draw);
}

static bool holds_floats(const Stage *stage, uint32_t layer)
{
    return layer == DEPTH_LAYER || stage->targets.at[layer].number == NUMBER_FLOAT;
}

bool is_close_colour(float a, float b)
{
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    return fabsf(a - b) <= TOLERANCE * (0.01f + fabsf(a));
}

bool is_roughly(float a, float b)
{
    return is_close_colour(a, b) || fabsf(a - b) <= RECOMPILED_TOLERANCE * (0.1f + fabsf(a));
}

static bool agree(const Stage *stage, uint32_t layer, Channel a, Channel b)
{
    return a.bits == b.bits ||
           (holds_floats(stage, layer) && (stage->is_recompiled ? is_roughly : is_close_colour)(a.real, b.real));
}

/* Colours that the comparison would take for the same count once. Depths count only where there are no colours. */
bool shows_something(const Stage *stage, const Picture *picture)
{
    uint32_t end = stage->targets.end ? stage->targets.end : LAYERS;
    for (uint32_t layer = stage->targets.end ? 0 : DEPTH_LAYER; layer < end; layer++)
        for (uint32_t channel = 0; channel < 4; channel++) {
            Channel seen[LEAST_COLOURS];
            uint32_t count = 0;
            for (uint32_t i = channel; i < PIXELS * 4; i += 4) {
                Channel next = picture->layers[layer][i];
                uint32_t j = 0;
                while (j < count && !agree(stage, layer, next, seen[j]))
                    j++;
                seen[j] = next;
                if (j == count && ++count == LEAST_COLOURS)
                    return true;
            }
        }
    return false;
}

/* NULL if there is none. */
static const char *describe_difference(const Stage *stage, const Picture *before, const Picture *after)
{
    const char *first = NULL;
    uint32_t count = 0, drawn = 0;
    for (uint32_t layer = 0; layer < LAYERS; layer++)
        for (uint32_t i = 0; i < PIXELS * 4; i++) {
            Channel a = before->layers[layer][i], b = after->layers[layer][i];
            drawn += a.real != BACKGROUND;
            if (agree(stage, layer, a, b) || count++)
                continue;
            first = layer == DEPTH_LAYER ? formatted("the depth of pixel %u", i)
                                         : formatted("channel %u of pixel %u of target %u", i % 4, i / 4, layer);
            first = formatted("%s was %g (%#x) and is %g (%#x)", first, a.real, a.bits, b.real, b.bits);
        }
    return count > (stage->is_recompiled ? drawn / OUTLIER_SHARE : 0) ? formatted("%u values differ; %s", count, first)
                                                                      : NULL;
}

PictureVerdict judge_pictures(const Stage *stage, uint32_t scene, const Picture *before, const Picture *after)
{
    const char *difference = describe_difference(stage, before, after);
    if (difference)
        return (PictureVerdict){PICTURE_DIFFERENT, formatted("scene %u: %s", scene, difference)};
    return (PictureVerdict){shows_something(stage, before) ? PICTURE_SAME : PICTURE_FLAT, ""};
}

/* Returns why the shader cannot be drawn, or NULL. */
static const char *set_stage(Stage *stage, const weft_reflection *reflection)
{
    const weft_entry_point *entry = reflection->entry_points[0];
    Locations outputs = locations_of(entry->outputs, entry->output_count);
    *stage = (Stage){.reflection = reflection,
                     .is_vertex = entry->stage == WEFT_STAGE_VERTEX,
                     .integer_limit = integer_limit(reflection),
                     .inputs = locations_of(entry->inputs, entry->input_count),
                     .targets = outputs};
    if (outputs.has_other_numbers || stage->inputs.has_other_numbers)
        return "a varying that is not 32 bits wide";
    if (stage->is_vertex)
        stage->targets = (Locations){.at = {{NUMBER_FLOAT, 4}}, .end = 1};
    assert_true(stage->targets.end <= GPU_MAX_TARGETS);
    stage->partner = compile_wgsl(
        stage->is_vertex ? fragment_partner(&outputs) : vertex_partner(&stage->inputs, stage->integer_limit), NULL);
    return unbindable(reflection);
}

static PictureVerdict compare(Blob spirv, Blob translation, const weft_reflection *reflection, bool is_recompiled)
{
    static Picture before, after;
    Stage stage;
    const char *obstacle = set_stage(&stage, reflection);
    if (obstacle)
        return (PictureVerdict){PICTURE_UNDRAWABLE, obstacle};
    stage.is_recompiled = is_recompiled;
    const weft_entry_point *entry = reflection->entry_points[0];
    GpuShader original = {.code = spirv.data, .size = spirv.size, .entry_point = entry->name};
    uint32_t scene = 0;
    draw_picture(&stage, original, scene, false, &before);
    while (!shows_something(&stage, &before) && scene + 1 < SCENES)
        draw_picture(&stage, original, ++scene, false, &before);
    GpuShader translated_shader = {
        .code = translation.data, .size = translation.size, .entry_point = is_recompiled ? NULL : entry->target_name};
    draw_picture(&stage, translated_shader, scene, true, &after);
    return judge_pictures(&stage, scene, &before, &after);
}

PictureVerdict compare_spirv_pictures(Blob spirv, Blob translation, const weft_reflection *reflection)
{
    return compare(spirv, translation, reflection, false);
}

PictureVerdict compare_recompiled_pictures(Blob original, Blob recompiled, const weft_reflection *reflection)
{
    return compare(original, recompiled, reflection, true);
}

PictureVerdict compare_pictures(Blob spirv, const char *wgsl, const weft_reflection *reflection)
{
    return compare_spirv_pictures(spirv, translated(wgsl, WEFT_SPIRV), reflection);
}

void print_verdict(PictureVerdict verdict)
{
    static const char *const outcome_words[] = {[PICTURE_SAME] = "same",
                                                [PICTURE_DIFFERENT] = "different",
                                                [PICTURE_FLAT] = "flat",
                                                [PICTURE_UNDRAWABLE] = "undrawable"};
    printf("%s\t%s\n", outcome_words[verdict.outcome], verdict.detail);
    fflush(stdout);
}
