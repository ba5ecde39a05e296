#include "pass/rewrite.h"

void rewrite_begin_copy(Rewriter *w, const Function *old, uint32_t function)
{
    Module *module = w->module;
    Function *fresh = NEW(module->arena, Function, 1);
    *fresh = (Function){.name = old->name, .result = old->result, .offset = old->offset};
    w->old = old;
    w->function = function;
    w->next = 1;
    w->locals = NULL;
    array_reserve(w->scratch, &w->values, old->code.count);
    memset(w->values.items, 0, old->code.count * sizeof(Value));
    module->offset = old->offset;
    reserve_code(module, old->code.count + old->code.count / 4);
    builder_begin(&w->b, fresh);
}

void rewrite_begin(Rewriter *w, uint32_t function)
{
    rewrite_begin_copy(w, w->module->functions.items[function], function);
    w->b.function->parameter_count = w->old->parameter_count;
    w->b.function->locals = w->old->locals;
    array_unshare(w->module->arena, &w->b.function->locals);
}

void rewrite_finish(Rewriter *w)
{
    if (w->module->keeps_value_names)
        array_for (const ValueName, named, &w->old->names)
            name_value(&w->b, w->values.items[named->value], named->name);
    w->module->functions.items[w->function] = w->b.function;
    builder_finish(&w->b);
}

void rewrite_many_operands(Rewriter *w)
{
    Value *operands = NEW(w->module->arena, Value, w->inst.count);
    for (uint32_t i = 0; i < w->inst.count; i++)
        operands[i] = rewritten(w, w->inst.many[i]);
    w->inst.many = operands;
}

void rewrite_copy_run(Rewriter *w, const OpSet *wanted)
{
    Function *function = w->b.function;
    const Inst *old = w->old->code.items;
    Inst *code = function->code.items;
    Value *values = w->values.items, made = function->code.count;
    uint32_t at = w->next, end = min_u32(w->old->code.count, at + (function->code.capacity - made));
    for (; at < end; at++) {
        const Inst *inst = &old[at];
        if (op_set_has(wanted, inst->op) || inst->count > INLINE_OPERANDS || (inst->op >= OP_IF && inst->op <= OP_END))
            break;
        Value first = value_is_code(inst->few[0]) ? values[inst->few[0]] : inst->few[0];
        Value second = value_is_code(inst->few[1]) ? values[inst->few[1]] : inst->few[1];
        if (value_is_module(first) && op_has(inst->op, OP_PURE) && (!second || value_is_module(second)))
            break;
        op_set_add(&function->ops, inst->op);
        code[made] = *inst;
        code[made].few[0] = first;
        code[made].few[1] = second;
        values[at] = made++;
    }
    function->flags |= w->old->flags;
    function->code.count = made;
    w->next = at;
}

Value rewrite_structure(Rewriter *w)
{
    if (w->inst.op == OP_BLOCK)
        return build_case(&w->b, inst_operands(&w->inst) + 1, w->inst.count - 1u, w->inst.flags & INST_DEFAULT);
    if (w->inst.op != OP_END)
        return build_control(&w->b, w->inst.op, w->inst.few[0]);
    build_end(&w->b);
    return NO_VALUE;
}

void rewrite_skip_block(Rewriter *w)
{
    const Inst *code = w->old->code.items;
    while (!op_has(code[w->next - 1].op, OP_TERMINATOR))
        w->next = 1 + (op_has(code[w->next].op, OP_CONTROL) ? code[w->next].immediate : w->next);
}

EntryPoint **entry_points_by_function(const Module *module, Arena *arena)
{
    EntryPoint **entries = NEW_ZEROED(arena, EntryPoint *, module->functions.count);
    array_for (EntryPoint, entry, &module->entry_points)
        entries[entry->function] = entry;
    return entries;
}
