/* The identities of integers, bools, selects and bitcasts. Each is exact, so floats have almost none.
 * A rule copies the instructions that it looks at, since building may move the code. */
#include "pass/simplifier.h"

enum { MOST_BITS_DEPTH = 3 };

/* Whether it is a constant with the same bits in every lane. */
static bool has_bits(const Builder *b, Value value, uint64_t *bits)
{
    if (!is_constant(b->module, value) || !type_is_basic(type_of(b, value)))
        return false;
    *bits = constant_lane(b->module, value, 0);
    for (uint32_t lane = 1; lane < type_lanes(type_of(b, value)); lane++)
        if (constant_lane(b->module, value, lane) != *bits)
            return false;
    return true;
}

/* The bits of an integer or a bool that may be set, in any lane. */
static uint64_t possible_bits(const Builder *b, Value value, uint32_t depth)
{
    const Inst *inst = inst_of(b, value);
    uint64_t all = low_bits(type_width(inst->type)), bits = 0;
    if (has_bits(b, value, &bits))
        return bits;
    if (depth++ == MOST_BITS_DEPTH)
        return all;
    const Value *operands = inst_operands(inst);
    switch (inst->op) {
    case OP_AND: return possible_bits(b, operands[0], depth) & possible_bits(b, operands[1], depth);
    case OP_OR:
    case OP_XOR:
    case OP_SELECT: return possible_bits(b, operands[0], depth) | possible_bits(b, operands[1], depth);
    case OP_SHL:
    case OP_SHR:
        if (!has_bits(b, operands[1], &bits) || bits >= type_width(inst->type) || type_in(inst->type, CLASS_SINT))
            return all;
        return inst->op == OP_SHL ? possible_bits(b, operands[0], depth) << bits & all
                                  : possible_bits(b, operands[0], depth) >> bits;
    case OP_EXTRACT_BITS:
        return type_in(inst->type, CLASS_UINT) && has_bits(b, operands[2], &bits) ? low_bits((uint32_t)bits) & all
                                                                                  : all;
    case OP_CONVERT: return type_in(type_of(b, operands[0]), CLASS_BOOL) ? 1 : all;
    default: return all;
    }
}

static Value with_bits(Simplifier *s, Op op, Value left, uint64_t right)
{
    Type type = type_of(s->b, left);
    type = op == OP_SHL || op == OP_SHR ? type_with_scalar(type, TYPE_U32) : type;
    return simplified_binary(s, op, left, constant_bits(s->b->module, type, right));
}

static Value shift_by_constant(Simplifier *s, const Inst *inst, uint64_t count)
{
    Inst inner = *inst_of(s->b, inst->few[0]);
    uint32_t width = type_width(inst->type);
    uint64_t first = 0;
    if (count >= width)
        return inst->flags & INST_DEFINED ? with_bits(s, inst->op, inst->few[0], count % width) : NO_VALUE;
    if ((inner.op != OP_SHL && inner.op != OP_SHR) || !has_bits(s->b, inner.few[1], &first) || first >= width)
        return NO_VALUE;
    if (inner.op == inst->op && first + count < width)
        return with_bits(s, inst->op, inner.few[0], first + count);
    if (inner.op == inst->op || first != count || !type_in(inst->type, CLASS_UINT))
        return NO_VALUE;
    return with_bits(s, OP_AND, inner.few[0], inst->op == OP_SHL ? UINT64_MAX << count : low_bits(width) >> count);
}

/* An integer or boolean operation whose second operand is a constant. */
static Value combine_with_constant(Simplifier *s, const Inst *inst, uint64_t bits)
{
    Op op = inst->op;
    Value left = inst->few[0], right = inst->few[1];
    uint64_t all = low_bits(type_width(inst->type));
    if (bits == (op == OP_MUL || op == OP_DIV ? 1 : op == OP_AND ? all : 0))
        return op == OP_REM ? NO_VALUE : left;
    if ((!bits && (op == OP_MUL || op == OP_AND)) || (bits == all && op == OP_OR))
        return right;
    if (op == OP_XOR && bits == all)
        return simplified_unary(s, OP_NOT, left);
    if (op == OP_SHL || op == OP_SHR)
        return shift_by_constant(s, inst, bits);
    uint64_t possible = op == OP_AND ? possible_bits(s->b, left, 0) : 0;
    if (op == OP_AND && (!(possible & ~bits) || !(possible & bits)))
        return possible & bits ? left : constant_zero(s->b->module, inst->type);
    /* (x + 1) + 2 => x + 3 */
    Inst inner = *inst_of(s->b, left);
    bool are_offsets = (op == OP_ADD || op == OP_SUB) && (inner.op == OP_ADD || inner.op == OP_SUB);
    if (op == OP_DIV || op == OP_REM || (inner.op != op && !are_offsets) || !is_constant(s->b->module, inner.few[1]))
        return NO_VALUE;
    Op join = !are_offsets ? op : inner.op == op ? OP_ADD : OP_SUB;
    return simplified_binary(s, inner.op, inner.few[0], build_binary(s->b, join, inner.few[1], right));
}

static bool is_negation(const Builder *b, Value negated, Value value)
{
    return inst_of(b, negated)->op == OP_NOT && inst_of(b, negated)->few[0] == value;
}

static bool are_opposite(const Builder *b, Value x, Value y)
{
    return is_negation(b, x, y) || is_negation(b, y, x);
}

/* If the value is `op` of x and something, in either order, that something. */
static Value partner(const Builder *b, Value value, Op op, Value x)
{
    const Inst *inst = inst_of(b, value);
    return inst->op != op ? NO_VALUE : inst->few[0] == x ? inst->few[1] : inst->few[1] == x ? inst->few[0] : NO_VALUE;
}

/* x op y, where y is made from x. Machine code saves, narrows and restores its masks in these ways. */
static Value absorb(Simplifier *s, Op op, Value x, Value y)
{
    Builder *b = s->b;
    Inst made = *inst_of(b, y);
    Value narrowed = partner(b, made.op == OP_NOT ? made.few[0] : y, OP_AND, x);
    if (narrowed && op == (made.op == OP_NOT ? OP_AND : OP_XOR))
        return simplified_binary(s, OP_AND, x, simplified_unary(s, OP_NOT, narrowed));
    if (op == OP_XOR)
        return partner(b, y, OP_XOR, x);
    if (partner(b, y, op, x))
        return y;
    Op dual = op == OP_AND ? OP_OR : OP_AND;
    if (partner(b, y, dual, x))
        return x;
    /* (e & c) | (e & ~c) => e */
    for (uint32_t i = 0; made.op == dual && i < 2; i++) {
        Value rest = partner(b, x, dual, made.few[i]);
        if (rest && are_opposite(b, rest, made.few[!i]))
            return made.few[i];
    }
    return NO_VALUE;
}

static Value simplify_logic(Simplifier *s, const Inst *inst)
{
    Builder *b = s->b;
    Value x = inst->few[0], y = inst->few[1];
    if (x == y)
        return inst->op == OP_XOR ? constant_zero(b->module, inst->type) : x;
    if (are_opposite(b, x, y))
        return constant_bits(b->module, inst->type, inst->op == OP_AND ? 0 : UINT64_MAX);
    /* Masks of zero and a constant combine as their conditions do. */
    Inst left = *inst_of(b, x), right = *inst_of(b, y);
    if (left.op == OP_SELECT && right.op == OP_SELECT && left.many[0] == right.many[0] &&
        left.many[1] == right.many[1] && is_zero_constant(b->module, left.many[0]) &&
        type_of(b, left.many[2]) == type_of(b, right.many[2]))
        return simplified_select(s, simplified_binary(s, inst->op, left.many[2], right.many[2]), left.many[1],
                                 left.many[0]);
    Value absorbed = absorb(s, inst->op, x, y);
    return absorbed ? absorbed : absorb(s, inst->op, y, x);
}

static Value simplify_integers(Simplifier *s, const Inst *inst)
{
    Builder *b = s->b;
    Value x = inst->few[0], y = inst->few[1];
    uint64_t bits = 0;
    if (has_bits(b, y, &bits))
        return combine_with_constant(s, inst, bits);
    if (inst->op == OP_SHL || inst->op == OP_SHR)
        return is_zero_constant(b->module, x) ? x : NO_VALUE;
    if (inst->op == OP_SUB)
        return x == y ? constant_zero(b->module, inst->type) : partner(b, x, OP_ADD, y);
    /* (x - y) + y => x */
    for (uint32_t i = 0; inst->op == OP_ADD && i < 2; i++) {
        const Inst *term = inst_of(b, inst->few[i]);
        if (term->op == OP_SUB && term->few[1] == inst->few[!i])
            return term->few[0];
    }
    return inst->op >= OP_AND ? simplify_logic(s, inst) : NO_VALUE;
}

static Value simplify_comparison(Simplifier *s, const Inst *inst)
{
    Builder *b = s->b;
    Op op = inst->op;
    Value x = inst->few[0], y = inst->few[1];
    Type type = type_of(b, x);
    uint64_t bits = 0;
    if (x == y && type_in(type, CLASS_BITS))
        return constant_bits(b->module, inst->type, op == OP_EQ || op == OP_LE || op == OP_GE);
    if ((op == OP_LT || op == OP_GE) && type_in(type, CLASS_UINT) && is_zero_constant(b->module, y))
        return constant_bits(b->module, inst->type, op == OP_GE);
    if (op > OP_NE || !type_in(type, CLASS_BITS) || !has_bits(b, y, &bits))
        return NO_VALUE;
    if (bits & ~possible_bits(b, x, 0))
        return constant_bits(b->module, inst->type, op == OP_NE);
    const Inst *source = inst_of(b, x);
    Value truth = source->op == OP_CONVERT && type != inst->type ? source->few[0] : x;
    if (type_of(b, truth) != inst->type)
        return NO_VALUE;
    return (op == OP_EQ) == (bits != 0) ? truth : simplified_unary(s, OP_NOT, truth);
}

static Value select_bools(Simplifier *s, Value condition, Value if_true, Value if_false)
{
    uint64_t bits = if_true == condition;
    if (bits || has_bits(s->b, if_true, &bits))
        return bits ? simplified_binary(s, OP_OR, condition, if_false)
                    : simplified_binary(s, OP_AND, simplified_unary(s, OP_NOT, condition), if_false);
    bits = 0;
    if (if_false == condition || has_bits(s->b, if_false, &bits))
        return bits ? simplified_binary(s, OP_OR, simplified_unary(s, OP_NOT, condition), if_true)
                    : simplified_binary(s, OP_AND, condition, if_true);
    return NO_VALUE;
}

static Value simplify_select(Simplifier *s, const Inst *inst)
{
    Builder *b = s->b;
    Value condition = inst->many[2], arms[2] = {inst->many[0], inst->many[1]};
    uint64_t bits = 0;
    if (arms[0] == arms[1] || has_bits(b, condition, &bits))
        return arms[bits];
    if (inst_of(b, condition)->op == OP_NOT)
        return simplified(s, OP_SELECT, inst->flags, inst->type, 0,
                          (Value[]){arms[1], arms[0], inst_of(b, condition)->few[0]}, 3);
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *arm = inst_of(b, arms[i]);
        if (arm->op == OP_UNDEF)
            return arms[!i];
        if (arm->op == OP_SELECT && arm->many[2] == condition) {
            arms[i] = arm->many[i];
            return simplified(s, OP_SELECT, inst->flags | arm->flags, inst->type, 0,
                              (Value[]){arms[0], arms[1], condition}, 3);
        }
    }
    return inst->type == type_of(b, condition) ? select_bools(s, condition, arms[1], arms[0]) : NO_VALUE;
}

static bool is_cast_from(const Builder *b, Value value, Type type)
{
    const Inst *inst = inst_of(b, value);
    return inst->op == OP_BITCAST && type_of(b, inst->few[0]) == type;
}

static Value cast(Simplifier *s, Type type, Value value)
{
    return type_of(s->b, value) == type ? value : simplified(s, OP_BITCAST, 0, type, 0, &value, 1);
}

static Value simplify_bitcast(Simplifier *s, const Inst *inst)
{
    Builder *b = s->b;
    Type type = inst->type;
    Inst source = *inst_of(b, inst->few[0]);
    if (source.type == type)
        return inst->few[0];
    if (source.op == OP_BITCAST)
        return cast(s, type, source.few[0]);
    if (source.op == OP_UNDEF)
        return undef_value(b->module, type);
    if (source.op != OP_SELECT || type_lanes(source.type) != type_lanes(type))
        return NO_VALUE;
    for (uint32_t i = 0; i < 2; i++)
        if (!is_cast_from(b, source.many[i], type) && !is_constant(b->module, source.many[i]))
            return NO_VALUE;
    Value if_false = cast(s, type, source.many[0]), if_true = cast(s, type, source.many[1]);
    return simplified_select(s, source.many[2], if_true, if_false);
}

/* select(c, 1, 2) + 3 => select(c, 4, 5) */
static Value fold_into_select(Simplifier *s, const Inst *inst)
{
    Builder *b = s->b;
    uint32_t which = inst->count == 2 && is_constant(b->module, inst->few[0]);
    Inst choice = *inst_of(b, inst->few[which]);
    if (choice.op != OP_SELECT || !are_constant(b->module, choice.many, 2) ||
        (inst->count == 2 && !is_constant(b->module, inst->few[!which])))
        return NO_VALUE;
    Value arms[2], operands[2] = {inst->few[0], inst->few[1]};
    for (uint32_t i = 0; i < 2; i++) {
        operands[which] = choice.many[i];
        arms[i] = build(b, inst->op, inst->flags, inst->type, inst->immediate, operands, inst->count);
    }
    return are_constant(b->module, arms, 2) ? simplified_select(s, choice.many[2], arms[1], arms[0]) : NO_VALUE;
}

Value simplify_arithmetic(Simplifier *s, const Inst *inst)
{
    Op op = inst->op;
    if (op == OP_SELECT)
        return simplify_select(s, inst);
    if (op == OP_BITCAST)
        return simplify_bitcast(s, inst);
    Value folded = inst->count <= 2 && op_has(op, OP_LANEWISE) ? fold_into_select(s, inst) : NO_VALUE;
    if (folded || op < OP_ADD || op > OP_GE)
        return folded;
    if (op == OP_NOT || op == OP_NEG)
        return inst_of(s->b, inst->few[0])->op == op ? inst_of(s->b, inst->few[0])->few[0] : NO_VALUE;
    if (op >= OP_EQ)
        return simplify_comparison(s, inst);
    return type_in(inst->type, CLASS_BITS) ? simplify_integers(s, inst) : NO_VALUE;
}
