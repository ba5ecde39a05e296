#include "wgsl/write/slots.h"

enum { UVEC3 = TYPE_U32 + 2, VEC4 = TYPE_F32 + 3, MOST_SLOTS = 128 };

static const struct {
    Type type; /* TYPE_VOID if WGSL lacks it. */
    uint32_t needs;
} builtins[BUILTIN_COUNT] = {
    [BUILTIN_POSITION] = {VEC4, 0},
    [BUILTIN_FRAG_COORD] = {VEC4, 0},
    [BUILTIN_CLIP_DISTANCES] = {TYPE_F32, NEEDS_CLIP_DISTANCES},
    [BUILTIN_VERTEX_INDEX] = {TYPE_U32, 0},
    [BUILTIN_INSTANCE_INDEX] = {TYPE_U32, 0},
    [BUILTIN_PRIMITIVE_INDEX] = {TYPE_U32, NEEDS_PRIMITIVE_INDEX},
    [BUILTIN_FRONT_FACING] = {TYPE_BOOL, 0},
    [BUILTIN_SAMPLE_INDEX] = {TYPE_U32, 0},
    [BUILTIN_SAMPLE_MASK] = {TYPE_U32, 0},
    [BUILTIN_FRAG_DEPTH] = {TYPE_F32, 0},
    [BUILTIN_NUM_WORKGROUPS] = {UVEC3, 0},
    [BUILTIN_WORKGROUP_ID] = {UVEC3, 0},
    [BUILTIN_LOCAL_INVOCATION_ID] = {UVEC3, 0},
    [BUILTIN_GLOBAL_INVOCATION_ID] = {UVEC3, 0},
    [BUILTIN_LOCAL_INVOCATION_INDEX] = {TYPE_U32, 0},
    [BUILTIN_SUBGROUP_SIZE] = {TYPE_U32, NEEDS_SUBGROUPS},
    [BUILTIN_SUBGROUP_INVOCATION_ID] = {TYPE_U32, NEEDS_SUBGROUPS},
    [BUILTIN_NUM_SUBGROUPS] = {TYPE_U32, NEEDS_SUBGROUPS},
    [BUILTIN_SUBGROUP_ID] = {TYPE_U32, NEEDS_SUBGROUPS},
};

static void add_leaf(WgslWriter *w, Side *side, const Global *global, Leaf leaf, Varying varying)
{
    Type type = varying.builtin                  ? builtins[varying.builtin].type
                : type_in(leaf.type, CLASS_BOOL) ? type_with_scalar(leaf.type, TYPE_U32)
                                                 : leaf.type;
    if (varying.builtin == BUILTIN_CLIP_DISTANCES)
        type = leaf.type;
    else if (!type_is_basic(leaf.type) || varying.component + type_lanes(leaf.type) > 4)
        fail_unsupported(w->p.module, "an input or output of this type");
    else if (!varying.builtin)
        type = type_vector(type, varying.component + type_lanes(type));
    Slot *slot = NULL;
    array_for (Slot, other, &side->slots)
        if (!varying.builtin && !other->varying.builtin && other->varying.location == varying.location &&
            other->varying.blend_source == varying.blend_source)
            slot = other;
    if (slot && type_scalar(slot->type) != type_scalar(type))
        fail_unsupported(w->p.module, "components of different types in one location");
    if (side->slots.count == MOST_SLOTS)
        fail_unsupported(w->p.module, "this many inputs or outputs");
    if (!slot)
        *(slot = array_add(w->p.arena, &side->slots)) =
            (Slot){.varying = varying, .is_invariant = global->flags & GLOBAL_INVARIANT};
    slot->type = max_u32(slot->type, type);
    slot->leaf_count++;
    leaf.slot = (uint32_t)(slot - side->slots.items);
    leaf.component = varying.component;
    *array_add(w->p.arena, &side->leaves) = leaf;
}

static bool is_leaf(const Module *module, Type type, Builtin builtin)
{
    TypeKind kind = type_kind(module, type);
    return kind < KIND_MATRIX || kind > KIND_STRUCT || builtin == BUILTIN_CLIP_DISTANCES;
}

static void add_leaves(WgslWriter *w, Side *side, const Global *global, Leaf leaf, Varying *varying)
{
    Printer *p = &w->p;
    if (is_leaf(p->module, leaf.type, varying->builtin)) {
        add_leaf(w, side, global, leaf, *varying);
        varying->location++;
        return;
    }
    uint32_t count = type_info(p->module, leaf.type)->count;
    if (!count || (varying->builtin && count > 1) || has_padded_elements(p, leaf.type))
        fail_unsupported(p->module, "an input or output array of this kind");
    for (uint32_t i = 0; i < count; i++) {
        Text outer = p->out;
        p->out = (Text){.arena = p->arena};
        put(p, leaf.path);
        if (type_kind(p->module, leaf.type) == KIND_STRUCT)
            put_member(p, leaf.type, i);
        else
            text_format(&p->out, "[%u]", i);
        Leaf part = {leaf.global, type_part(p->module, leaf.type, i), text_finish(&p->out), 0, 0};
        p->out = outer;
        add_leaves(w, side, global, part, varying);
    }
}

static void add_varying(WgslWriter *w, Stagework *stage, uint32_t index, bool is_used)
{
    Module *module = w->p.module;
    const Global *global = &module->globals.items[index];
    Varying varying = global->varying;
    Side *side = global_pointer(module, global)->space == SPACE_INPUT ? &stage->inputs : &stage->outputs;
    bool is_lacking = varying.builtin && (!builtins[varying.builtin].type ||
                                          (varying.builtin == BUILTIN_CLIP_DISTANCES && side->is_input));
    module->offset = module_inst(module, global->value)->offset;
    /* An output that nothing writes is not WGSL's zero: a depth or a mask of zero would change the picture. */
    if (varying.builtin == BUILTIN_POINT_SIZE || (varying.builtin && !is_used && (is_lacking || !module->is_webgpu)))
        return;
    if (is_lacking)
        fail_unsupported(module, job_format(module->job, "the built-in value '%s'", builtin_names[varying.builtin]));
    w->needs |= builtins[varying.builtin].needs | (varying.blend_source ? NEEDS_DUAL_SOURCE_BLENDING : 0);
    add_leaves(w, side, global, (Leaf){global->value, global_pointer(module, global)->element, "", 0, 0}, &varying);
}

/* An interface may list a variable that only another entry point uses. */
static void add_varyings(WgslWriter *w, Stagework *stage)
{
    Module *module = w->p.module;
    Arena notes = arena_open(module->job);
    Map used = {0};
    bool is_alone = module->entry_points.count == 1 || module->is_webgpu;
    Words globals = is_alone ? (Words){0} : entry_point_globals(module, &notes, stage->entry);
    array_for (const uint32_t, index, &globals)
        map_set(&notes, &used, *index, 0, true);
    array_for (const uint32_t, index, &stage->entry->interface)
        add_varying(w, stage, *index, is_alone ? w->p.global_uses[*index] : map_get(&used, *index, 0));
    arena_release(&notes);
}

void gather_interface(WgslWriter *w, Stagework *stage)
{
    add_varyings(w, stage);
    /* Direct3D lets a pixel shader take only part of a register, and WebGPU wants one type on both sides. */
    Side *linked = stage->entry->stage == STAGE_VERTEX ? &stage->outputs : &stage->inputs;
    array_for (Slot, slot, &linked->slots)
        if (w->p.module->has_registers && !slot->varying.builtin)
            slot->type = type_vector(slot->type, 4);
    bool has_position = false, is_blended = false;
    array_for (const Slot, slot, &stage->outputs.slots) {
        has_position |= slot->varying.builtin == BUILTIN_POSITION;
        is_blended |= slot->varying.blend_source == 2;
    }
    /* WGSL marks both sources of a dual-source blend, and neither of an ordinary output. */
    array_for (Slot, slot, &stage->outputs.slots)
        slot->varying.blend_source =
            is_blended && !slot->varying.builtin ? (uint8_t)max_u32(slot->varying.blend_source, 1) : 0;
    if (stage->entry->stage == STAGE_VERTEX && !has_position)
        *array_add(w->p.arena, &stage->outputs.slots) = (Slot){.varying.builtin = BUILTIN_POSITION, .type = VEC4};
}
