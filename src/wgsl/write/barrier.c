/* WGSL must be able to prove that all invocations reach a barrier, and takes whatever is read from workgroup memory to
 * differ between them. What is read from one address straight after a barrier does not, and can say so:
 *
 *     barrier;  %n = load @count;  if %n { barrier }    =>    barrier;  %n = uniform_load @count;  if %n { barrier }
 */
#include "pass/mask.h"
#include "pass/uniformity.h"
#include "wgsl/write/writer.h"

static bool is_fixed_workgroup_address(const Builder *b, Value pointer)
{
    for (; value_is_code(pointer); pointer = inst_of(b, pointer)->few[0])
        if (inst_of(b, pointer)->op != OP_ACCESS || !value_is_module(inst_of(b, pointer)->few[1]))
            return false;
    return space_of(b, pointer) == SPACE_WORKGROUP;
}

/* Returns whether it changed any load. */
static bool load_uniformly(Rewriter *w, uint32_t function)
{
    bool follows_barrier = false;
    rewrite_begin(w, function);
    while (rewrite_next(w)) {
        Op op = w->inst.op;
        if (op == OP_LOAD && follows_barrier && type_is_basic(w->inst.type) &&
            is_fixed_workgroup_address(&w->b, w->inst.few[0]))
            w->inst.op = OP_UNIFORM_LOAD;
        else if (op == OP_BARRIER)
            follows_barrier = true;
        else if (op == OP_BLOCK || op == OP_END)
            follows_barrier = false;
        rewrite_copy(w);
    }
    bool has_changed = op_set_has(&w->b.function->ops, OP_UNIFORM_LOAD);
    rewrite_finish(w);
    return has_changed;
}

/* By instruction: whether it is a loop that nothing leaves. NULL if there is neither such a loop nor an `unreachable`.
 */
static const bool *find_dead_ends(const Function *function, Arena *scratch)
{
    bool *is_endless = NEW_ZEROED(scratch, bool, function->code.count), has_any = false;
    array_for (const Inst, inst, &function->code) {
        is_endless[inst - function->code.items] = inst->op == OP_LOOP;
        if (inst->op == OP_EXIT || inst->op == OP_BREAK_IF)
            is_endless[inst_operands(inst)[0]] = false;
        has_any |= inst->op == OP_UNREACHABLE || (inst->op == OP_END && is_endless[inst->few[0]]);
    }
    return has_any ? is_endless : NULL;
}

/* An `unreachable`, or whatever follows an endless loop, is written as a return, which some invocations would seem to
 * take. Going on is just as good. */
static void open_dead_ends(Rewriter *w, uint32_t function)
{
    const bool *is_endless = find_dead_ends(w->module->functions.items[function], w->scratch);
    if (!is_endless)
        return;
    rewrite_begin(w, function);
    while (rewrite_next(w)) {
        if (w->inst.op == OP_UNREACHABLE && w->b.open.count)
            rewrite_leave(w, inst_operands(&w->old->code.items[w->next])[0], array_last(&w->b.open)->control);
        else
            rewrite_copy(w);
        Value loop = loop_of_started_body(w);
        if (is_endless[loop] && w->b.open.count > 1)
            leave_loop_if_masked(w, loop, NO_VALUE);
    }
    rewrite_finish(w);
}

static void require_compute_stage(Module *module, Arena *scratch)
{
    Words functions = module_stage_functions(module, scratch, ~BIT(STAGE_COMPUTE));
    OpSet ops = operations_in(module, &functions);
    module->offset = NOWHERE;
    if (op_set_has(&ops, OP_BARRIER))
        fail_unsupported(module, "a barrier outside a compute shader");
}

void make_barriers_uniform(Module *module, Arena *scratch)
{
    if (module->is_webgpu || (!module_has(module, OP_BARRIER) && !module_has(module, OP_UNIFORM_LOAD)))
        return;
    Words live = module_live_functions(module, scratch);
    require_compute_stage(module, scratch);
    Rewriter w = rewriter(module, scratch);
    array_for (const uint32_t, index, &live)
        open_dead_ends(&w, *index);
    if (!(find_nonuniform_demands(module, &module->offset) & NONUNIFORM_BARRIER))
        return;
    uint32_t barrier = module->offset;
    bool has_changed = false;
    array_for (const uint32_t, index, &live)
        if (op_set_has(&module->functions.items[*index]->ops, OP_BARRIER))
            has_changed |= load_uniformly(&w, *index);
    if (has_changed && !(find_nonuniform_demands(module, &barrier) & NONUNIFORM_BARRIER))
        return;
    if (!retire_early_returns(module, scratch, &live) ||
        find_nonuniform_demands(module, &barrier) & NONUNIFORM_BARRIER) {
        module->offset = barrier;
        fail_unsupported(module, "a barrier that it cannot prove all invocations reach");
    }
    job_report(module->job, WEFT_WARNING, barrier,
               "some invocations may return before this barrier, so they now run on to it with their writes skipped");
}
