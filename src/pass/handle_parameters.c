/* Passes handles by address, which lets specialize_pointer_parameters copy each function for the resources it is given.
 * What a resource must become can then be decided for each one alone.
 *
 *     fn f(%t) { sample %t }     =>    fn f(%p) { sample (load %p) }    =>    fn f() { sample (load @t) }
 *     call f, (load @t)                call f, @t                             call f
 */
#include "pass/passes.h"
#include "pass/resources.h"

static bool takes_handle(const Module *module, const Function *function)
{
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (is_handle(module, function->locals.items[i].type))
            return true;
    return false;
}

static void load_handle_parameters(Rewriter *w)
{
    Insts *locals = &w->b.function->locals;
    Value *values = NEW(w->scratch, Value, locals->count);
    for (uint32_t i = 0; i < locals->count; i++) {
        values[i] = VALUE_LOCAL | i;
        if (!is_handle(w->module, locals->items[i].type))
            continue;
        locals->items[i].type = type_pointer(w->module, SPACE_HANDLE, ACCESS_READ, locals->items[i].type);
        values[i] = build_load(&w->b, values[i]);
    }
    w->locals = values;
}

static void pass_addresses(Rewriter *w)
{
    Value *arguments = rewrite_operands(w);
    for (uint32_t i = 0; i < w->inst.count; i++)
        if (is_handle(w->module, type_of(&w->b, arguments[i])))
            arguments[i] = inst_of(&w->b, arguments[i])->few[0];
}

void specialize_handle_parameters(Module *module, Arena *scratch)
{
    bool is_needed = false;
    array_for (Function *const, function, &module->functions)
        is_needed |= takes_handle(module, *function);
    if (!is_needed)
        return;
    Rewriter w = rewriter(module, scratch);
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, index, &live) {
        const Function *function = module->functions.items[*index];
        if (!takes_handle(module, function) && !op_set_has(&function->ops, OP_CALL))
            continue;
        rewrite_begin(&w, *index);
        load_handle_parameters(&w);
        while (rewrite_next(&w)) {
            if (w.inst.op == OP_CALL)
                pass_addresses(&w);
            rewrite_copy(&w);
        }
        rewrite_finish(&w);
    }
    specialize_pointer_parameters(module, scratch);
}
