/* Splits combined images and samplers, for a target that has arrays of both. An image's type then says what the code
 * does with it: whether it is compared, and whether it is read or written.
 *
 *     sample (load (access @t, %i))    =>    sample (load (access @t, %i)), (load (access @t_sampler, %i))
 */
#include "pass/resources.h"

typedef struct Separator {
    Rewriter w;
    const ResourceUse *uses;
    bool types_samplers;
    Value (*samplers)[2]; /* By global: the one that is split from it, and the comparison twin. */
} Separator;

/* The same arrays, around another handle. */
static Type with_descriptor(Module *module, Type type, Type descriptor)
{
    TypeInfo array = *type_info(module, type);
    if (array.kind != KIND_ARRAY)
        return descriptor;
    array.element = with_descriptor(module, array.element, descriptor);
    return type_intern(module, array);
}

/* Returns whether the type has changed. */
static bool retype_image(Module *module, const Global *global, const ResourceUse *use)
{
    TypeInfo image = *descriptor_info(module, global);
    Type before = global_pointer(module, global)->element;
    image.flags &= (uint8_t)~IMAGE_COMBINED;
    image.flags |= use->is_compared ? IMAGE_DEPTH : 0;
    if (image.flags & IMAGE_STORAGE) {
        image.access = use->access ? use->access : (uint8_t)ACCESS_READ;
        image.format = global->origin.format ? global->origin.format : image.format;
    }
    Type after = with_descriptor(module, before, type_intern(module, image));
    retype_resource(module, global, SPACE_HANDLE, ACCESS_READ, after);
    return after != before;
}

static Type sampler_pointer(Module *module, const Global *like, bool compares)
{
    Type one = type_intern(module, (TypeInfo){.kind = KIND_SAMPLER, .flags = compares ? IMAGE_DEPTH : 0});
    Type all = with_descriptor(module, global_pointer(module, like)->element, one);
    return type_pointer(module, SPACE_HANDLE, ACCESS_READ, all);
}

/* Returns whether code must change. */
static bool retype_sampler(Module *module, const Global *global, const ResourceUse *use)
{
    Type before = module_inst(module, global->value)->type;
    Type after = sampler_pointer(module, global, use->compares && !use->samples);
    module->values.items[value_index(global->value)].type = after;
    return after != before || (use->compares && use->samples);
}

/* The address of the sampler to use, given that of a combined image or of the source's sampler. */
static Value sampler_address(Separator *s, Value handle, bool compares)
{
    Module *module = s->w.module;
    Inst step = *inst_of(&s->w.b, handle);
    if (step.op == OP_ACCESS)
        return build_access(&s->w.b, sampler_address(s, step.few[0], compares), step.few[1], step.flags);
    const Global *owner = &module->globals.items[step.immediate];
    bool is_twin = compares && s->uses[step.immediate].samples;
    bool is_split = descriptor_info(module, owner)->kind == KIND_IMAGE;
    if (!is_split && !is_twin)
        return handle;
    Value *sampler = &s->samplers[step.immediate][is_twin];
    if (!*sampler) {
        Global *global = derive_resource(module, step.immediate, is_twin ? "comparison" : "sampler",
                                         sampler_pointer(module, owner, compares));
        global->origin.is_split_sampler = is_split;
        global->origin.is_twin = is_twin;
        *sampler = global->value;
    }
    return *sampler;
}

static void separate_instruction(Separator *s)
{
    Rewriter *w = &s->w;
    Inst *inst = &w->inst;
    bool compares = s->types_samplers && inst->immediate & BIT(ROLE_COMPARE);
    if (op_is_image(inst->op) && inst->op <= OP_GATHER && (compares || !(inst->immediate & BIT(ROLE_SAMPLER)))) {
        ImageOperands operands = image_operands(inst);
        Value *sampler = &operands.role[ROLE_SAMPLER];
        Value address = inst_of(&w->b, *sampler ? *sampler : operands.image)->few[0];
        *sampler = build_load(&w->b, sampler_address(s, address, compares));
        rewrite_as(w, build_image(&w->b, inst->op, inst->flags, inst->type, &operands));
    } else if (inst->op == OP_ACCESS && space_of(&w->b, inst->few[0]) == SPACE_HANDLE) {
        rewrite_as(w, build_access(&w->b, inst->few[0], inst->few[1], inst->flags));
    } else {
        if (inst->op == OP_LOAD)
            inst->type = pointee_of(&w->b, inst->few[0]);
        rewrite_copy(w);
    }
}

static void separate(Module *module, Arena *scratch, const ResourceUses *uses, bool types_samplers)
{
    bool has_changes = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = &module->globals.items[i];
        TypeKind kind = uses->globals[i].is_mentioned ? descriptor_info(module, global)->kind : KIND_VOID;
        if (kind == KIND_IMAGE)
            has_changes |= retype_image(module, global, &uses->globals[i]);
        else if (kind == KIND_SAMPLER && types_samplers)
            has_changes |= retype_sampler(module, global, &uses->globals[i]);
    }
    if (!has_changes)
        return;
    Separator s = {rewriter(module, scratch), uses->globals, types_samplers,
                   arena_zeroed(scratch, array_bytes(module->globals.count, sizeof *s.samplers))};
    array_for (const uint32_t, function, &uses->handle_users) {
        rewrite_begin(&s.w, *function);
        while (rewrite_next_with_handle(&s.w))
            separate_instruction(&s);
        rewrite_finish(&s.w);
    }
}

void split_combined_images(Module *module, Arena *scratch, const ResourceUses *uses)
{
    separate(module, scratch, uses, false);
}

void split_and_type_samplers(Module *module, Arena *scratch, const ResourceUses *uses)
{
    separate(module, scratch, uses, true);
}
