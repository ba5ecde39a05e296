/* The passes over images, samplers and buffers. docs/bindings.md says what they mean to a host. Like those of
 * passes.h, each works on what the entry points reach. All but the last two below need pointer parameters specialized.
 */
#ifndef WEFT_PASS_RESOURCES_H
#define WEFT_PASS_RESOURCES_H

#include "pass/rewrite.h"

/* handle_parameters.c. Afterwards no function takes a handle: each is a load from a global, or from its element. */
void specialize_handle_parameters(Module *module, Arena *scratch);

/* resource_uses.c. Handle parameters must have been specialized. */
typedef struct ResourceUse {
    uint16_t roles;                /* Each ImageRole that some instruction on the image has. */
    uint8_t access;                /* To an image's texels. For a buffer, only whether it is written. */
    bool is_mentioned, is_operand; /* A handle: at all, and for more than a load that nothing uses. */
    bool needs_more;               /* Than WebGPU has: atomics, or a missing_image_form. */
    bool is_compared, is_sampled;  /* As an image: with a comparison, and with a sampler but none. */
    bool compares, samples;        /* The same, as a sampler. */
    bool samples_unfilterable;     /* As a sampler: without comparing, on depths or integers. */
} ResourceUse;

typedef struct ResourceUses {
    ResourceUse *globals;
    Words handle_users; /* The functions that mention a handle. */
} ResourceUses;

ResourceUses find_resource_uses(const Module *module, Arena *scratch);
/* The index of the global that a handle was loaded from. */
uint32_t handle_global(const Module *module, const Function *function, Value handle);

/* residency.c. For a target with no sparse images. */
void assume_residency(Module *module, Arena *scratch);

/* resource_arrays.c. Gives each element of an array of handles or of buffers a global of its own. Residency must
 * have been assumed. */
void split_resource_arrays(Module *module, Arena *scratch);

/* image_types.c. Leaves only the images, samplers and image instructions that WebGPU has. Arrays must have been split.
 */
void lower_images(Module *module, Arena *scratch, const ResourceUses *uses);

/* combined.c. Gives each combined image that is sampled a sampler of its own, and keeps arrays as arrays. Images take
 * the access and the depth flag that their uses need. */
void split_combined_images(Module *module, Arena *scratch, const ResourceUses *uses);
/* The same, and a sampler's type says whether it compares. One that is used both ways gets a twin. */
void split_and_type_samplers(Module *module, Arena *scratch, const ResourceUses *uses);

/* buffer_access.c. Makes storage buffers read-only unless they are written, and push constants a uniform buffer. */
void lower_buffers(Module *module, Arena *scratch, const ResourceUses *uses);

/* bindings.c */

/* Adds a resource that stands for a part of another, or for a second use of it. place_bindings gives it a binding. */
Global *derive_resource(Module *module, uint32_t from, const char *suffix, Type pointer);
/* Afterwards no two resources of one entry point share a binding. */
void place_bindings(Module *module, Arena *scratch);
/* Where the options move a slot, or NULL. */
const weft_slot *find_remap(const Module *module, weft_slot from);
/* Notes each resource's binding as the source's, then applies the target's remaps. */
void remap_bindings(Module *module);

/* clip_space.c. Applies WEFT_FLIP_Y and WEFT_GL_DEPTH_RANGE to the position that each stage gives. */
void convert_clip_space(Module *module, Arena *scratch);

static inline uint32_t source_global(const Module *module, uint32_t global)
{
    uint32_t origin = module->globals.items[global].origin.global;
    return origin ? origin - 1 : global;
}

static inline bool is_handle(const Module *module, Type type)
{
    return type >= FIXED_TYPE_COUNT &&
           (type_kind(module, type) == KIND_IMAGE || type_kind(module, type) == KIND_SAMPLER);
}

static inline bool op_is_image(Op op)
{
    return op_table[op].immediate == IMMEDIATE_IMAGE;
}

/* Whether a global is several descriptors. */
bool is_resource_array(const Module *module, const Global *global);

/* What one descriptor of a global holds. */
const TypeInfo *descriptor_info(const Module *module, const Global *global);

static inline Type descriptor_type(const Module *module, const Global *global)
{
    return (Type)(descriptor_info(module, global) - module->types.items);
}

/* 0 for an array of no fixed length. */
static inline uint32_t descriptor_count(const Module *module, const Global *global)
{
    const TypeInfo *info = type_info(module, global_pointer(module, global)->element);
    uint64_t count = 1;
    for (const TypeInfo *one = descriptor_info(module, global); info != one; info = type_info(module, info->element))
        count = count * info->count > UINT32_MAX ? UINT32_MAX : count * info->count;
    return (uint32_t)count;
}

static inline void retype_resource(Module *module, const Global *global, Space space, Access access, Type pointee)
{
    Type pointer = type_pointer(module, space, access, pointee);
    module->values.items[value_index(global->value)].type = pointer;
}

#endif
