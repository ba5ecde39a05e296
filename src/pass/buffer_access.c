/* Gives each buffer the space and access that WebGPU wants, and each pointer into it the same.
 *
 *     @a = storage read_write, never written    =>    @a = storage read
 *     @p = immediate                                  @p = uniform
 *
 * Any atomic counts as a write, as WebGPU keeps atomics only in writable buffers. */
#include "pass/resources.h"

static bool retype_buffer(Module *module, Global *global, const ResourceUse *use)
{
    TypeInfo pointer = *global_pointer(module, global);
    if (pointer.space == SPACE_IMMEDIATE) {
        global->origin.is_push_constants = true;
        retype_resource(module, global, SPACE_UNIFORM, ACCESS_READ, pointer.element);
        return true;
    }
    Access access = use->access & ACCESS_WRITE ? ACCESS_READ_WRITE : ACCESS_READ;
    if (pointer.space != SPACE_STORAGE || pointer.access == access)
        return false;
    retype_resource(module, global, SPACE_STORAGE, access, pointer.element);
    return true;
}

/* Only types change, so this patches a copy of the code, which is quicker than building it again. */
static void retype_pointers(Module *module, Function **place)
{
    const Function *original = *place;
    for (uint32_t at = 1; at < original->code.count; at++) {
        const Inst *inst = &original->code.items[at];
        if (inst->op != OP_ACCESS && inst->op != OP_VIEW)
            continue;
        const TypeInfo *from = type_info(module, value_inst(module, *place, inst_operands(inst)[0])->type);
        const TypeInfo *to = type_info(module, inst->type);
        if (from->space == to->space && from->access == to->access)
            continue;
        if (*place == original) {
            *place = NEW_COPY(module->arena, Function, original, 1);
            array_unshare(module->arena, &(*place)->code);
        }
        (*place)->code.items[at].type = type_pointer(module, from->space, from->access, to->element);
    }
}

void lower_buffers(Module *module, Arena *scratch, const ResourceUses *uses)
{
    bool has_changes = false;
    for (uint32_t i = 0; i < module->globals.count; i++)
        has_changes |= retype_buffer(module, &module->globals.items[i], &uses->globals[i]);
    if (!has_changes)
        return;
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, function, &live)
        retype_pointers(module, &module->functions.items[*function]);
}
