/* Operations across the active lanes of a subgroup. Reading a lane that is not active gives zero. */
#include <math.h>

#include "base/number.h"
#include "run/machine.h"

/* What a scan gives before it has seen any lane. */
static Cell identity(Op op, Type type)
{
    uint32_t width = type_width(type);
    Cell all = low_bits(width), lowest = type_in(type, CLASS_SINT) ? (Cell)1 << (width - 1) : 0;
    if (type_in(type, CLASS_FLOAT))
        return float_to_bits(op == OP_MIN ? INFINITY : op == OP_MAX ? -INFINITY : (float)(op == OP_MUL), width);
    return op == OP_MUL ? 1 : op == OP_AND ? all : op == OP_MAX ? lowest : op == OP_MIN ? all ^ lowest : 0;
}

static void scan(Machine *m, Value value, const Inst *inst, Op op)
{
    Cell total[4], own[4];
    size_t size = type_lanes(inst->type) * sizeof(Cell);
    for (uint32_t i = 0; i < COUNT_OF(total); i++)
        total[i] = identity(op, inst->type);
    for_each_lane (lane, m->subgroup->active) {
        if (inst->immediate == SCAN_EXCLUSIVE)
            memcpy(cells_of(m, value, lane), total, size);
        copy_operand(m, own, inst->few[0], lane);
        combine(op, inst->type, total, own);
        if (inst->immediate == SCAN_INCLUSIVE)
            memcpy(cells_of(m, value, lane), total, size);
    }
    for_each_lane (lane, inst->immediate == SCAN_REDUCE ? m->subgroup->active : 0)
        memcpy(cells_of(m, value, lane), total, size);
}

static uint64_t source_lane(Machine *m, const Inst *inst, uint64_t lane)
{
    uint64_t operand = inst->count == 2 ? scalar_operand(m, inst->few[1], lane) : 0;
    switch (inst->op) {
    case OP_SUBGROUP_FIRST: return lowest_bit(m->subgroup->active);
    case OP_SUBGROUP_BROADCAST:
    case OP_SHUFFLE: return operand;
    case OP_SHUFFLE_XOR: return lane ^ operand;
    case OP_SHUFFLE_UP: return lane - operand;
    case OP_SHUFFLE_DOWN: return lane + operand;
    case OP_QUAD_BROADCAST: return (lane & ~(uint64_t)3) + operand;
    case OP_QUAD_SWAP: return lane ^ (inst->immediate + 1);
    default: fail_to_interpret(m, inst);
    }
}

static void exchange(Machine *m, Value value, const Inst *inst)
{
    Lanes active = m->subgroup->active;
    for_each_lane (lane, active) {
        uint64_t source = source_lane(m, inst, lane);
        if (source < m->subgroup_size && active >> source & 1)
            copy_operand(m, cells_of(m, value, lane), inst->few[0], source);
        else
            memset(cells_of(m, value, lane), 0, type_lanes(inst->type) * sizeof(Cell));
    }
}

static void vote(Machine *m, Value value, const Inst *inst)
{
    Lanes active = m->subgroup->active, ballot = 0;
    for_each_lane (lane, inst->count ? active : 0)
        ballot |= scalar_operand(m, inst->few[0], lane) << lane;
    for_each_lane (lane, active) {
        Cell result[4] = {(uint32_t)ballot, ballot >> 32};
        if (inst->op != OP_SUBGROUP_BALLOT)
            result[0] = inst->op == OP_SUBGROUP_ELECT ? lane == lowest_bit(active)
                        : inst->op == OP_SUBGROUP_ALL ? ballot == active
                                                      : ballot != 0;
        memcpy(cells_of(m, value, lane), result, type_lanes(inst->type) * sizeof(Cell));
    }
}

void execute_subgroup(Machine *m, Value value, const Inst *inst)
{
    static const uint8_t scans[OP_COUNT] = {
        [OP_SUBGROUP_ADD] = OP_ADD, [OP_SUBGROUP_MUL] = OP_MUL, [OP_SUBGROUP_MIN] = OP_MIN, [OP_SUBGROUP_MAX] = OP_MAX,
        [OP_SUBGROUP_AND] = OP_AND, [OP_SUBGROUP_OR] = OP_OR,   [OP_SUBGROUP_XOR] = OP_XOR};
    Op op = inst->op;
    if (scans[op])
        scan(m, value, inst, scans[op]);
    else if (op == OP_SUBGROUP_ELECT || op == OP_SUBGROUP_ALL || op == OP_SUBGROUP_ANY || op == OP_SUBGROUP_BALLOT)
        vote(m, value, inst);
    else
        exchange(m, value, inst);
}
