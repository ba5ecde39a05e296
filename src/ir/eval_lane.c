/* Floats are computed in double precision and rounded to their type after each step. */
#include "ir/eval_lane.h"

#include <math.h>

#include "base/number.h"

static const double pi = 3.14159265358979323846;

double arithmetic_round(Arithmetic *arithmetic, double value)
{
    value = float_round(value, arithmetic->width);
    arithmetic_fault(arithmetic, !isfinite(value), FAULT_NOT_FINITE);
    return value;
}

/* `order` is negative, zero or positive. */
static bool compare(Op op, int order)
{
    switch (op) {
    case OP_EQ: return order == 0;
    case OP_NE: return order != 0;
    case OP_LT: return order < 0;
    case OP_LE: return order <= 0;
    case OP_GT: return order > 0;
    default: return order >= 0;
    }
}

static int integer_order(const Arithmetic *arithmetic, uint64_t a, uint64_t b)
{
    uint64_t sign = type_in(arithmetic->scalar, CLASS_SINT) ? (uint64_t)1 << (arithmetic->width - 1) : 0;
    return ((a ^ sign) > (b ^ sign)) - ((a ^ sign) < (b ^ sign));
}

/* Narrower integers wrap quietly, as WGSL's do. 64 bits stand for its abstract integers, which may not. */
static uint64_t wrapping(Arithmetic *arithmetic, Op op, uint64_t a, uint64_t b)
{
    uint64_t result = op == OP_ADD ? a + b : op == OP_SUB ? a - b : a * b;
    if (arithmetic->scalar != TYPE_I64)
        return result;
    bool overflows = op == OP_ADD       ? ((a ^ result) & (b ^ result)) >> 63
                     : op == OP_SUB     ? ((a ^ b) & (a ^ result)) >> 63
                     : (int64_t)a == -1 ? (int64_t)b == INT64_MIN
                                        : a && (int64_t)result / (int64_t)a != (int64_t)b;
    arithmetic_fault(arithmetic, overflows, FAULT_OVERFLOW);
    return result;
}

static uint64_t divide(Arithmetic *arithmetic, Op op, uint64_t a, uint64_t b)
{
    bool is_signed = type_in(arithmetic->scalar, CLASS_SINT);
    uint32_t width = arithmetic->width;
    bool overflows = is_signed && a == (uint64_t)1 << (width - 1) && b == low_bits(width);
    arithmetic_fault(arithmetic, b == 0, FAULT_UNDEFINED);
    arithmetic_fault(arithmetic, overflows, FAULT_OVERFLOW);
    if (b == 0 || overflows)
        b = 1;
    if (!is_signed)
        return op == OP_DIV ? a / b : a % b;
    int64_t dividend = sign_extend(a, width), divisor = sign_extend(b, width);
    return (uint64_t)(op == OP_DIV ? dividend / divisor : dividend % divisor);
}

static uint64_t shift_right(const Arithmetic *arithmetic, uint64_t a, uint32_t count)
{
    bool is_negative = type_in(arithmetic->scalar, CLASS_SINT) && sign_extend(a, arithmetic->width) < 0;
    return a >> count | (is_negative ? low_bits(arithmetic->width) & ~low_bits(arithmetic->width - count) : 0);
}

static uint64_t shift(Arithmetic *arithmetic, Op op, uint64_t a, uint64_t amount)
{
    uint32_t count = (uint32_t)amount & (arithmetic->width - 1);
    arithmetic_fault(arithmetic, count != amount, FAULT_UNDEFINED);
    if (op == OP_SHR)
        return shift_right(arithmetic, a, count);
    uint64_t result = a << count & low_bits(arithmetic->width);
    arithmetic_fault(arithmetic, shift_right(arithmetic, result, count) != a, FAULT_OVERFLOW);
    return result;
}

static uint64_t bit_field(const Arithmetic *arithmetic, Op op, const uint64_t in[4])
{
    const uint64_t *range = op == OP_INSERT_BITS ? in + 2 : in + 1;
    uint32_t offset = min_u32((uint32_t)range[0], arithmetic->width);
    uint32_t count = min_u32((uint32_t)range[1], arithmetic->width - offset);
    if (!count)
        return op == OP_INSERT_BITS ? in[0] : 0;
    uint64_t mask = low_bits(count) << offset;
    if (op == OP_INSERT_BITS)
        return (in[0] & ~mask) | (in[1] << offset & mask);
    uint64_t field = (in[0] & mask) >> offset;
    return type_in(arithmetic->scalar, CLASS_SINT) ? (uint64_t)sign_extend(field, count) : field;
}

static uint64_t count_bits(const Arithmetic *arithmetic, Op op, uint64_t a, bool is_negative)
{
    uint64_t ones = 0, reversed = 0;
    for (uint32_t bit = 0; bit < arithmetic->width; bit++) {
        ones += a >> bit & 1;
        reversed = reversed << 1 | (a >> bit & 1);
    }
    switch (op) {
    case OP_COUNT_ONES: return ones;
    case OP_REVERSE_BITS: return reversed;
    case OP_LEADING_ZEROS: return arithmetic->width - bit_length(a);
    case OP_TRAILING_ZEROS: return a ? lowest_bit(a) : arithmetic->width;
    case OP_FIRST_TRAILING_BIT: return a ? lowest_bit(a) : UINT64_MAX;
    default: return (uint64_t)bit_length(is_negative ? ~a & low_bits(arithmetic->width) : a) - 1;
    }
}

/* From halves, so that 64 bits need nothing wider. */
static uint64_t high_product(const Arithmetic *arithmetic, uint64_t a, uint64_t b)
{
    uint32_t half = arithmetic->width / 2;
    uint64_t mask = low_bits(half), middle = (a >> half) * (b & mask) + ((a & mask) * (b & mask) >> half);
    uint64_t high =
        (a >> half) * (b >> half) + (middle >> half) + (((middle & mask) + (a & mask) * (b >> half)) >> half);
    return high - (integer_order(arithmetic, a, 0) < 0 ? b : 0) - (integer_order(arithmetic, b, 0) < 0 ? a : 0);
}

static uint64_t integer_lane(Arithmetic *arithmetic, Op op, const uint64_t in[4])
{
    uint64_t a = in[0], b = in[1];
    bool is_negative = integer_order(arithmetic, a, 0) < 0;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: return wrapping(arithmetic, op, a, b);
    case OP_DIV:
    case OP_REM: return divide(arithmetic, op, a, b);
    case OP_SHL:
    case OP_SHR: return shift(arithmetic, op, a, b);
    case OP_MUL_HIGH: return high_product(arithmetic, a, b);
    case OP_NEG: return 0 - a;
    case OP_ABS: return is_negative ? 0 - a : a;
    case OP_SIGN: return is_negative ? UINT64_MAX : a != 0;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_NOT: return ~a;
    case OP_MIN: return integer_order(arithmetic, b, a) < 0 ? b : a;
    case OP_MAX: return integer_order(arithmetic, a, b) < 0 ? b : a;
    case OP_CLAMP:
        a = integer_order(arithmetic, a, b) < 0 ? b : a;
        return integer_order(arithmetic, in[2], a) < 0 ? in[2] : a;
    case OP_EXTRACT_BITS:
    case OP_INSERT_BITS: return bit_field(arithmetic, op, in);
    default: return count_bits(arithmetic, op, a, is_negative);
    }
}

static double (*const libm_functions[OP_COUNT])(double) = {
    [OP_FLOOR] = floor, [OP_CEIL] = ceil, [OP_ROUND] = nearbyint, [OP_TRUNC] = trunc, [OP_SQRT] = sqrt,
    [OP_EXP] = exp,     [OP_EXP2] = exp2, [OP_LOG] = log,         [OP_LOG2] = log2,   [OP_SIN] = sin,
    [OP_COS] = cos,     [OP_TAN] = tan,   [OP_ASIN] = asin,       [OP_ACOS] = acos,   [OP_ATAN] = atan,
    [OP_SINH] = sinh,   [OP_COSH] = cosh, [OP_TANH] = tanh,       [OP_ASINH] = asinh, [OP_ACOSH] = acosh,
    [OP_ATANH] = atanh,
};

/* Like fmin and fmax, but with no say for the platform in which zero wins. */
static double lesser(double a, double b)
{
    return b < a || isnan(a) ? b : a;
}

static double greater(double a, double b)
{
    return a < b || isnan(a) ? b : a;
}

static double smoothstep(Arithmetic *arithmetic, double low, double high, double x)
{
    double ratio = arithmetic_round(arithmetic, x - low) / arithmetic_round(arithmetic, high - low);
    double t = lesser(greater(arithmetic_round(arithmetic, ratio), 0), 1);
    return t * t * (3 - 2 * t);
}

static double float_value(Arithmetic *arithmetic, Op op, const uint64_t in[4])
{
    uint32_t width = arithmetic->width;
    double a = float_from_bits(in[0], width), b = float_from_bits(in[1], width), c = float_from_bits(in[2], width);
    int exponent = 0;
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_DIV: return a / b;
    case OP_REM: return a - arithmetic_round(arithmetic, b * trunc(arithmetic_round(arithmetic, a / b)));
    case OP_SIGN: return (a > 0) - (a < 0);
    case OP_MIN: return lesser(a, b);
    case OP_MAX: return greater(a, b);
    case OP_CLAMP: return lesser(greater(a, b), c);
    case OP_SATURATE: return lesser(greater(a, 0), 1);
    case OP_FRACT: return a - floor(a);
    case OP_INVERSE_SQRT: return 1 / sqrt(a);
    case OP_POW: arithmetic_fault(arithmetic, a < 0 || (a == 0 && b <= 0), FAULT_UNDEFINED); return pow(a, b);
    case OP_ATAN2: return atan2(a, b);
    case OP_DEGREES: return a * (180 / pi);
    case OP_RADIANS: return a * (pi / 180);
    case OP_FMA: return arithmetic_round(arithmetic, a * b) + c;
    case OP_MIX:
        return arithmetic_round(arithmetic, a * arithmetic_round(arithmetic, 1 - c)) +
               arithmetic_round(arithmetic, b * c);
    case OP_STEP: return a <= b;
    case OP_SMOOTHSTEP: return smoothstep(arithmetic, a, b, c);
    case OP_LDEXP: return ldexp(a, (int)lesser(greater((double)(int64_t)in[1], -4096), 4096));
    case OP_SIGNIFICAND: return frexp(a, &exponent);
    case OP_QUANTIZE:
        arithmetic_fault(arithmetic, fabs(a) > float_max(16), FAULT_NOT_FINITE);
        return float_round(a, 16);
    default: return libm_functions[op](a);
    }
}

static uint64_t float_lane(Arithmetic *arithmetic, Op op, const uint64_t in[4])
{
    uint64_t sign = (uint64_t)1 << (arithmetic->width - 1);
    double a = float_from_bits(in[0], arithmetic->width);
    int exponent = 0;
    switch (op) {
    case OP_NEG: return in[0] ^ sign;
    case OP_ABS: return in[0] & ~sign;
    case OP_IS_NAN: return (bool)isnan(a);
    case OP_IS_INF: return (bool)isinf(a);
    case OP_EXPONENT: (void)frexp(isfinite(a) ? a : 0, &exponent); return (uint64_t)(int64_t)exponent;
    default: return float_to_bits(arithmetic_round(arithmetic, float_value(arithmetic, op, in)), arithmetic->width);
    }
}

uint64_t evaluate_lane(Arithmetic *arithmetic, Op op, const uint64_t in[4])
{
    bool is_float = type_in(arithmetic->scalar, CLASS_FLOAT);
    if (op == OP_SELECT)
        return in[2] ? in[1] : in[0];
    if (op < OP_EQ || op > OP_GE)
        return is_float ? float_lane(arithmetic, op, in) : integer_lane(arithmetic, op, in);
    if (!is_float)
        return compare(op, integer_order(arithmetic, in[0], in[1]));
    double a = float_from_bits(in[0], arithmetic->width), b = float_from_bits(in[1], arithmetic->width);
    return isunordered(a, b) ? op == OP_NE : compare(op, (a > b) - (a < b));
}

void conversion_range(Type from, Type to, double *lowest, double *highest)
{
    uint32_t width = type_width(from);
    int precision = width == 16 ? 11 : width == 32 ? 24 : 53;
    int magnitude_bits = (int)type_width(to) - type_in(to, CLASS_SINT);
    double past_highest = ldexp(1, magnitude_bits);
    *highest = lesser(past_highest - greater(1, ldexp(1, magnitude_bits - precision)), float_max(width));
    *lowest = type_in(to, CLASS_SINT) ? -lesser(past_highest, float_max(width)) : 0;
}

static uint64_t convert_float(Arithmetic *from, Type to, double value)
{
    if (to == TYPE_BOOL)
        return value != 0;
    if (type_in(to, CLASS_FLOAT)) {
        arithmetic_fault(from, !(fabs(value) <= float_max(type_width(to))), FAULT_NOT_FINITE);
        return float_to_bits(value, type_width(to));
    }
    double lowest, highest;
    conversion_range(from->scalar, to, &lowest, &highest);
    value = isnan(value) ? 0 : lesser(greater(value, lowest), highest);
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

uint64_t convert_lane(Arithmetic *from, Type to, uint64_t bits)
{
    if (type_in(from->scalar, CLASS_FLOAT))
        return convert_float(from, to, float_from_bits(bits, from->width));
    bool is_signed = type_in(from->scalar, CLASS_SINT);
    int64_t value = is_signed ? sign_extend(bits, from->width) : (int64_t)bits;
    if (to == TYPE_BOOL)
        return bits != 0;
    /* Going through a double would round twice. */
    if (to == TYPE_F32)
        return float_to_bits(is_signed ? (float)value : (float)bits, 32);
    if (type_in(to, CLASS_FLOAT))
        return convert_float(from, to, is_signed ? (double)value : (double)bits);
    uint64_t kept = (uint64_t)value & low_bits(type_width(to));
    bool fits = (type_in(to, CLASS_SINT) ? sign_extend(kept, type_width(to)) : (int64_t)kept) == value;
    arithmetic_fault(from, from->scalar == TYPE_I64 && !fits, FAULT_OVERFLOW);
    return kept;
}
