/* In WGSL a function cannot end its invocation: after `discard` it returns, with a value that means nothing. What its
 * callers go on to write is not seen, but they might never finish. So each loop that can run afterwards checks a flag:
 *
 *     fn f { kill }             =>    fn f { store @killed, true;  kill }
 *     loop { call f; ... }            loop { if (load @killed) { exit }  call f; ... }
 */
#include "wgsl/write/writer.h"

/* Where code may first run in an invocation that a callee has killed, or the end of the function. */
static uint32_t first_doubtful(const Function *function, const uint8_t *kills)
{
    uint32_t outer_loop = 0;
    for (uint32_t at = 1; at < function->code.count; at++) {
        const Inst *inst = &function->code.items[at];
        if (outer_loop && at == function->code.items[outer_loop].immediate)
            outer_loop = 0;
        else if (!outer_loop && inst->op == OP_LOOP)
            outer_loop = at;
        else if (inst->op == OP_CALL && kills[inst->immediate])
            return outer_loop ? outer_loop : at + 1;
    }
    return function->code.count;
}

/* Fills in first_doubtful for each function, or 1 if all of it is. Returns whether some loop is affected. */
static bool find_doubtful_code(const Module *module, Arena *scratch, const Words *live, uint32_t *starts)
{
    uint8_t *kills = NEW_ZEROED(scratch, uint8_t, module->functions.count);
    array_for (const uint32_t, index, live) {
        const Function *function = module->functions.items[*index];
        starts[*index] = first_doubtful(function, kills);
        kills[*index] = op_set_has(&function->ops, OP_KILL) || starts[*index] < function->code.count;
    }
    bool has_loop = false;
    for (uint32_t i = live->count; i-- > 0;) {
        const Insts *code = &module->functions.items[live->items[i]]->code;
        for (uint32_t at = starts[live->items[i]]; at < code->count; at++) {
            has_loop |= code->items[at].op == OP_LOOP;
            if (code->items[at].op == OP_CALL)
                starts[code->items[at].immediate] = 1;
        }
    }
    return has_loop;
}

static void leave_if_killed(Rewriter *w, Value old_loop, Value flag)
{
    uint32_t end = w->old->code.items[old_loop].immediate, count = count_following(w->old, end, OP_RESULT);
    Value *values = NEW(w->scratch, Value, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = undef_value(w->module, w->old->code.items[end + 1 + i].type);
    while (w->old->code.items[w->next].op == OP_BLOCK_PARAMETER && rewrite_next(w))
        rewrite_copy(w);
    build_if(&w->b, build_load(&w->b, flag));
    build_exit(&w->b, rewritten(w, old_loop), values, count);
    build_end_if(&w->b);
}

static void guard_loops(Rewriter *w, uint32_t function, uint32_t start, Value flag, bool is_entry_point)
{
    rewrite_begin(w, function);
    while (rewrite_next(w)) {
        if (w->inst.op == OP_KILL && !is_entry_point)
            build_store(&w->b, flag, constant_bool(w->module, true));
        rewrite_copy(w);
        Value parent = w->inst.op == OP_BLOCK ? old_operands(w)[0] : NO_VALUE;
        if (parent >= start && w->old->code.items[parent].op == OP_LOOP && w->at == next_block(w->old, parent + 1))
            leave_if_killed(w, parent, flag);
    }
    rewrite_finish(w);
}

void end_loops_after_kill(Module *module, Arena *scratch)
{
    bool has_kill = false;
    array_for (Function *const, function, &module->functions)
        has_kill |= op_set_has(&(*function)->ops, OP_KILL);
    if (!has_kill)
        return;
    Words live = module_live_functions(module, scratch);
    uint32_t *starts = NEW(scratch, uint32_t, module->functions.count);
    if (!find_doubtful_code(module, scratch, &live, starts))
        return;
    Value no = constant_bool(module, false);
    Global *flag = module_add_global(module, module_intern(module, "killed"),
                                     type_pointer(module, SPACE_PRIVATE, ACCESS_READ_WRITE, TYPE_BOOL));
    flag->initializer = no;
    Rewriter w = rewriter(module, scratch);
    EntryPoint **entries = entry_points_by_function(module, scratch);
    array_for (const uint32_t, index, &live)
        guard_loops(&w, *index, starts[*index], flag->value, entries[*index] != NULL);
}
