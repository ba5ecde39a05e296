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
    uint32_t last_return = 0;
    for (uint32_t at = 1; at < plan->function->code.count; at++) {
        const Inst *inst = code_at(plan, at);
        if (inst->op < OP_BLOCK || inst->op > OP_UNREACHABLE || inst->op == OP_BLOCK_PARAMETER)
            continue;
        if (inst->op >= OP_RETURN) {
            last_return = at;
            continue;
        }
        Step *owner = step_of(plan, inst_operands(inst)[0]);
        owner->number += inst->op == OP_CONTINUE;
        if (inst->op == OP_EXIT || inst->op == OP_BREAK_IF)
            owner->flags |= STEP_LEFT;
        else if (inst->op == OP_CONTINUE)
            owner->flags |= STEP_CONTINUED;
        else if (inst->op == OP_END && last_return > inst->few[0])
            owner->flags |= STEP_RETURNS;
        if (inst->op == OP_END
                ? !(owner->flags & STEP_LEFT)
                : inst->op == OP_BLOCK && !(owner->flags & STEP_CONTINUED) && is_continuing_block(plan, at))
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

static void count_uses(Plan *plan)
{
    for (uint32_t at = plan->function->code.count; --at > 0;) {
        const Inst *inst = code_at(plan, at);
        Step *step = step_of(plan, at);
        if (step->form == FORM_ABSENT)
            continue;
        if (inst->type && !step->uses && !op_has(inst->op, OP_WRITES) && inst->op != OP_BLOCK_PARAMETER) {
            step->form = FORM_ABSENT;
        } else if (op_has_target(inst->op)) {
            add_carried_uses(plan, transfer_to_results(plan->function, inst), false);
            add_carried_uses(plan, transfer_to_parameters(plan->function, inst), inst->op != OP_CONTINUE);
            if (inst->op == OP_BREAK_IF)
                add_use(plan, inst_operands(inst)[1]);
        } else {
            for (uint32_t i = 0; i < inst->count; i++)
                add_use(plan, inst_operands(inst)[i]);
        }
    }
}

void find_live_code(Plan *plan)
{
    if (op_set_has(&plan->function->ops, OP_END))
        find_unreachable_code(plan);
    count_uses(plan);
}
