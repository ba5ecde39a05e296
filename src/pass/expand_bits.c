/* Builds bit fields, packed vectors and the parts of a float from shifts and masks.
 *
 *     %f = extract_bits %x, 4, 8    =>    %f = shr (shl %x, 20), 24
 */
#include "pass/lower.h"

enum { EXPONENT_MASK = 0x7f800000, DOUBLE_EXPONENT_MASK = 0x7ff00000, EXPONENT_OF_HALF = 126, FRACTION_BITS = 23 };

static Value shift_by(Builder *b, Op op, Value value, Value count)
{
    return build_binary(b, op, value, build_splat(b, type_with_scalar(type_of(b, value), TYPE_U32), count));
}

/* An empty field would need a shift by the whole width. */
static Value unless_empty(Builder *b, Value count, Value value)
{
    return build_select(b, build_with(b, OP_EQ, count, 0), constant_zero(b->module, type_of(b, value)), value);
}

static Value bits_beside(Builder *b, Type type, Value count)
{
    return build_binary(b, OP_SUB, constant_u32(b->module, type_width(type)), count);
}

static Value expand_extraction(Builder *b, Value value, Value offset, Value count)
{
    Value others = bits_beside(b, type_of(b, value), count);
    Value at_top = shift_by(b, OP_SHL, value, build_binary(b, OP_SUB, others, offset));
    return unless_empty(b, count, shift_by(b, OP_SHR, at_top, others));
}

static Value expand_insertion(Builder *b, const Value *operands)
{
    Type type = type_of(b, operands[0]), lane = type_scalar(type);
    Value all = constant_integer(b->module, type_unsigned(lane), -1);
    Value ones = build_binary(b, OP_SHR, all, bits_beside(b, type, operands[3]));
    Value field = unless_empty(b, operands[3], build_binary(b, OP_SHL, ones, operands[2]));
    Value mask = build_splat(b, type, build_bitcast(b, lane, field));
    Value kept = build_binary(b, OP_AND, operands[0], build_unary(b, OP_NOT, mask));
    return build_binary(b, OP_OR, kept, build_binary(b, OP_AND, shift_by(b, OP_SHL, operands[1], operands[2]), mask));
}

/* OP_COUNT_ONES or OP_REVERSE_BITS on integers of another width, from the same on words. */
static Value expand_by_word(Builder *b, Op op, Value value)
{
    Type type = type_of(b, value), bits = type_unsigned(type), words = type_with_scalar(type, TYPE_U32);
    uint32_t width = type_width(type);
    value = build_bitcast(b, bits, value);
    Value low = build_unary(b, op, build_convert(b, words, value));
    if (width < 32)
        return build_convert(b, type, op == OP_COUNT_ONES ? low : build_with(b, OP_SHR, low, 32 - width));
    Value high = build_unary(b, op, build_convert(b, words, build_with(b, OP_SHR, value, 32)));
    if (op == OP_COUNT_ONES)
        return build_convert(b, type, build_binary(b, OP_ADD, low, high));
    Value top = build_with(b, OP_SHL, build_convert(b, type, low), 32);
    return build_binary(b, OP_OR, top, build_convert(b, type, high));
}

/* Where each lane's field starts or, from the top, how far its end is from the word's. */
static Value field_shifts(Module *module, uint32_t lanes, bool is_from_top)
{
    Value shifts[4];
    for (uint32_t lane = 0; lane < lanes; lane++)
        shifts[lane] = constant_u32(module, (is_from_top ? lanes - 1 - lane : lane) * 32 / lanes);
    return constant_composite(module, type_vector(TYPE_U32, lanes), shifts);
}

static Value pack_integers(Builder *b, Value vector)
{
    uint32_t lanes = type_lanes(type_of(b, vector));
    Value bits = build_bitcast(b, type_vector(TYPE_U32, lanes), vector);
    Value fields = build_with(b, OP_AND, bits, (int64_t)low_bits(32 / lanes));
    return combine_lanes(b, OP_OR, build_binary(b, OP_SHL, fields, field_shifts(b->module, lanes, false)));
}

/* Each field goes to the top of its lane, and comes down with or without its sign. */
static Value unpack_integers(Builder *b, Type type, Value word)
{
    Value copies = build_splat(b, type, build_bitcast(b, type_scalar(type), word));
    Value at_top = build_binary(b, OP_SHL, copies, field_shifts(b->module, type_lanes(type), true));
    return build_with(b, OP_SHR, at_top, 32 - 32 / type_lanes(type));
}

static int64_t field_for_one(Type vector, bool is_signed)
{
    return (int64_t)low_bits(32 / type_lanes(vector) - is_signed);
}

static Value pack_normalized(Builder *b, Value vector, bool is_signed)
{
    Type type = type_of(b, vector);
    Value low = constant_float(b->module, type, is_signed ? -1 : 0);
    Value within = build_ternary(b, OP_CLAMP, vector, low, constant_float(b->module, type, 1));
    Value rounded = build_unary(b, OP_ROUND, build_with(b, OP_MUL, within, field_for_one(type, is_signed)));
    return pack_integers(b, build_convert(b, type_with_scalar(type, is_signed ? TYPE_I32 : TYPE_U32), rounded));
}

static Value unpack_normalized(Builder *b, Type type, Value word, bool is_signed)
{
    Value fields = unpack_integers(b, type_with_scalar(type, is_signed ? TYPE_I32 : TYPE_U32), word);
    Value scaled = build_with(b, OP_DIV, build_convert(b, type, fields), field_for_one(type, is_signed));
    return is_signed ? build_with(b, OP_MAX, scaled, -1) : scaled;
}

/* Of an f32, or of an f16 as one. */
static Value float_bits(Builder *b, Value value)
{
    Type type = type_of(b, value);
    Value single = build_convert(b, type_with_scalar(type, TYPE_F32), value);
    return build_bitcast(b, type_with_scalar(type, TYPE_U32), single);
}

/* The high word of each f64, with its lowest bit set if any bit of the low word is. */
static Value sticky_high_words(Builder *b, Value value)
{
    Value lanes[4];
    uint32_t count = type_lanes(type_of(b, value));
    for (uint32_t lane = 0; lane < count; lane++) {
        Value words = build_bitcast(b, type_vector(TYPE_U32, 2), build_swizzle(b, value, lane, 1));
        Value has_low_bits = build_with(b, OP_MIN, build_extract(b, words, 0), 1);
        lanes[lane] = build_binary(b, OP_OR, build_extract(b, words, 1), has_low_bits);
    }
    return build_construct(b, type_vector(TYPE_U32, count), lanes, count);
}

/* A compiler may assume that x != x is false, so this looks at the bits. */
Value expand_classification(Builder *b, Op op, Value value)
{
    bool is_double = type_width(type_of(b, value)) == 64;
    Value size = build_with(b, OP_AND, is_double ? sticky_high_words(b, value) : float_bits(b, value), INT32_MAX);
    return build_with(b, op == OP_IS_NAN ? OP_GT : OP_EQ, size, is_double ? DOUBLE_EXPONENT_MASK : EXPONENT_MASK);
}

/* A subnormal f32 counts as zero, which any target may make it. */
static Value expand_float_part(Builder *b, const Inst *inst)
{
    Value value = inst->few[0];
    if (type_width(type_of(b, value)) == 64)
        return NO_VALUE;
    Value bits = float_bits(b, value), field = build_with(b, OP_AND, bits, EXPONENT_MASK);
    Value is_zero = build_with(b, OP_EQ, field, 0);
    if (inst->op == OP_EXPONENT) {
        Value exponent = build_with(b, OP_SUB, build_with(b, OP_SHR, field, FRACTION_BITS), EXPONENT_OF_HALF);
        return build_select(b, is_zero, constant_zero(b->module, inst->type), build_bitcast(b, inst->type, exponent));
    }
    Value scaled = build_with(b, OP_OR, build_binary(b, OP_XOR, bits, field), EXPONENT_OF_HALF << FRACTION_BITS);
    Value single = build_bitcast(b, type_with_scalar(inst->type, TYPE_F32), scaled);
    return build_select(b, is_zero, value, build_convert(b, inst->type, single));
}

static Value expand_quantization(Builder *b, Value value)
{
    Type type = type_of(b, value);
    Value lanes[4];
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        Value pair = build_splat(b, type_vector(type, 2), build_swizzle(b, value, lane, 1));
        lanes[lane] = build_extract(b, build_unary(b, OP_UNPACK_HALF, build_unary(b, OP_PACK_HALF, pair)), 0);
    }
    return build_construct(b, type, lanes, type_lanes(type));
}

Value expand_bits(Builder *b, const Inst *inst)
{
    const Value *operands = inst_operands(inst);
    switch (inst->op) {
    case OP_COUNT_ONES:
    case OP_REVERSE_BITS: return expand_by_word(b, inst->op, operands[0]);
    case OP_EXTRACT_BITS: return expand_extraction(b, operands[0], operands[1], operands[2]);
    case OP_INSERT_BITS: return expand_insertion(b, operands);
    case OP_PACK_I8:
    case OP_PACK_U8: return pack_integers(b, operands[0]);
    case OP_UNPACK_I8:
    case OP_UNPACK_U8: return unpack_integers(b, inst->type, operands[0]);
    case OP_PACK_SNORM8:
    case OP_PACK_SNORM16: return pack_normalized(b, operands[0], true);
    case OP_PACK_UNORM8:
    case OP_PACK_UNORM16: return pack_normalized(b, operands[0], false);
    case OP_UNPACK_SNORM8:
    case OP_UNPACK_SNORM16: return unpack_normalized(b, inst->type, operands[0], true);
    case OP_UNPACK_UNORM8:
    case OP_UNPACK_UNORM16: return unpack_normalized(b, inst->type, operands[0], false);
    case OP_IS_NAN:
    case OP_IS_INF: return expand_classification(b, inst->op, operands[0]);
    case OP_SIGNIFICAND:
    case OP_EXPONENT: return expand_float_part(b, inst);
    case OP_QUANTIZE: return expand_quantization(b, operands[0]);
    default: return NO_VALUE;
    }
}
