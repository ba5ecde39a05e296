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

static NOINLINE bool map_operands(Rewriter *w)
{
    const Value *old = inst_operands(&w->old->code.items[w->at]);
    if (w->inst.count > INLINE_OPERANDS)
        w->inst.many = NEW(w->module->arena, Value, w->inst.count);
    Value *operands = rewrite_operands(w);
    for (uint32_t i = 0, count = w->inst.count; i < count; i++)
        operands[i] = rewritten(w, old[i]);
    return true;
}

bool rewrite_next(Rewriter *w)
{
    if (w->next == w->old->code.count)
        return false;
    w->at = w->next++;
    const Inst *old = &w->old->code.items[w->at];
    w->inst = *old;
    w->module->offset = old->offset;
    if (old->count > INLINE_OPERANDS || w->locals || w->map_module_value)
        return map_operands(w);
    for (uint32_t i = 0; i < INLINE_OPERANDS; i++)
        if (value_is_code(old->few[i]))
            w->inst.few[i] = w->values.items[old->few[i]];
    return true;
}

static NOINLINE Value copy_structure(Rewriter *w)
{
    Value value = NO_VALUE;
    if (w->inst.op == OP_BLOCK)
        value = build_case(&w->b, inst_operands(&w->inst) + 1, w->inst.count - 1u, w->inst.flags & INST_DEFAULT);
    else if (w->inst.op != OP_END)
        value = build_control(&w->b, w->inst.op, w->inst.few[0]);
    else
        build_end(&w->b);
    rewrite_as(w, value);
    return value;
}

Value rewrite_copy(Rewriter *w)
{
    if (op_is_structure(w->inst.op))
        return copy_structure(w);
    rewrite_as(w, w->b.function->code.count);
    return emit_copy(&w->b, &w->inst);
}

static ALWAYS_INLINE bool has_wanted_opcode(const Rewriter *w, const Inst *old, const Inst *inst)
{
    (void)inst;
    return op_set_has(w->wanted, old->op);
}

bool rewrite_next_among(Rewriter *w, const OpSet *wanted)
{
    w->wanted = wanted;
    return rewrite_next_if(w, has_wanted_opcode);
}

static ALWAYS_INLINE bool involves_handle(const Rewriter *w, const Inst *old, const Inst *inst)
{
    (void)inst;
    if (old->op > OP_LOAD)
        return old->op >= OP_SAMPLE && old->op <= OP_IMAGE_SAMPLES;
    if (old->op == OP_ACCESS)
        return type_info(w->module, old->type)->space == SPACE_HANDLE;
    return old->op == OP_LOAD ? !type_is_basic(old->type) : old->op == OP_KEEP || old->op == OP_TEXEL_POINTER;
}

bool rewrite_next_with_handle(Rewriter *w)
{
    return rewrite_next_if(w, involves_handle);
}

void rewrite_leave(Rewriter *w, Value old_control, Value control)
{
    uint32_t end = w->old->code.items[old_control].immediate, count = count_following(w->old, end, OP_RESULT);
    Value *values = NEW(w->scratch, Value, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = undef_value(w->module, w->old->code.items[end + 1 + i].type);
    build_exit(&w->b, control, values, count);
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
