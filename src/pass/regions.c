/* Finds the constructs that nothing jumps out of, so that whoever enters one comes out at its end. */
#include "pass/wave.h"

bool *find_closed_constructs(const Function *function, Arena *arena)
{
    bool *is_closed = NEW_ZEROED(arena, bool, function->code.count);
    Words outermost = {0}; /* For each open construct, the first that something inside it leaves or repeats. */
    words_add(arena, &outermost, 0);
    for (uint32_t at = 1; at < function->code.count; at++) {
        const Inst *inst = &function->code.items[at];
        Value target = op_has_target(inst->op) ? inst_operands(inst)[0] : inst->op == OP_RETURN ? 0 : at;
        if (op_has(inst->op, OP_CONTROL))
            words_add(arena, &outermost, at);
        if (inst->op == OP_END) {
            target = outermost.items[--outermost.count];
            is_closed[inst->few[0]] = target == inst->few[0];
        }
        *array_last(&outermost) = min_u32(*array_last(&outermost), target);
    }
    return is_closed;
}
