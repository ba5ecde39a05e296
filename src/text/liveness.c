/* The first part of a plan: what cannot be reached, and how often each value is used. */
#include "text/plan.h"

/* Marks the rest of a block as absent, from `at` on, and returns its last instruction. */
static uint32_t omit_rest_of_block(Plan *plan, uint32_t at)
{
    uint32_t last = at;
    while (!op_has(code_at(plan, last)->op, OP_TERMINATOR))
        last = 1 + (op_has(code_at(plan, last)->op, OP_CONTROL) ? code_at(plan, last)->immediate : last);
    /* A variable counts as used even where nothing can reach. */
    for (; at <= last; at++)
        if (code_at(plan, at)->op != OP_KEEP || !value_is_module(code_at(plan, at)->few[0]))
            step_of(plan, at)->form = FORM_ABSENT;
    return last;
}

static void find_unreachable_code(Plan *plan)
{
    uint32_t last_return = 0, end_of_continuing = 0;
    const Inst *code = plan->function->code.items;
    for (uint32_t at = 1, count = plan->function->code.count; at < count; at++) {
        const Inst *inst = &code[at];
        if (inst->op < OP_BLOCK || inst->op > OP_UNREACHABLE || inst->op == OP_BLOCK_PARAMETER)
            continue;
        if (inst->op >= OP_RETURN) {
            last_return = at < end_of_continuing ? last_return : at; /* There, it is not written. */
            continue;
        }
        bool is_continuing = inst->op == OP_BLOCK && is_continuing_block(plan, at);
        end_of_continuing = is_continuing ? max_u32(end_of_continuing, inst->immediate) : end_of_continuing;
        Step *owner = step_of(plan, inst_operands(inst)[0]);
        owner->number += inst->op == OP_CONTINUE;
        if (inst->op == OP_EXIT || inst->op == OP_BREAK_IF)
            owner->flags |= STEP_LEFT;
        else if (inst->op == OP_CONTINUE)
            owner->flags |= STEP_CONTINUED;
        else if (inst->op == OP_END && last_return > inst->few[0])
            owner->flags |= STEP_RETURNS;
        if (inst->op == OP_END ? !(owner->flags & STEP_LEFT) : is_continuing && !(owner->flags & STEP_CONTINUED))
            at = omit_rest_of_block(plan, at + 1);
    }
}

static inline void add_use(Plan *plan, Value value)
{
    if (value_is_code(value))
        step_of(plan, value)->uses++;
}

/* A body's parameters come before the back edge, so it is too early to know whether they are used. */
static void add_carried_uses(Plan *plan, Transfer transfer, bool is_certain)
{
    for (uint32_t i = 0; i < transfer.count; i++)
        if (is_certain || step_of(plan, transfer.before + 1 + i)->uses)
            add_use(plan, transfer.values[i]);
}

static NOINLINE void add_jump_uses(Plan *plan, const Inst *jump)
{
    add_carried_uses(plan, transfer_to_results(plan->function, jump), false);
    add_carried_uses(plan, transfer_to_parameters(plan->function, jump), jump->op != OP_CONTINUE);
    if (jump->op == OP_BREAK_IF)
        add_use(plan, inst_operands(jump)[1]);
}

static void count_uses(Plan *plan)
{
    Step *steps = plan->steps.items, *step = steps + plan->function->code.count - 1;
    for (const Inst *inst = array_last(&plan->function->code); step > steps; step--, inst--) {
        if (step->form == FORM_ABSENT)
            continue;
        if (!step->uses && inst->type && !op_has(inst->op, OP_WRITES) && inst->op != OP_BLOCK_PARAMETER) {
            step->form = FORM_ABSENT;
        } else if (op_has_target(inst->op)) {
            if (inst->count > 1)
                add_jump_uses(plan, inst);
        } else if (inst->count > INLINE_OPERANDS) {
            for (uint32_t i = 0; i < inst->count; i++)
                add_use(plan, inst->many[i]);
        } else { /* An absent operand counts as a use of the function's own block, which nothing asks about. */
            if (value_is_code(inst->few[0]))
                steps[inst->few[0]].uses++;
            if (value_is_code(inst->few[1]))
                steps[inst->few[1]].uses++;
        }
    }
}

void find_live_code(Plan *plan)
{
    if (op_set_has(&plan->function->ops, OP_END))
        find_unreachable_code(plan);
    count_uses(plan);
}
