/* FXC cannot store through a variable index into a variable that is a struct, but it can into one that is an array.
 * So each variable of a struct type that needs it becomes an array of one:
 *
 *     store (access (access %s, 0), %i), %x    =>    store (access (access (access %s, 0), 0), %i), %x
 *
 * Pointer parameters must have been specialized. */
#include "hlsl/writer.h"

typedef struct Boxer {
    Rewriter w;
    Map boxed; /* The struct types. */
} Boxer;

static bool may_need_box(const Module *module, Type pointer)
{
    const TypeInfo *info = type_info(module, pointer), *pointee = pointee_info(module, pointer);
    return info->kind == KIND_POINTER && info->space <= SPACE_PRIVATE && pointee->kind == KIND_STRUCT &&
           pointee->holds & HOLDS_ARRAY;
}

static void find_indexed_stores(Boxer *x, const Function *function)
{
    const Module *module = x->w.module;
    array_for (const Inst, inst, &function->code) {
        if (inst->op != OP_STORE)
            continue;
        bool is_indexed = false;
        const Inst *step = value_inst(module, function, inst->few[0]);
        for (; step->op == OP_ACCESS; step = value_inst(module, function, step->few[0]))
            is_indexed |= !is_constant(module, step->few[1]);
        if (is_indexed && may_need_box(module, step->type))
            map_set(x->w.scratch, &x->boxed, type_info(module, step->type)->element, 0, true);
    }
}

/* Returns whether the pointer's type has changed. */
static bool put_in_box(Boxer *x, Type *pointer)
{
    Module *module = x->w.module;
    TypeInfo info = *type_info(module, *pointer);
    if (!may_need_box(module, *pointer) || !map_get(&x->boxed, info.element, 0))
        return false;
    *pointer = type_pointer(module, info.space, info.access, type_array(module, info.element, 1));
    return true;
}

/* The second key marks a global. */
static Value open_global(Rewriter *w, Value value)
{
    return map_get(&((Boxer *)w)->boxed, value, 1) ? build_member(&w->b, value, 0) : value;
}

static void box_global(Boxer *x, Global *global)
{
    Module *module = x->w.module;
    Type pointer = module_inst(module, global->value)->type;
    if (!put_in_box(x, &pointer))
        return;
    module->values.items[value_index(global->value)].type = pointer;
    map_set(x->w.scratch, &x->boxed, global->value, 1, true);
    if (global->initializer)
        global->initializer = build_construct(&x->w.b, type_info(module, pointer)->element, &global->initializer, 1);
}

static void box_locals(Boxer *x, uint32_t function)
{
    Rewriter *w = &x->w;
    rewrite_begin(w, function);
    Insts *locals = &w->b.function->locals;
    Value *opened = NEW(w->scratch, Value, locals->count);
    for (uint32_t i = 0; i < locals->count; i++)
        opened[i] = put_in_box(x, &locals->items[i].type) ? build_member(&w->b, VALUE_LOCAL | i, 0) : VALUE_LOCAL | i;
    w->locals = opened;
    while (rewrite_next(w)) {
        for (uint32_t i = 0; w->inst.op == OP_CALL && i < w->inst.count; i++)
            if (old_operands(w)[i] >= VALUE_LOCAL)
                rewrite_operands(w)[i] = old_operands(w)[i];
        rewrite_copy(w);
    }
    rewrite_finish(w);
}

void box_indexed_structs(Module *module, Arena *scratch)
{
    Boxer x = {.w = rewriter(module, scratch)};
    bool has_global = false;
    array_for (const Global, global, &module->globals)
        has_global |= may_need_box(module, module_inst(module, global->value)->type);
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, index, &live) {
        const Function *function = module->functions.items[*index];
        bool has_any = has_global;
        array_for (const Inst, local, &function->locals)
            has_any |= may_need_box(module, local->type);
        if (has_any)
            find_indexed_stores(&x, function);
    }
    if (!x.boxed.entries.count)
        return;
    array_for (Global, global, &module->globals)
        box_global(&x, global);
    x.w.map_module_value = open_global;
    array_for (const uint32_t, index, &live)
        box_locals(&x, *index);
}
