/* Finds the loops that are sure to end: a counter is tested first, and moves towards its bound at every turn.
 *
 *     for (i = a; i < n; i += 1)      whatever n does, as i + 1 cannot wrap
 *     for (i = a; i >= 0; i -= 4)     the bound is constant, and a step from it stays in range
 *
 * A C++ compiler may assume that any loop ends, and drop the bounds checks that follow from that. */
#include "ir/constant.h"
#include "pass/passes.h"

typedef struct Writes {
    uint32_t last, previous;
} Writes;

typedef struct LoopFinder {
    const Module *module;
    const Function *function;
    const Inst *code;
    Writes *writes; /* By local: where anything but a load has taken it so far. */
    Value *passed;  /* By parameter of a continuing block: what every `continue` gives it, or itself if they differ. */
    uint8_t *finite;
    uint32_t body, continuing, test; /* Of the loop in hand. */
} LoopFinder;

static const Inst *definition(const LoopFinder *f, Value value)
{
    return value_inst(f->module, f->function, value);
}

static Value as_passed(const LoopFinder *f, Value value)
{
    return value_is_code(value) && value > f->continuing && f->passed[value] ? f->passed[value] : value;
}

/* The variable or the body's parameter that a value is, in this turn of the loop; else NO_VALUE. */
static Value counter_of(const LoopFinder *f, Value value)
{
    const Inst *inst = definition(f, value);
    if (!value_is_code(value) || value < f->body)
        return NO_VALUE;
    if (inst->op == OP_LOAD && definition(f, inst->few[0])->op == OP_VARIABLE)
        return inst->few[0];
    return inst->op == OP_BLOCK_PARAMETER ? value : NO_VALUE;
}

/* What the counter is in the next turn, if one value always is that; else NO_VALUE. */
static Value next_value(const LoopFinder *f, Value counter)
{
    uint32_t last = next_block(f->function, f->continuing) - 1, at = f->continuing + 1;
    if (value_is_code(counter)) {
        Transfer back = transfer_to_parameters(f->function, &f->code[last]);
        return back.count ? as_passed(f, back.values[counter - f->body - 1]) : NO_VALUE;
    }
    Writes writes = f->writes[value_index(counter)];
    while (at < writes.last)
        at = 1 + (op_has(f->code[at].op, OP_CONTROL) ? f->code[at].immediate : at);
    return at == writes.last && writes.previous < f->body && f->code[at].op == OP_STORE ? f->code[at].few[1] : NO_VALUE;
}

/* The loop goes on while `tested` compares so with `bound`. */
static void check_counter(const LoopFinder *f, Value loop, Value tested, Op comparison, Value bound)
{
    const Module *module = f->module;
    Type type = definition(f, tested)->type;
    bool is_cast = definition(f, tested)->op == OP_BITCAST;
    Value counter = counter_of(f, is_cast ? definition(f, tested)->few[0] : tested);
    Value step = counter && type_in(type, CLASS_WORD) ? next_value(f, counter) : NO_VALUE;
    const Inst *inst = definition(f, step);
    if ((inst->op != OP_ADD && inst->op != OP_SUB) || !type_in(inst->type, CLASS_WORD) ||
        !is_constant(module, inst->few[1]) || counter_of(f, as_passed(f, inst->few[0])) != counter)
        return;
    bool rises = comparison == OP_LT || comparison == OP_LE, is_strict = comparison == OP_LT || comparison == OP_GT;
    int64_t amount = (int32_t)constant_lane(module, inst->few[1], 0);
    int64_t stride = (inst->op == OP_ADD) == rises ? amount : -amount, room = is_strict;
    if (is_constant(module, bound)) {
        int64_t above_lowest = constant_lane_integer(module, bound, 0) - (type == TYPE_I32 ? INT32_MIN : 0);
        room += rises ? UINT32_MAX - above_lowest : above_lowest;
    }
    if (stride <= 0 || stride > room)
        return;
    f->finite[loop] = true;
    f->finite[step] = !is_cast && step > f->test;
}

static bool only_leaves(const LoopFinder *f, uint32_t block, Value loop)
{
    return f->code[block + 1].op == OP_EXIT && inst_operands(&f->code[block + 1])[0] == loop;
}

static NOINLINE void check_loop(LoopFinder *f, Value loop)
{
    static const Op opposites[] = {OP_GE, OP_GT, OP_LE, OP_LT}, mirrors[] = {OP_GT, OP_GE, OP_LT, OP_LE};
    f->test = f->body = next_block(f->function, loop + 1);
    f->continuing = next_block(f->function, f->body);
    while (!op_has(f->code[f->test].op, OP_CONTROL | OP_TERMINATOR))
        f->test++;
    if (f->code[f->test].op != OP_IF)
        return;
    const Inst *condition = definition(f, f->code[f->test].few[0]);
    bool leaves_if_true = only_leaves(f, f->test + 1, loop);
    if (condition->op < OP_LT || condition->op > OP_GE ||
        !(leaves_if_true || only_leaves(f, next_block(f->function, f->test + 1), loop)))
        return;
    Op comparison = leaves_if_true ? opposites[condition->op - OP_LT] : condition->op;
    check_counter(f, loop, condition->few[0], comparison, condition->few[1]);
    check_counter(f, loop, condition->few[1], mirrors[comparison - OP_LT], condition->few[0]);
}

static void note_continue(const LoopFinder *f, const Inst *jump)
{
    Transfer transfer = transfer_to_parameters(f->function, jump);
    for (uint32_t i = 0; i < transfer.count; i++) {
        Value parameter = transfer.before + 1 + i, *passed = &f->passed[parameter];
        *passed = !*passed || *passed == transfer.values[i] ? transfer.values[i] : parameter;
    }
}

const uint8_t *find_finite_loops(const Module *module, Arena *arena, const Function *function)
{
    LoopFinder f = {.module = module,
                    .function = function,
                    .code = function->code.items,
                    .writes = NEW_ZEROED(arena, Writes, function->locals.count),
                    .passed = NEW_ZEROED(arena, Value, function->code.count),
                    .finite = NEW_ZEROED(arena, uint8_t, function->code.count)};
    const Inst *inst = f.code + 1;
    for (uint32_t at = 1, count = function->code.count; at < count; at++, inst++) {
        if (inst->op > OP_CALL && inst->op != OP_STORE)
            continue;
        if (inst->op == OP_CONTINUE)
            note_continue(&f, inst);
        else if (inst->op == OP_END && f.code[inst->few[0]].op == OP_LOOP)
            check_loop(&f, inst->few[0]);
        for (uint32_t i = 0; (inst->op == OP_STORE || inst->op == OP_CALL) && i < inst->count; i++)
            if (inst_operands(inst)[i] >= VALUE_LOCAL) {
                Writes *writes = &f.writes[value_index(inst_operands(inst)[i])];
                *writes = (Writes){at, writes->last};
            }
    }
    return f.finite;
}
