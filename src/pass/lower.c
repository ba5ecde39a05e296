/* The one walk that applies every lowering of a single instruction, and adds what an entry point does first. */
#include "pass/lower.h"

Value shared_builtin(Lowerer *l, Builtin builtin, Type type)
{
    Value *address = map_at(l->w.scratch, &l->tables, 0, builtin);
    if (!*address)
        *address = entry_point_builtin(l->w.module, &(EntryPoint){0}, SPACE_INPUT, builtin, type);
    return *address;
}

void split_copy(Rewriter *w, const Splitter *splitter)
{
    Place place = {.type = pointee_of(&w->b, w->inst.few[0]), .pointer = w->inst.few[0]};
    if (w->inst.op == OP_LOAD)
        rewrite_as(w, split_load(splitter, &place));
    else
        split_store(splitter, &place, w->inst.few[1]);
}

static bool split_buffer_copy(Rewriter *w)
{
    Value pointer = w->inst.few[0];
    if (pointer >= VALUE_LOCAL)
        return false;
    const TypeInfo *info = type_info(w->module, type_of(&w->b, pointer));
    if (type_is_basic(info->element) || !space_has_layout(info->space))
        return false;
    Splitter splitter = buffer_splitter(&w->b);
    split_copy(w, &splitter);
    return true;
}

static bool lower_instruction(Lowerer *l)
{
    Rewriter *w = &l->w;
    if (l->lowering->lower_first && l->lowering->lower_first(l))
        return true;
    if (w->inst.op == OP_LOAD || w->inst.op == OP_STORE)
        return !type_is_basic(w->inst.type) && l->lowering->splits_buffer_copies && split_buffer_copy(w);
    if (w->inst.flags & INST_DEFINED && !l->lowering->has_defined_edges) {
        w->inst.flags &= (uint8_t)~INST_DEFINED;
        if (guard_instruction(w))
            return true;
    }
    return target_lacks(l->lowering, &w->inst) && l->lowering->expand(l);
}

static void start_entry_point(Lowerer *l, EntryPoint *entry)
{
    Module *module = l->w.module;
    if (entry->stage == STAGE_COMPUTE && l->zeroes_memory)
        zero_workgroup_memory(&l->w, entry);
    if (entry->stage == STAGE_VERTEX && module->points_have_unit_size && l->lowering->needs_point_size) {
        Value size = entry_point_builtin(module, entry, SPACE_OUTPUT, BUILTIN_POINT_SIZE, TYPE_F32);
        build_store(&l->w.b, size, constant_float(module, TYPE_F32, 1));
    }
}

static bool may_need_lowering(const Lowering *lowering, const Function *function)
{
    for (uint32_t i = 0; i < COUNT_OF(function->ops.words); i++)
        if (function->ops.words[i] & (lowering->lacks.words[i] | lowering->only_on_words.words[i]))
            return true;
    return lowering->lower_first || function->flags & INST_DEFINED || op_set_has(&function->ops, OP_LOAD) ||
           op_set_has(&function->ops, OP_STORE);
}

static ALWAYS_INLINE bool is_own_variable(const Module *module, Value pointer)
{
    return pointer >= VALUE_LOCAL ||
           (value_is_module(pointer) && type_info(module, module_inst(module, pointer)->type)->space == SPACE_PRIVATE);
}

static ALWAYS_INLINE bool may_lower_memory(const Rewriter *w, const Inst *old, const Inst *inst)
{
    switch (old->op) {
    case OP_LOAD: {
        uint32_t watched = ((const Lowerer *)w)->lowering->watched_spaces;
        return !type_is_basic(old->type) || (old->few[0] < VALUE_LOCAL && watched & BIT(space_of(&w->b, inst->few[0])));
    }
    case OP_STORE: return !is_own_variable(w->module, old->few[0]) || !type_is_basic(type_of(&w->b, inst->few[1]));
    case OP_ACCESS: /* Only a constant index can be seen to be out of range. */
        return value_is_module(inst->few[1]) && module_inst(w->module, inst->few[1])->bits >=
                                                    type_info(w->module, pointee_of(&w->b, inst->few[0]))->count;
    case OP_EXIT: return old->count > 1;
    default: return true;
    }
}

static ALWAYS_INLINE bool may_be_lowered(const Rewriter *w, const Inst *old, const Inst *inst)
{
    Op op = old->op;
    if (old->flags & INST_DEFINED || old->count > INLINE_OPERANDS)
        return true;
    if (op < OP_CONSTRUCT)
        return op_set_has(w->wanted, op) && may_lower_memory(w, old, inst);
    if (value_is_module(inst->few[0]) && (old->count == 1 || value_is_module(inst->few[1])))
        return true;
    if (op == OP_EXTRACT)
        return inst_of(&w->b, inst->few[0])->op == OP_CONSTRUCT || inst_of(&w->b, inst->few[0])->op == OP_SPLAT;
    return op_set_has(w->wanted, op) && !(op >= OP_ADD && op <= OP_DIV && type_in(old->type, CLASS_SINGLE));
}

void lower_instructions(Module *module, Arena *scratch, const Lowering *lowering)
{
    Lowerer l = {.w = rewriter(module, scratch), .lowering = lowering};
    OpSet wanted = lowering->lacks;
    op_set_add_all(&wanted, &lowering->only_on_words);
    if (lowering->only)
        op_set_add_all(&wanted, lowering->only);
    if (lowering->splits_buffer_copies)
        op_set_add_range(&wanted, OP_LOAD, OP_STORE);
    l.w.wanted = &wanted;
    array_for (const Global, global, &module->globals)
        l.zeroes_memory |= global->flags & GLOBAL_ZEROED && !lowering->has_defined_edges;
    EntryPoint **entries = entry_points_by_function(module, scratch);
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, function, &live) {
        if (!entries[*function] && !may_need_lowering(lowering, module->functions.items[*function]))
            continue;
        rewrite_begin(&l.w, *function);
        l.finite = NULL;
        if (entries[*function])
            start_entry_point(&l, entries[*function]);
        while (rewrite_next_if(&l.w, may_be_lowered))
            if (!lower_instruction(&l))
                rewrite_copy(&l.w);
        rewrite_finish(&l.w);
    }
}
