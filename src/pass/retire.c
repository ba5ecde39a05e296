/* Compute shaders often start with `if (id >= count) return;` and then meet at a barrier. GPUs do not wait for an
 * invocation that has ended, but WGSL refuses the program. So the invocation retires instead, and runs on unseen:
 *
 *     if %c { return }     =>    if %c { store @retired, true }
 *     loop { ... }               loop { if (load @retired) { exit }  ... }       if the loop has no barrier
 *     barrier                    barrier
 *     store %buffer, %x          if not (load @retired) { store %buffer, %x }
 */
#include "pass/mask.h"
#include "pass/passes.h"

typedef struct Retirer {
    Rewriter w;
    Value flag;
    uint8_t *function_waits;
    uint32_t *waits_before; /* For each instruction of the old function, how many earlier ones wait at a barrier. */
    bool has_retired;
} Retirer;

static void count_waits(Retirer *r, uint32_t index)
{
    const Function *function = r->w.module->functions.items[index];
    r->waits_before = NEW_ZEROED(r->w.scratch, uint32_t, function->code.count + 1);
    for (uint32_t at = 0; at < function->code.count; at++) {
        const Inst *inst = &function->code.items[at];
        bool waits = inst->op == OP_BARRIER || inst->op == OP_UNIFORM_LOAD ||
                     (inst->op == OP_CALL && r->function_waits[inst->immediate]);
        r->waits_before[at + 1] = r->waits_before[at] + waits;
    }
    r->function_waits[index] = r->waits_before[function->code.count] != 0;
}

/* Optimisers turn a return into an exit from a construct that holds the whole function. */
static bool is_return(const Inst *code, const Inst *inst)
{
    return inst->op == OP_RETURN ||
           (inst->op == OP_EXIT && code[code[inst_operands(inst)[0]].immediate + 1].op == OP_RETURN);
}

bool returns_before_barrier(const Module *module)
{
    array_for (const EntryPoint, entry, &module->entry_points) {
        const Insts *code = &module->functions.items[entry->function]->code;
        bool has_returned = false;
        for (const Inst *inst = code->items; entry->stage == STAGE_COMPUTE && inst < code->items + code->count;
             inst++) {
            if (has_returned && (inst->op == OP_BARRIER || inst->op == OP_UNIFORM_LOAD || inst->op == OP_CALL))
                return true;
            has_returned |= is_return(code->items, inst);
        }
    }
    return false;
}

/* The return must end an arm of an `if` that gives no values and that control can already pass. */
static bool can_retire(const Retirer *r)
{
    const Rewriter *w = &r->w;
    const Inst *code = w->old->code.items, *boundary = &code[w->next];
    if (!is_return(code, &code[w->at]) || !w->b.open.count ||
        inst_of(&w->b, array_last(&w->b.open)->control)->op != OP_IF)
        return false;
    uint32_t end = boundary->op == OP_END ? w->next : next_block(w->old, w->next);
    return code[end + 1].op != OP_RESULT && code[end + 1].op != OP_UNREACHABLE &&
           r->waits_before[end] < r->waits_before[w->old->code.count];
}

/* A retired invocation's values mean nothing, so a loop that waits for none of the others might never end. */
static void leave_lone_loop(Retirer *r)
{
    Rewriter *w = &r->w;
    Value loop = loop_of_started_body(w);
    if (loop && r->waits_before[loop] == r->waits_before[w->old->code.items[loop].immediate])
        leave_loop_if_masked(w, loop, r->flag);
}

static void retire_in(Retirer *r, uint32_t index, bool is_entry_point)
{
    Rewriter *w = &r->w;
    count_waits(r, index);
    rewrite_begin(w, index);
    while (rewrite_next(w)) {
        if (is_entry_point && can_retire(r)) {
            build_store(&w->b, r->flag, constant_bool(w->module, true));
            build_exit(&w->b, array_last(&w->b.open)->control, NULL, 0);
            r->has_retired = true;
        } else {
            rewrite_masked(w, r->flag);
            leave_lone_loop(r);
        }
    }
    rewrite_finish(w);
}

bool retire_early_returns(Module *module, Arena *scratch, const Words *live)
{
    /* A retired invocation would take part in a subgroup operation. */
    array_for (const uint32_t, index, live)
        if (op_set_has_family(&module->functions.items[*index]->ops, OP_SUBGROUP_ELECT, op_is_subgroup))
            return false;
    Retirer r = {.w = rewriter(module, scratch), .flag = add_mask_flag(module, "retired")};
    r.function_waits = NEW_ZEROED(scratch, uint8_t, module->functions.count);
    EntryPoint **entries = entry_points_by_function(module, scratch);
    array_for (const uint32_t, index, live)
        retire_in(&r, *index, entries[*index] && entries[*index]->stage == STAGE_COMPUTE);
    return r.has_retired;
}
