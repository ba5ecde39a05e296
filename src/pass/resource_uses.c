/* What the code does with each resource, which says more than its declaration. */
#include "pass/images.h"

uint32_t handle_global(const Module *module, const Function *function, Value handle)
{
    return module_inst(module, pointer_root(function, function->code.items[handle].few[0]))->immediate;
}

static NOINLINE void note_image_use(const Module *module, const Function *function, const Inst *inst, ResourceUse *uses)
{
    const Value *operands = inst_operands(inst);
    ResourceUse *image = &uses[handle_global(module, function, operands[0])], *sampler = image;
    image->is_operand = true;
    const TypeInfo *info = type_info(module, function->code.items[operands[0]].type);
    image->needs_more |= missing_image_form(inst->op, info) != NULL;
    image->roles |= (uint16_t)inst->immediate;
    if (inst->op <= OP_IMAGE_STORE)
        image->access |= inst->op == OP_IMAGE_STORE ? ACCESS_WRITE : ACCESS_READ;
    if (inst->op > OP_GATHER)
        return;
    if (inst->immediate & BIT(ROLE_SAMPLER))
        sampler = &uses[handle_global(module, function, operands[1])];
    sampler->is_operand = true;
    if (inst->immediate & BIT(ROLE_COMPARE)) {
        image->is_compared = sampler->compares = true;
        return;
    }
    image->is_sampled = sampler->samples = true;
    bool is_depth = info->flags & IMAGE_DEPTH || module->globals.items[image - uses].origin.is_twin;
    sampler->samples_unfilterable |= is_depth || info->element != TYPE_F32;
}

/* For an instruction that takes a global's address, or one that leads into it. Returns whether that is a handle's. */
static NOINLINE bool note_address_use(const Module *module, const Function *function, const Inst *inst,
                                      ResourceUse *uses)
{
    const Global *global = value_global(module, pointer_root(function, inst_operands(inst)[0]));
    if (!global)
        return false;
    ResourceUse *use = &uses[global - module->globals.items];
    if (inst->op != OP_LOAD && inst->op != OP_KEEP)
        use->access |= inst->op == OP_TEXEL_POINTER ? ACCESS_READ_WRITE : ACCESS_WRITE;
    if (global_pointer(module, global)->space != SPACE_HANDLE)
        return false;
    use->is_mentioned = true;
    use->needs_more |= inst->op == OP_TEXEL_POINTER;
    use->is_operand |= inst->op != OP_LOAD;
    return true;
}

/* Returns whether the function mentions a handle. */
static bool note_uses(const Module *module, const Function *function, ResourceUse *uses)
{
    bool has_handle = false;
    for (const Inst *inst = function->code.items, *end = inst + function->code.count; inst < end; inst++) {
        Op op = inst->op;
        if (op >= OP_CONSTRUCT ? op < OP_SAMPLE
            : op == OP_LOAD    ? type_is_basic(inst->type)
                               : op == OP_STORE && inst->few[0] >= VALUE_LOCAL)
            continue;
        if (op == OP_ACCESS)
            has_handle |= type_info(module, inst->type)->space == SPACE_HANDLE;
        else if (op == OP_LOAD ? is_handle(module, inst->type)
                               : op == OP_STORE || op == OP_KEEP || op == OP_TEXEL_POINTER || op_is_atomic(op))
            has_handle |= note_address_use(module, function, inst, uses);
        else if (op_is_image(op))
            note_image_use(module, function, inst, uses);
    }
    return has_handle;
}

ResourceUses find_resource_uses(const Module *module, Arena *scratch)
{
    ResourceUses uses = {.globals = NEW_ZEROED(scratch, ResourceUse, module->globals.count)};
    bool is_needed = false;
    array_for (const Global, global, &module->globals)
        is_needed |= global_pointer(module, global)->space == SPACE_HANDLE ||
                     global_pointer(module, global)->space == SPACE_STORAGE;
    Words live = is_needed ? module_live_functions(module, scratch) : (Words){0};
    array_for (const uint32_t, function, &live)
        if (note_uses(module, module->functions.items[*function], uses.globals))
            words_add(scratch, &uses.handle_users, *function);
    return uses;
}

const TypeInfo *descriptor_info(const Module *module, const Global *global)
{
    const TypeInfo *info = type_info(module, global_pointer(module, global)->element);
    while (info->kind == KIND_ARRAY && info->holds & HOLDS_HANDLE)
        info = type_info(module, info->element);
    return global->flags & GLOBAL_ARRAYED ? type_info(module, info->element) : info;
}

bool is_resource_array(const Module *module, const Global *global)
{
    const TypeInfo *pointer = global_pointer(module, global);
    return global->flags & GLOBAL_ARRAYED ||
           (pointer->space == SPACE_HANDLE && type_kind(module, pointer->element) == KIND_ARRAY);
}
