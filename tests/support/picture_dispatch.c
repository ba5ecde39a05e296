/* The picture check for a compute shader: what it leaves in its buffers and storage images is its picture. */
#include <stdlib.h>

#include "base/number.h"
#include "support/picture.h"
#include "support/picture_scene.h"

enum { LEAST_NEW_WORDS = 16, GROUPS = 2 };

static GpuResources dispatch(Blob spirv, const weft_reflection *reflection, uint32_t scene, bool is_target,
                             bool is_recompiled)
{
    GpuResources resources = scene_resources(reflection, scene, is_target);
    for (size_t i = 0; !is_target && !is_recompiled && i < reflection->binding_count; i++)
        for (uint32_t j = 0; j < resources.binding_count; j++) {
            const weft_descriptor *source = reflection->bindings[i]->source;
            GpuBinding *bound = (GpuBinding *)&resources.bindings[j];
            if (source->kind != WEFT_STORAGE_BUFFER || bound->binding != source->slot.binding)
                continue;
            bound->type = source->access == WEFT_READ ? GPU_TEXEL_BUFFER : GPU_STORAGE_TEXEL_BUFFER;
            bound->image.format = VK_FORMAT_R32_UINT;
        }
    gpu_compute(&(GpuCompute){.shader = {.code = spirv.data, .size = spirv.size},
                              .resources = resources,
                              .groups = {is_recompiled ? 1 : GROUPS}});
    return resources;
}

/* Whether it has written enough different values. */
static bool changes_something(GpuResources first, GpuResources last)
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
static bool is_same_channel(uint32_t a, uint32_t b, size_t size, bool is_recompiled)
{
    enum { FLOAT_EXPONENT = 0x7f800000 };
    if (size == 1)
        return abs((int)a - (int)b) <= 1;
    float x = (float)float_from_bits(a, 8 * (uint32_t)size), y = (float)float_from_bits(b, 8 * (uint32_t)size);
    bool may_be_real = size == 2 || (a | b) & FLOAT_EXPONENT || !((a | b) << 1);
    return a == b || (may_be_real && (is_recompiled ? is_roughly : is_close_colour)(x, y));
}

static const char *describe_difference(const GpuBinding *before, const GpuBinding *after, bool is_recompiled)
{
    size_t size = channel_size(before->image.format);
    assert_int_equal(before->size, after->size);
    for (size_t at = 0; at < before->size; at += size) {
        uint32_t a = 0, b = 0;
        memcpy(&a, (const char *)before->data + at, size);
        memcpy(&b, (const char *)after->data + at, size);
        if (!is_same_channel(a, b, size, is_recompiled))
            return formatted("byte %u of binding %u was %#x and is %#x", (uint32_t)at, before->binding, a, b);
    }
    return NULL;
}

static PictureVerdict compare(Blob spirv, Blob translation, const weft_reflection *reflection, bool is_recompiled)
{
    const char *obstacle = unbindable(reflection);
    if (obstacle)
        return (PictureVerdict){PICTURE_UNDRAWABLE, obstacle};
    uint32_t scene = 0;
    GpuResources before = dispatch(spirv, reflection, scene, false, is_recompiled);
    while (!changes_something(scene_resources(reflection, scene, false), before) && scene + 1 < SCENES)
        before = dispatch(spirv, reflection, ++scene, false, is_recompiled);
    GpuResources after = dispatch(translation, reflection, scene, true, is_recompiled);
    for (const GpuBinding *a = before.bindings; a < before.bindings + before.binding_count; a++)
        for (const GpuBinding *b = after.bindings; b < after.bindings + after.binding_count; b++) {
            bool is_pair =
                gpu_is_storage(a->type) && a->set == b->set && a->binding == b->binding && a->element == b->element;
            const char *difference = is_pair ? describe_difference(a, b, is_recompiled) : NULL;
            if (difference)
                return (PictureVerdict){PICTURE_DIFFERENT, formatted("scene %u: %s", scene, difference)};
        }
    return (PictureVerdict){
        changes_something(scene_resources(reflection, scene, false), before) ? PICTURE_SAME : PICTURE_FLAT, ""};
}

PictureVerdict compare_dispatches(Blob spirv, Blob translation, const weft_reflection *reflection)
{
    return compare(spirv, translation, reflection, false);
}

PictureVerdict compare_recompiled_dispatches(Blob original, Blob recompiled, const weft_reflection *reflection)
{
    return compare(original, recompiled, reflection, true);
}
