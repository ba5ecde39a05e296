#include "text/c_lower.h"

bool has_push_constants(const Module *module)
{
    array_for (const Global, global, &module->globals)
        if (global_pointer(module, global)->space == SPACE_IMMEDIATE)
            return true;
    return false;
}

LaneInfo build_lane_info(Lowerer *l)
{
    Value lane = build_load(&l->w.b, shared_builtin(l, BUILTIN_SUBGROUP_INVOCATION_ID, TYPE_U32));
    return (LaneInfo){lane, build_load(&l->w.b, shared_builtin(l, BUILTIN_SUBGROUP_SIZE, TYPE_U32))};
}

void set_image_operands(Rewriter *w, const ImageOperands *operands)
{
    Value values[1 + ROLE_COUNT] = {operands->image};
    uint32_t count = 1;
    w->inst.immediate = 0;
    for (uint32_t role = 0; role < ROLE_COUNT; role++)
        if (operands->role[role]) {
            w->inst.immediate |= BIT(role);
            values[count++] = operands->role[role];
        }
    inst_set_operands(w->module, &w->inst, values, count);
}

void repeat_read(Rewriter *w)
{
    Inst read = *inst_of(&w->b, w->inst.few[0]);
    w->inst.few[0] = emit(&w->b, read.op, read.flags, read.type, read.immediate, inst_operands(&read), read.count);
}
