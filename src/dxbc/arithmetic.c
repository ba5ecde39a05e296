/* The instructions that work on each lane. Every source is read before any destination is written. */
#include "dxbc/reader.h"

enum { SHIFT_MASK = 31 };

typedef struct Operation {
    Reader *r;
    Builder *b;
    Opcode opcode;
    Op op;
    const char *letters; /* Of the sources. */
    Input inputs[4];
    uint32_t input_count, lanes;
    bool is_wanted[2];
    Value results[2];
} Operation;

static bool is_uniform(const Input *input)
{
    for (uint32_t i = 1; i < input->count; i++)
        if (!piece_equals(input->pieces[i], input->pieces[0]))
            return false;
    return true;
}

static uint32_t traits_of(const Operation *o, uint32_t index)
{
    const Input *input = &o->inputs[index];
    return pieces_traits(&o->r->registers, input->pieces, input->count) | (input->modifiers ? PIECES_NOT_MASK : 0);
}

static bool is_mask(uint32_t traits)
{
    return traits & CLASS_BOOL && !(traits & PIECES_NOT_MASK);
}

static bool is_zero(const Input *input)
{
    return is_uniform(input) && piece_equals(input->pieces[0], literal_piece(0));
}

/* Where signedness does not matter, the type that needs no conversion. */
static Type integer_scalar(const Operation *o, Type otherwise)
{
    for (uint32_t i = 0; i < o->input_count; i++) {
        uint32_t classes = letter_scalar(o->letters[i]) ? 0 : traits_of(o, i) & CLASS_WORD;
        if (classes)
            return classes == CLASS_OF(TYPE_U32) ? TYPE_U32 : TYPE_I32;
    }
    return otherwise;
}

static Value value_as(Operation *o, uint32_t index, Type scalar)
{
    return input_value(o->r, &o->inputs[index], scalar);
}

static Value value_of(Operation *o, uint32_t index)
{
    Type scalar = letter_scalar(o->letters[index]);
    return value_as(o, index, scalar ? scalar : integer_scalar(o, TYPE_I32));
}

/* Only these could be fused or reordered. */
static uint32_t precision_flags(const Reader *r, Op op, Type type)
{
    return type_in(type, CLASS_FLOAT) && ((op >= OP_ADD && op <= OP_DIV) || op == OP_FMA || op == OP_DOT) ? r->flags
                                                                                                          : 0;
}

static Value build_plain(Operation *o, Op op)
{
    Value values[3] = {0};
    for (uint32_t i = 0; i < o->input_count; i++)
        values[i] = value_of(o, i);
    return build_operation(o->b, op, precision_flags(o->r, op, type_of(o->b, values[0])), values, o->input_count);
}

static void swap_inputs(Operation *o)
{
    Input first = o->inputs[0];
    o->inputs[0] = o->inputs[1];
    o->inputs[1] = first;
}

/* a + -b => a - b */
static Value build_sum(Operation *o)
{
    if (o->inputs[0].modifiers & ~o->inputs[1].modifiers & MODIFIER_NEGATE)
        swap_inputs(o);
    bool subtracts = o->inputs[1].modifiers & MODIFIER_NEGATE;
    o->inputs[1].modifiers &= ~(uint32_t)MODIFIER_NEGATE;
    return build_plain(o, subtracts ? OP_SUB : OP_ADD);
}

/* a * b.xxx => a * b.x */
static Value build_product(Operation *o)
{
    if (o->lanes == 1 || (!is_uniform(&o->inputs[0]) && !is_uniform(&o->inputs[1])))
        return build_plain(o, OP_MUL);
    if (is_uniform(&o->inputs[0]))
        swap_inputs(o);
    o->inputs[1].count = 1;
    Value values[2] = {value_of(o, 0)};
    values[1] = value_of(o, 1);
    return build(o->b, OP_SCALE, o->r->flags, type_of(o->b, values[0]), 0, values, 2);
}

static Value condition_of(Operation *o, uint32_t index)
{
    Input condition = o->inputs[index];
    condition.count = is_uniform(&condition) ? 1 : condition.count;
    return input_value(o->r, &condition, TYPE_BOOL);
}

/* mask & x => select(0, x, mask) */
static Value build_logic(Operation *o)
{
    uint32_t first = traits_of(o, 0), second = o->input_count > 1 ? traits_of(o, 1) : 0;
    if (o->op == OP_AND && !is_mask(first | second) && (is_mask(first) || is_mask(second))) {
        Value condition = condition_of(o, is_mask(second));
        uint32_t other = is_mask(first);
        Type scalar = o->inputs[other].modifiers ? TYPE_I32 : natural_scalar(other ? second : first);
        return zero_unless(o->r, condition, value_as(o, other, scalar));
    }
    Type scalar = is_mask(first | second) ? TYPE_BOOL : integer_scalar(o, TYPE_U32);
    Value values[2] = {value_as(o, 0, scalar)};
    values[1] = o->input_count > 1 ? value_as(o, 1, scalar) : NO_VALUE;
    return build_operation(o->b, o->op, 0, values, o->input_count);
}

/* mask != 0 => mask */
static Value build_equality(Operation *o)
{
    if (is_zero(&o->inputs[0]))
        swap_inputs(o);
    if (!is_zero(&o->inputs[1]) || !is_mask(traits_of(o, 0)))
        return build_plain(o, o->op);
    Value mask = value_as(o, 0, TYPE_BOOL);
    return o->op == OP_NE ? mask : build_unary(o->b, OP_NOT, mask);
}

static void build_choice(Operation *o)
{
    bool is_float = o->inputs[1].modifiers || o->inputs[2].modifiers || o->r->instruction->token & TOKEN_SATURATE;
    Type scalar = is_float ? TYPE_F32 : natural_scalar(traits_of(o, 1) | traits_of(o, 2));
    Value condition = condition_of(o, 0), first = value_as(o, 1, scalar), second = value_as(o, 2, scalar);
    bool swaps = o->opcode == DX_SWAPC;
    o->results[swaps] = build_select(o->b, condition, first, second);
    if (swaps)
        o->results[0] = build_select(o->b, condition, second, first);
}

static Value low_five_bits(Operation *o, uint32_t index)
{
    return build_with(o->b, OP_AND, value_of(o, index), SHIFT_MASK);
}

static Value build_shift(Operation *o)
{
    Value values[2] = {value_of(o, 0)};
    bool is_known = !(traits_of(o, 1) & PIECES_VARY);
    values[1] = is_known ? low_five_bits(o, 1) : value_of(o, 1);
    return build_operation(o->b, o->op, is_known ? 0 : INST_DEFINED, values, 2);
}

/* The sources are the width, the offset, the value and, to insert, the base. */
static Value build_bit_field(Operation *o)
{
    if (!is_uniform(&o->inputs[0]) || !is_uniform(&o->inputs[1])) {
        Value lanes[4] = {0};
        for (uint32_t lane = 0; lane < o->lanes; lane++) {
            Operation one = *o;
            for (uint32_t i = 0; i < o->input_count; i++)
                one.inputs[i] = (Input){{o->inputs[i].pieces[lane]}, 1, o->inputs[i].modifiers};
            lanes[lane] = build_bit_field(&one);
        }
        return build_construct(o->b, type_vector(type_of(o->b, lanes[0]), o->lanes), lanes, o->lanes);
    }
    o->inputs[0].count = o->inputs[1].count = 1;
    Value values[4];
    for (uint32_t i = 0; i < o->input_count; i++) {
        uint32_t source = o->input_count - 1 - i;
        values[i] = source < 2 ? low_five_bits(o, source) : value_of(o, source);
    }
    return build_operation(o->b, o->op, INST_DEFINED, values, o->input_count);
}

static void build_division(Operation *o)
{
    Value values[2] = {value_of(o, 0)};
    values[1] = value_of(o, 1);
    Value by_zero = build_with(o->b, OP_EQ, values[1], 0);
    for (uint32_t i = 0; i < 2; i++) {
        if (!o->is_wanted[i])
            continue;
        bool is_safe = is_zero_constant(o->b->module, by_zero);
        /* Not `.defined`: WGSL refuses a constant divisor of zero. */
        Value one = constant_integer(o->b->module, type_of(o->b, values[1]), 1);
        Value divisor = is_safe ? values[1] : build_binary(o->b, OP_MAX, values[1], one);
        Value result = build_binary(o->b, i ? OP_REM : OP_DIV, values[0], divisor);
        Value ones = constant_bits(o->b->module, type_of(o->b, result), UINT32_MAX);
        o->results[i] = is_safe ? result : build_select(o->b, by_zero, ones, result);
    }
}

static void build_wide_product(Operation *o)
{
    if (o->is_wanted[1])
        o->results[1] = build_plain(o, OP_MUL);
    o->letters = o->opcode == DX_IMUL ? "ii" : "uu";
    if (o->is_wanted[0])
        o->results[0] = build_plain(o, OP_MUL_HIGH);
}

static void build_with_carry(Operation *o)
{
    Value left = value_of(o, 0), right = value_of(o, 1);
    o->results[0] = build_binary(o->b, o->op, left, right);
    if (!o->is_wanted[1])
        return;
    Value carry =
        o->op == OP_ADD ? build_binary(o->b, OP_LT, o->results[0], left) : build_binary(o->b, OP_LT, left, right);
    o->results[1] = build_convert(o->b, type_of(o->b, left), carry);
}

static Value build_derivative(Operation *o)
{
    require(o->r, o->r->program.type == PROGRAM_PIXEL, "only a pixel shader has derivatives");
    DerivativePrecision precision = o->opcode < DX_DERIV_RTX_COARSE         ? DERIVATIVE_ANY
                                    : (o->opcode - DX_DERIV_RTX_COARSE) % 2 ? DERIVATIVE_FINE
                                                                            : DERIVATIVE_COARSE;
    Value value = value_of(o, 0);
    return emit(o->b, o->op, 0, type_of(o->b, value), precision, &value, 1);
}

static Value build_of_three(Operation *o)
{
    Value first = value_of(o, 0), second = value_of(o, 1), third = value_of(o, 2);
    if (o->opcode == DX_MSAD)
        return build_masked_difference(o->b, first, second, third);
    return build_binary(o->b, OP_ADD, build_binary(o->b, OP_MUL, first, second), third);
}

static Value build_of_one(Operation *o)
{
    Builder *b = o->b;
    Value value = o->opcode == DX_MOV ? value_as(o, 0, TYPE_F32) : value_of(o, 0);
    switch (o->opcode) {
    case DX_FTOI: return build_saturating_conversion(b, TYPE_I32, value);
    case DX_FTOU: return build_saturating_conversion(b, TYPE_U32, value);
    case DX_ITOF:
    case DX_UTOF: return build_convert(b, type_vector(TYPE_F32, o->lanes), value);
    case DX_RCP: return build_binary(b, OP_DIV, constant_float(b->module, type_of(b, value), 1), value);
    case DX_F32TOF16: return build_half_bits(b, value);
    case DX_F16TOF32: return build_from_half_bits(b, value);
    case DX_FIRSTBIT_HI:
    case DX_FIRSTBIT_SHI: return build_first_bit_from_top(b, value);
    case DX_CHECK_MAPPED: return constant_bool(b->module, true);
    case DX_SINCOS:
        o->results[1] = o->is_wanted[1] ? build_unary(b, OP_COS, value) : NO_VALUE;
        return o->is_wanted[0] ? build_unary(b, OP_SIN, value) : NO_VALUE;
    default: return value;
    }
}

static void build_results(Operation *o)
{
    Value *result = o->results;
    switch (o->opcode) {
    case DX_ADD:
    case DX_IADD: *result = build_sum(o); break;
    case DX_MUL: *result = build_product(o); break;
    case DX_AND:
    case DX_OR:
    case DX_XOR:
    case DX_NOT: *result = build_logic(o); break;
    case DX_IEQ:
    case DX_INE: *result = build_equality(o); break;
    case DX_ISHL:
    case DX_ISHR:
    case DX_USHR: *result = build_shift(o); break;
    case DX_UBFE:
    case DX_IBFE:
    case DX_BFI: *result = build_bit_field(o); break;
    case DX_IMAD:
    case DX_UMAD:
    case DX_MSAD: *result = build_of_three(o); break;
    case DX_MOVC:
    case DX_SWAPC: build_choice(o); break;
    case DX_UDIV: build_division(o); break;
    case DX_IMUL:
    case DX_UMUL: build_wide_product(o); break;
    case DX_UADDC:
    case DX_USUBB: build_with_carry(o); break;
    default: *result = op_is_derivative(o->op) ? build_derivative(o) : build_of_one(o); break;
    }
}

/* A plain copy builds nothing. */
static void copy_pieces(Reader *r, const Operand *destination, const Input *input)
{
    Piece pieces[4] = {{0}};
    for (uint32_t mask = destination->mask, next = 0; mask; mask &= mask - 1)
        pieces[lowest_bit(mask)] = input->pieces[next++];
    write_pieces(r, destination, pieces);
}

void translate_lanes(Reader *r)
{
    const Instruction *instruction = r->instruction;
    const OpcodeInfo *info = &dxbc_opcodes[instruction->opcode];
    const Operand *operands = instruction->operands;
    uint32_t destinations = is_destination(info->operands[1]) ? 2 : 1, mask = 0;
    Operation o = {
        .r = r, .b = &r->b, .opcode = instruction->opcode, .op = info->op, .letters = info->operands + destinations};
    for (uint32_t i = 0; i < destinations; i++) {
        o.is_wanted[i] = operands[i].kind != OPERAND_NULL && operands[i].mask;
        mask |= o.is_wanted[i] ? operands[i].mask : 0;
    }
    if (!mask)
        return;
    bool is_scalar = true;
    o.input_count = info->operand_count - destinations;
    for (uint32_t i = 0; i < o.input_count; i++) {
        o.inputs[i] = read_input(r, &operands[destinations + i], mask);
        is_scalar &= is_uniform(&o.inputs[i]);
    }
    if (o.opcode == DX_MOV && !o.inputs[0].modifiers && !(instruction->token & TOKEN_SATURATE)) {
        copy_pieces(r, operands, o.inputs);
        return;
    }
    o.lanes = is_scalar ? 1 : lanes_in(mask);
    for (uint32_t i = 0; i < o.input_count; i++)
        o.inputs[i].count = o.lanes;
    if (info->family == FAMILY_PLAIN)
        o.results[0] = build_plain(&o, o.op);
    else
        build_results(&o);
    /* An index in the second destination must not see what the first has written. */
    uint32_t first = destinations == 2 && operands[1].kind != OPERAND_TEMP && operands[0].kind == OPERAND_TEMP;
    for (uint32_t i = 0; i < destinations; i++)
        if (o.is_wanted[i ^ first])
            write_value(r, &operands[i ^ first], o.results[i ^ first], mask);
}

void translate_dot(Reader *r)
{
    uint32_t mask = first_lanes(r->instruction->opcode - DX_DP2 + 2u);
    Input left = read_input(r, &r->instruction->operands[1], mask),
          right = read_input(r, &r->instruction->operands[2], mask);
    Value values[2] = {input_value(r, &left, TYPE_F32)};
    values[1] = memcmp(&left, &right, sizeof left) == 0 ? values[0] : input_value(r, &right, TYPE_F32);
    write_value(r, r->instruction->operands, build_operation(&r->b, OP_DOT, r->flags, values, 2), ALL_LANES);
}

/* A double lies in two lanes, its low word first. */
static Value double_value(Reader *r, const Operand *operand, uint32_t mask)
{
    Input input = read_input(r, operand, mask);
    Value value = build_bitcast(&r->b, type_vector(TYPE_F64, input.count / 2),
                                pieces_value(&r->registers, input.pieces, input.count, TYPE_U32));
    value = input.modifiers & MODIFIER_ABSOLUTE ? build_unary(&r->b, OP_ABS, value) : value;
    return input.modifiers & MODIFIER_NEGATE ? build_unary(&r->b, OP_NEG, value) : value;
}

static Value build_double(Reader *r, const OpcodeInfo *info, const Value *values)
{
    Builder *b = &r->b;
    Type from = type_of(b, values[0]), to = letter_scalar(info->operands[0]);
    if (info->op)
        return build_operation(b, info->op, precision_flags(r, info->op, from), values, info->operand_count - 1u);
    if (r->instruction->opcode == DX_DMOVC)
        return build_select(b, values[0], values[1], values[2]);
    if (r->instruction->opcode == DX_DRCP)
        return build_binary(b, OP_DIV, constant_float(r->module, from, 1), values[0]);
    return type_in(to, CLASS_WORD) ? build_saturating_conversion(b, to, values[0])
                                   : build_convert(b, type_with_scalar(from, to), values[0]);
}

COLD void translate_double(Reader *r)
{
    enum { LOW_PAIR = 3, HIGH_PAIR = 12 };
    const OpcodeInfo *info = &dxbc_opcodes[r->instruction->opcode];
    const Operand *operands = r->instruction->operands;
    uint32_t mask = operands[0].mask, count = lanes_in(mask);
    bool gives_doubles = info->operands[0] == 'D';
    require(r, gives_doubles ? mask == LOW_PAIR || mask == HIGH_PAIR || mask == ALL_LANES : count == 1 || count == 2,
            "its destination must hold one or two results");
    count = gives_doubles ? count / 2 : count;
    Value values[3] = {0};
    for (uint32_t i = 1; i < info->operand_count; i++) {
        uint32_t words =
            gives_doubles && mask == HIGH_PAIR && r->instruction->opcode == DX_DMOVC ? 2 : first_lanes(count);
        values[i - 1] = info->operands[i] == 'd'
                            ? double_value(r, &operands[i], gives_doubles ? mask : first_lanes(2 * count))
                            : operand_value(r, i, words, letter_scalar(info->operands[i]));
    }
    Value result = build_double(r, info, values);
    if (gives_doubles && r->instruction->token & TOKEN_SATURATE)
        result = build_unary(&r->b, OP_SATURATE, result);
    write_value(r, operands, gives_doubles ? build_bitcast(&r->b, type_vector(TYPE_U32, 2 * count), result) : result,
                mask);
}
