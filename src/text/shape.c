/* Questions about the shape of planned code. */
#include "ir/constant.h"
#include "text/plan.h"

uint32_t next_statement(const Plan *plan, uint32_t at)
{
    for (;; at++) {
        const Inst *inst = code_at(plan, at);
        const Step *step = step_of(plan, at);
        for (; inst->op > OP_UNREACHABLE; inst++, step++, at++)
            if (step->form == FORM_STATEMENT)
                return at;
        if (inst->op >= OP_EXIT ||
            (step->form == FORM_STATEMENT && inst->op != OP_BLOCK_PARAMETER && (inst->op != OP_RESULT || !step->home)))
            return at;
        if (inst->op <= OP_SCOPE)
            at = inst->immediate;
    }
}

/* The one value that a block does nothing but carry out of its `if`, or NO_VALUE. */
static Value only_yield(const Plan *plan, Value control, uint32_t block)
{
    uint32_t last = next_block(plan->function, block) - 1;
    const Inst *exit = code_at(plan, last);
    bool is_so = exit->op == OP_EXIT && exit->count == 2 && exit->few[0] == control &&
                 step_of(plan, last)->form != FORM_ABSENT && next_statement(plan, block + 1) == last;
    return is_so ? exit->few[1] : NO_VALUE;
}

ShortCircuit as_short_circuit(const Plan *plan, Value control)
{
    const Inst *inst = code_at(plan, control), *result = code_at(plan, inst->immediate + 1);
    if (inst->op != OP_IF || result->op != OP_RESULT || result->type != TYPE_BOOL ||
        !step_of(plan, inst->immediate + 1)->uses)
        return (ShortCircuit){0};
    Value yields[2] = {only_yield(plan, control, control + 1),
                       only_yield(plan, control, next_block(plan->function, control + 1))};
    if (plan->style.evaluates_both_sides && (must_be_evaluated(plan, yields[0]) || must_be_evaluated(plan, yields[1])))
        return (ShortCircuit){0};
    for (uint32_t block = 2; yields[0] && yields[1] && block-- > 0;)
        if (is_constant(plan->module, yields[block])) {
            bool is_and = !constant_lane(plan->module, yields[block], 0);
            return (ShortCircuit){yields[!block], is_and, is_and != (block == 1)};
        }
    return (ShortCircuit){0};
}
