/* The picture check for a compute shader: what it leaves in its buffers and storage images is its picture. */
#include <stdlib.h>

#include "support/picture.h"
#include "support/picture_scene.h"

enum { SCENES = 4, LEAST_NEW_WORDS = 16, GROUPS = 2 };

static GpuResources dispatch(Blob spirv, const weft_reflection *reflection, uint32_t scene, bool is_target)
{
    GpuResources resources = scene_resources(reflection, scene, is_target);
    for (size_t i = 0; !is_target && i < reflection->binding_count; i++)
        for (uint32_t j = 0; j < resources.binding_count; j++) {
            const weft_descriptor *source = reflection->bindings[i]->source;
            GpuBinding *bound = (GpuBinding *)&resources.bindings[j];
            if (source->kind != WEFT_STORAGE_BUFFER || bound->binding != source->slot.binding)
                continue;
            bound->type = source->access == WEFT_READ ? GPU_TEXEL_BUFFER : GPU_STORAGE_TEXEL_BUFFER;
            bound->image.format = VK_FORMAT_R32_UINT;
        }
    gpu_compute(
        &(GpuCompute){.shader = {.code = spirv.data, .size = spirv.size}, .resources = resources, .groups = {GROUPS}});
    return resources;
}

/* Whether it has written enough different values. */
static bool shows_something(GpuResources first, GpuResources last)
{
    uint32_t seen[LEAST_NEW_WORDS], count = 0;
    for (uint32_t i = 0; i < last.binding_count; i++) {
        const uint32_t *before = first.bindings[i].data, *after = last.bindings[i].data;
        for (size_t at = 0; at < last.bindings[i].size / sizeof *after; at++) {
            uint32_t j = 0;
            while (j < count && seen[j] != after[at])
                j++;
            seen[j] = after[at];
            if (before[at] != after[at] && j == count && ++count == LEAST_NEW_WORDS)
                return true;
        }
    }
    return false;
}

/* A word of no known type may be a float, unless it is so small that it is surely an integer. */
static bool is_same_word(VkFormat format, uint32_t a, uint32_t b)
{
    enum { FLOAT_EXPONENT = 0x7f800000 };
    if (format == VK_FORMAT_R8G8B8A8_UNORM) {
        bool is_close = true;
        for (uint32_t shift = 0; shift < 32; shift += 8)
            is_close &= abs((int)(a >> shift & UINT8_MAX) - (int)(b >> shift & UINT8_MAX)) <= 1;
        return is_close;
    }
    float reals[2];
    memcpy(reals, (uint32_t[]){a, b}, sizeof reals);
    return a == b || (((a | b) & FLOAT_EXPONENT || !((a | b) << 1)) && is_close_colour(reals[0], reals[1]));
}

static const char *describe_difference(const GpuBinding *before, const GpuBinding *after)
{
    const uint32_t *a = before->data, *b = after->data;
    assert_int_equal(before->size, after->size);
    for (size_t at = 0; at < before->size / sizeof *a; at++)
        if (!is_same_word(before->image.format, a[at], b[at]))
            return formatted("word %u of binding %u was %#x and is %#x", (uint32_t)at, before->binding, a[at], b[at]);
    return NULL;
}

PictureVerdict compare_dispatches(Blob spirv, Blob translation, const weft_reflection *reflection)
{
    const char *obstacle = unbindable(reflection);
    if (obstacle)
        return (PictureVerdict){PICTURE_UNDRAWABLE, obstacle};
    uint32_t scene = 0;
    GpuResources before = dispatch(spirv, reflection, scene, false);
    while (!shows_something(scene_resources(reflection, scene, false), before) && scene + 1 < SCENES)
        before = dispatch(spirv, reflection, ++scene, false);
    GpuResources after = dispatch(translation, reflection, scene, true);
    for (const GpuBinding *a = before.bindings; a < before.bindings + before.binding_count; a++)
        for (const GpuBinding *b = after.bindings; b < after.bindings + after.binding_count; b++) {
            bool is_pair =
                gpu_is_storage(a->type) && a->set == b->set && a->binding == b->binding && a->element == b->element;
            const char *difference = is_pair ? describe_difference(a, b) : NULL;
            if (difference)
                return (PictureVerdict){PICTURE_DIFFERENT, formatted("scene %u: %s", scene, difference)};
        }
    return (PictureVerdict){
        shows_something(scene_resources(reflection, scene, false), before) ? PICTURE_SAME : PICTURE_FLAT, ""};
}
