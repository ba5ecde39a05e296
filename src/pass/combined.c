/* Splits combined images and samplers, for a target that has arrays of both. An image's type then says what the code
 * does with it: whether it is compared, and whether it is read or written.
 *
 *     sample (load (access @t, %i))    =>    sample (load (access @t, %i)), (load (access @t_sampler, %i))
 */
#include "pass/resources.h"

typedef struct Separator {
    Rewriter w;
    Value *samplers; /* By global. */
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
    if (image.flags & IMAGE_STORAGE)
        image.access = use->access ? use->access : (uint8_t)ACCESS_READ;
    Type after = with_descriptor(module, before, type_intern(module, image));
    retype_resource(module, global, SPACE_HANDLE, ACCESS_READ, after);
    return after != before;
}

/* The sampler's address that matches an image's. */
static Value sampler_address(Separator *s, Value image)
{
    Module *module = s->w.module;
    Inst step = *inst_of(&s->w.b, image);
    if (step.op == OP_ACCESS)
        return build_access(&s->w.b, sampler_address(s, step.few[0]), step.few[1], step.flags);
    Value *sampler = &s->samplers[step.immediate];
    if (!*sampler) {
        Type one = type_intern(module, (TypeInfo){.kind = KIND_SAMPLER});
        Type all = with_descriptor(module, type_info(module, step.type)->element, one);
        Global *global =
            derive_resource(module, step.immediate, "sampler", type_pointer(module, SPACE_HANDLE, ACCESS_READ, all));
        global->origin.is_split_sampler = true;
        *sampler = global->value;
    }
    return *sampler;
}

static void separate_instruction(Separator *s)
{
    Rewriter *w = &s->w;
    Inst *inst = &w->inst;
    if (op_is_image(inst->op) && inst->op <= OP_GATHER && !(inst->immediate & BIT(ROLE_SAMPLER))) {
        ImageOperands operands = image_operands(inst);
        operands.role[ROLE_SAMPLER] = build_load(&w->b, sampler_address(s, inst_of(&w->b, operands.image)->few[0]));
        rewrite_as(w, build_image(&w->b, inst->op, inst->flags, inst->type, &operands));
    } else if (inst->op == OP_ACCESS && space_of(&w->b, inst->few[0]) == SPACE_HANDLE) {
        rewrite_as(w, build_access(&w->b, inst->few[0], inst->few[1], inst->flags));
    } else {
        if (inst->op == OP_LOAD)
            inst->type = pointee_of(&w->b, inst->few[0]);
        rewrite_copy(w);
    }
}

void split_combined_images(Module *module, Arena *scratch, const ResourceUses *uses)
{
    bool has_changes = false;
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (uses->globals[i].is_mentioned && descriptor_info(module, &module->globals.items[i])->kind == KIND_IMAGE)
            has_changes |= retype_image(module, &module->globals.items[i], &uses->globals[i]);
    if (!has_changes)
        return;
    Separator s = {rewriter(module, scratch), NEW_ZEROED(scratch, Value, module->globals.count)};
    OpSet wanted = {0};
    op_set_add(&wanted, OP_ACCESS);
    op_set_add(&wanted, OP_LOAD);
    op_set_add_range(&wanted, OP_SAMPLE, OP_GATHER);
    array_for (const uint32_t, function, &uses->handle_users) {
        rewrite_begin(&s.w, *function);
        while (rewrite_next_among(&s.w, &wanted))
            separate_instruction(&s);
        rewrite_finish(&s.w);
    }
}
