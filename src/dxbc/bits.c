/* Conversions and bit counts whose Direct3D meaning no target has. */
#include "dxbc/reader.h"

enum {
    FLOAT_INFINITY = 0x7f800000,
    LEAST_NORMAL_HALF = 0x38800000, /* As a float's bits. */
    HALF_REBIAS = 0x38000000,
    HALF_SHIFT = 13,
    HALF_SIGN = 0x8000,
    HALF_LARGEST = 0x7bff,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    SUBNORMAL_HALF_SCALE = 1 << 24
};

static Value like(Builder *b, Value model, uint32_t bits)
{
    return constant_bits(b->module, type_of(b, model), bits);
}

/* `.defined` stops at the last float that fits, which is short of the largest integer, and leaves NaN open. */
Value build_saturating_conversion(Builder *b, Type scalar, Value value)
{
    Type from = type_of(b, value), to = type_with_scalar(from, scalar);
    bool is_signed = scalar == TYPE_I32;
    Value number = build_select(b, build_unary(b, OP_IS_NAN, value), constant_zero(b->module, from), value);
    Value converted = build(b, OP_CONVERT, INST_DEFINED, to, 0, &number, 1);
    Value is_large = build_with(b, OP_GE, number, (int64_t)1 << (is_signed ? 31 : 32));
    return build_select(b, is_large, like(b, converted, is_signed ? INT32_MAX : UINT32_MAX), converted);
}

/* Rounds toward zero, so a finite float never becomes infinite. */
Value build_half_bits(Builder *b, Value value)
{
    Type type = type_of(b, value), words = type_unsigned(type);
    Value bits = build_bitcast(b, words, value), size = build_with(b, OP_AND, bits, INT32_MAX);
    Value shifted = build_with(b, OP_SHR, build_with(b, OP_SUB, size, HALF_REBIAS), HALF_SHIFT);
    Value normal = build_with(b, OP_MIN, shifted, HALF_LARGEST);
    Value small = build_bitcast(b, type, build_with(b, OP_MIN, size, LEAST_NORMAL_HALF));
    Value subnormal = build_convert(b, words, build_with(b, OP_MUL, small, SUBNORMAL_HALF_SCALE));
    Value finite = build_select(b, build_with(b, OP_LT, size, LEAST_NORMAL_HALF), subnormal, normal);
    Value nan = like(b, bits, HALF_NAN), infinity = like(b, bits, HALF_INFINITY);
    Value special = build_select(b, build_with(b, OP_GT, size, FLOAT_INFINITY), nan, infinity);
    Value magnitude = build_select(b, build_with(b, OP_GE, size, FLOAT_INFINITY), special, finite);
    return build_binary(b, OP_OR, magnitude, build_with(b, OP_AND, build_with(b, OP_SHR, bits, 16), HALF_SIGN));
}

Value build_from_half_bits(Builder *b, Value bits)
{
    uint32_t count = type_lanes(type_of(b, bits));
    Value low = build_with(b, OP_AND, bits, UINT16_MAX), lanes[4];
    for (uint32_t lane = 0; lane < count; lane++)
        lanes[lane] = build_extract(b, build_unary(b, OP_UNPACK_HALF, build_swizzle(b, low, lane, 1)), 0);
    return build_construct(b, type_vector(TYPE_F32, count), lanes, count);
}

Value build_first_bit_from_top(Builder *b, Value value)
{
    Value position = build_unary(b, OP_FIRST_LEADING_BIT, value);
    Value is_missing = build_binary(b, OP_EQ, position, like(b, position, UINT32_MAX));
    return build_select(b, is_missing, position, build_binary(b, OP_SUB, like(b, position, 31), position));
}

/* A byte of zero in the reference is left out. The sum saturates, as the specification recommends. */
Value build_masked_difference(Builder *b, Value reference, Value source, Value sum)
{
    Value zero = like(b, sum, 0), total = zero;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        Value left = build_with(b, OP_AND, build_with(b, OP_SHR, reference, shift), UINT8_MAX);
        Value right = build_with(b, OP_AND, build_with(b, OP_SHR, source, shift), UINT8_MAX);
        Value larger = build_binary(b, OP_MAX, left, right);
        Value difference = build_binary(b, OP_SUB, larger, build_binary(b, OP_MIN, left, right));
        total = build_binary(b, OP_ADD, total, build_select(b, build_with(b, OP_EQ, left, 0), zero, difference));
    }
    return build_binary(b, OP_ADD, sum, build_binary(b, OP_MIN, total, build_unary(b, OP_NOT, sum)));
}
