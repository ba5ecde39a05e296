/* Builds the high half of a product, the inverse of a matrix and a few functions from plainer arithmetic. */
#include "pass/lower.h"

typedef struct Halves {
    Value low, high;
} Halves;

static Halves halves_of(Builder *b, Value value)
{
    uint32_t half = type_width(type_of(b, value)) / 2;
    Value low = build_with(b, OP_AND, value, (int64_t)low_bits(half));
    return (Halves){low, build_with(b, OP_SHR, value, half)};
}

static Value multiply_add(Builder *b, Value left, Value right, Value addend)
{
    return build_binary(b, OP_ADD, build_binary(b, OP_MUL, left, right), addend);
}

/* Long multiplication, in which no step overflows. A negative factor then takes the other one off the result. */
static Value expand_high_product(Builder *b, const Value *operands)
{
    Type type = type_of(b, operands[0]), bits = type_unsigned(type);
    uint32_t half = type_width(type) / 2;
    Halves x = halves_of(b, build_bitcast(b, bits, operands[0])), y = halves_of(b, build_bitcast(b, bits, operands[1]));
    Value carry = build_with(b, OP_SHR, build_binary(b, OP_MUL, x.low, y.low), half);
    Halves middle = halves_of(b, multiply_add(b, x.high, y.low, carry));
    carry = build_with(b, OP_SHR, multiply_add(b, x.low, y.high, middle.low), half);
    Value high = build_bitcast(b, type, build_binary(b, OP_ADD, multiply_add(b, x.high, y.high, middle.high), carry));
    for (uint32_t i = 0; type != bits && i < 2; i++) {
        Value sign = build_with(b, OP_SHR, operands[i], type_width(type) - 1);
        high = build_binary(b, OP_SUB, high, build_binary(b, OP_AND, sign, operands[1 - i]));
    }
    return high;
}

typedef struct Minors {
    Builder *b;
    Value elements[4][4];
    Value known[16][16]; /* By the bit sets of their columns and rows. */
} Minors;

static Value minor_of(Minors *m, uint32_t columns, uint32_t rows)
{
    uint32_t column = lowest_bit(columns);
    Value *sum = &m->known[columns][rows];
    if (is_power_of_two(columns))
        return m->elements[column][lowest_bit(rows)];
    if (*sum)
        return *sum;
    Op sign = OP_ADD;
    for (uint32_t rest = rows; rest; rest &= rest - 1, sign = sign == OP_ADD ? OP_SUB : OP_ADD) {
        Value smaller = minor_of(m, columns - BIT(column), rows - BIT(lowest_bit(rest)));
        Value term = build_binary(m->b, OP_MUL, m->elements[column][lowest_bit(rest)], smaller);
        *sum = *sum ? build_binary(m->b, sign, *sum, term) : term;
    }
    return *sum;
}

/* The transposed cofactors, over the determinant. */
static Value expand_inverse(Builder *b, Value matrix)
{
    Type type = type_of(b, matrix), vector = type_info(b->module, type)->element;
    uint32_t size = type_lanes(vector), all = BIT(size) - 1;
    Minors m = {.b = b};
    Value columns[4], lanes[4];
    for (uint32_t column = 0; column < size; column++) {
        Value whole = build_extract(b, matrix, column);
        for (uint32_t row = 0; row < size; row++)
            m.elements[column][row] = build_extract(b, whole, row);
    }
    for (uint32_t column = 0; column < size; column++) {
        for (uint32_t row = 0; row < size; row++) {
            Value minor = minor_of(&m, all - BIT(row), all - BIT(column));
            lanes[row] = (column + row) % 2 ? build_unary(b, OP_NEG, minor) : minor;
        }
        columns[column] = build_construct(b, vector, lanes, size);
    }
    Value one = constant_float(b->module, type_scalar(vector), 1);
    Value factor = build_binary(b, OP_DIV, one, minor_of(&m, all, all));
    return build(b, OP_SCALE, 0, type, 0, (Value[]){build_construct(b, type, columns, size), factor}, 2);
}

/* asinh is odd, and its formula would cancel for a large negative x. */
static Value expand_inverse_hyperbolic(Builder *b, Op op, Value x)
{
    Type type = type_of(b, x);
    Value one = constant_float(b->module, type, 1);
    if (op == OP_ATANH) {
        Value above = build_binary(b, OP_ADD, one, x);
        Value logarithm = build_unary(b, OP_LOG, build_binary(b, OP_DIV, above, build_binary(b, OP_SUB, one, x)));
        return build_binary(b, OP_MUL, logarithm, constant_float(b->module, type, 0.5));
    }
    Value size = op == OP_ASINH ? build_unary(b, OP_ABS, x) : x;
    Value square = build_binary(b, op == OP_ASINH ? OP_ADD : OP_SUB, build_binary(b, OP_MUL, x, x), one);
    Value logarithm = build_unary(b, OP_LOG, build_binary(b, OP_ADD, size, build_unary(b, OP_SQRT, square)));
    return op == OP_ASINH ? build_binary(b, OP_MUL, build_unary(b, OP_SIGN, x), logarithm) : logarithm;
}

/* In two steps, as the whole power of two may be out of range when the result is not. */
static Value expand_ldexp(Builder *b, Value value, Value exponent)
{
    if (type_width(type_of(b, value)) == 64) /* It has no exp2. */
        return NO_VALUE;
    Value half = build_with(b, OP_SHR, exponent, 1), steps[2] = {half, build_binary(b, OP_SUB, exponent, half)};
    for (uint32_t i = 0; i < 2; i++)
        value = build_binary(b, OP_MUL, value, build_unary(b, OP_EXP2, build_convert(b, type_of(b, value), steps[i])));
    return value;
}

Value expand_math(Builder *b, Op op, const Value *operands)
{
    switch (op) {
    case OP_INVERSE: return expand_inverse(b, operands[0]);
    case OP_MUL_HIGH: return expand_high_product(b, operands);
    case OP_LDEXP: return expand_ldexp(b, operands[0], operands[1]);
    default: return expand_inverse_hyperbolic(b, op, operands[0]);
    }
}
