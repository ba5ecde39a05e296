/* Operations on whole vectors and matrices. */
#include <math.h>

#include "base/number.h"
#include "ir/eval_lane.h"

static uint32_t lane_count(const Datum *datum)
{
    return type_lanes(datum->column) * datum->columns;
}

static uint64_t apply(Arithmetic *arithmetic, Op op, uint64_t a, uint64_t b)
{
    const uint64_t in[4] = {a, b};
    return evaluate_lane(arithmetic, op, in) & low_bits(arithmetic->width);
}

static uint64_t number(const Arithmetic *arithmetic, double value)
{
    return float_to_bits(value, arithmetic->width);
}

static double real(const Arithmetic *arithmetic, uint64_t bits)
{
    return float_from_bits(bits, arithmetic->width);
}

/* A scalar operand serves every lane. */
static void map_lanes(Arithmetic *arithmetic, Op op, const Datum *operands, uint32_t count, Datum *result)
{
    for (uint32_t lane = 0; lane < lane_count(result); lane++) {
        uint64_t in[4] = {0};
        for (uint32_t i = 0; i < count; i++)
            in[i] = operands[i].lanes[lane_count(&operands[i]) == 1 ? 0 : lane];
        if (op == OP_LDEXP)
            in[1] = (uint64_t)sign_extend(in[1], type_width(operands[1].column));
        result->lanes[lane] = op == OP_CONVERT ? convert_lane(arithmetic, type_scalar(result->column), in[0])
                                               : evaluate_lane(arithmetic, op, in);
    }
}

/* The sum of products of `count` lanes, which lie `a_step` apart in `a`. */
static uint64_t dot(Arithmetic *arithmetic, const uint64_t *a, size_t a_step, const uint64_t *b, uint32_t count)
{
    uint64_t sum = apply(arithmetic, OP_MUL, a[0], b[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = apply(arithmetic, OP_ADD, sum, apply(arithmetic, OP_MUL, a[i * a_step], b[i]));
    return sum;
}

static uint64_t length(Arithmetic *arithmetic, const Datum *vector)
{
    if (lane_count(vector) == 1)
        return apply(arithmetic, OP_ABS, vector->lanes[0], 0);
    return apply(arithmetic, OP_SQRT, dot(arithmetic, vector->lanes, 1, vector->lanes, lane_count(vector)), 0);
}

/* a * b - c * d */
static uint64_t difference_of_products(Arithmetic *arithmetic, uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    uint64_t first = apply(arithmetic, OP_MUL, a, b);
    return apply(arithmetic, OP_SUB, first, apply(arithmetic, OP_MUL, c, d));
}

/* Expands along `column`, over the rows in the bit set `rows`. */
static uint64_t determinant(Arithmetic *arithmetic, const Datum *matrix, uint32_t column, uint32_t rows)
{
    const uint64_t *lanes = matrix->lanes + (size_t)column * matrix->columns;
    if (column + 1 == matrix->columns)
        return lanes[lowest_bit(rows)];
    uint64_t sum = 0;
    Op sign = OP_ADD;
    for (uint32_t rest = rows; rest; rest &= rest - 1, sign = sign == OP_ADD ? OP_SUB : OP_ADD) {
        uint64_t minor = determinant(arithmetic, matrix, column + 1, rows & ~BIT(lowest_bit(rest)));
        sum = apply(arithmetic, sign, sum, apply(arithmetic, OP_MUL, lanes[lowest_bit(rest)], minor));
    }
    return sum;
}

/* Cramer's rule: an element is the determinant with a column replaced by a unit vector, over that of the whole. */
static void inverse(Arithmetic *arithmetic, const Datum *matrix, Datum *result)
{
    uint32_t size = matrix->columns;
    uint64_t whole = determinant(arithmetic, matrix, 0, BIT(size) - 1);
    for (uint32_t lane = 0; lane < size * size; lane++) {
        Datum replaced = *matrix;
        for (uint32_t row = 0; row < size; row++)
            replaced.lanes[lane % size * size + row] = number(arithmetic, row == lane / size);
        result->lanes[lane] = apply(arithmetic, OP_DIV, determinant(arithmetic, &replaced, 0, BIT(size) - 1), whole);
    }
}

static void matrix_product(Arithmetic *arithmetic, const Datum *a, const Datum *b, Datum *result)
{
    /* A vector on the left is a matrix of one row. */
    uint32_t inner = type_lanes(b->column), rows = lane_count(a) / inner;
    for (uint32_t lane = 0; lane < lane_count(result); lane++)
        result->lanes[lane] =
            dot(arithmetic, a->lanes + lane % rows, rows, b->lanes + (size_t)(lane / rows) * inner, inner);
}

/* Both reflect and refract give `a * incident - b * normal`. */
static void bend(Arithmetic *arithmetic, Op op, const Datum *operands, Datum *result)
{
    const uint64_t *incident = operands[0].lanes, *normal = operands[1].lanes;
    uint64_t cosine = dot(arithmetic, normal, 1, incident, lane_count(result)), one = number(arithmetic, 1);
    uint64_t a = op == OP_REFLECT ? one : operands[2].lanes[0], b;
    if (op == OP_REFLECT) {
        b = apply(arithmetic, OP_ADD, cosine, cosine);
    } else {
        uint64_t sine_squared = difference_of_products(arithmetic, one, one, cosine, cosine);
        uint64_t k = difference_of_products(arithmetic, one, one, apply(arithmetic, OP_MUL, a, a), sine_squared);
        if (real(arithmetic, k) < 0)
            return;
        uint64_t along = apply(arithmetic, OP_MUL, a, cosine);
        b = apply(arithmetic, OP_ADD, along, apply(arithmetic, OP_SQRT, k, 0));
    }
    for (uint32_t i = 0; i < lane_count(result); i++)
        result->lanes[i] = difference_of_products(arithmetic, a, incident[i], b, normal[i]);
}

static COLD void geometry(Arithmetic *arithmetic, Op op, const Datum *operands, Datum *result)
{
    const uint64_t *a = operands[0].lanes;
    uint32_t count = lane_count(&operands[0]);
    Datum pair[2] = {operands[0], {type_scalar(operands[0].column), 1, {0}}};
    switch (op) {
    case OP_DOT: result->lanes[0] = dot(arithmetic, a, 1, operands[1].lanes, count); break;
    case OP_LENGTH: result->lanes[0] = length(arithmetic, operands); break;
    case OP_DISTANCE:
        map_lanes(arithmetic, OP_SUB, operands, 2, pair);
        result->lanes[0] = length(arithmetic, pair);
        break;
    case OP_NORMALIZE:
        pair[1].lanes[0] = length(arithmetic, operands);
        map_lanes(arithmetic, OP_DIV, pair, 2, result);
        break;
    case OP_CROSS:
        for (uint32_t i = 0; i < 3; i++)
            result->lanes[i] = difference_of_products(arithmetic, a[(i + 1) % 3], operands[1].lanes[(i + 2) % 3],
                                                      a[(i + 2) % 3], operands[1].lanes[(i + 1) % 3]);
        break;
    case OP_FACE_FORWARD:
        *result = operands[0];
        if (!(real(arithmetic, dot(arithmetic, operands[1].lanes, 1, operands[2].lanes, count)) < 0))
            map_lanes(arithmetic, OP_NEG, operands, 1, result);
        break;
    case OP_SCALE: map_lanes(arithmetic, OP_MUL, operands, 2, result); break;
    case OP_MATRIX_ADD: map_lanes(arithmetic, OP_ADD, operands, 2, result); break;
    case OP_MATRIX_SUB: map_lanes(arithmetic, OP_SUB, operands, 2, result); break;
    case OP_MATRIX_MUL: matrix_product(arithmetic, &operands[0], &operands[1], result); break;
    case OP_DETERMINANT: result->lanes[0] = determinant(arithmetic, operands, 0, BIT(operands->columns) - 1); break;
    case OP_INVERSE: inverse(arithmetic, operands, result); break;
    case OP_TRANSPOSE:
        for (uint32_t i = 0; i < count; i++)
            result->lanes[i] = a[i % operands->columns * result->columns + i / operands->columns];
        break;
    default: bend(arithmetic, op, operands, result); break;
    }
}

/* For each kind of packing, the integer that stands for 1.0, or 0 if the fields are not normalised. */
static const struct {
    uint16_t unit;
    bool is_signed;
} packings[] = {{127, true}, {255, false}, {32767, true}, {65535, false}, {0, false}, {0, true}, {0, false}};

static void pack(Arithmetic *arithmetic, Op op, const Datum *vector, Datum *result)
{
    uint32_t width = 32 / lane_count(vector);
    double unit = packings[op - OP_PACK_SNORM8].unit, lowest = packings[op - OP_PACK_SNORM8].is_signed ? -1 : 0;
    for (uint32_t i = 0; i < lane_count(vector); i++) {
        uint64_t field = vector->lanes[i];
        if (op == OP_PACK_HALF)
            field = convert_lane(arithmetic, TYPE_F16, field);
        else if (unit != 0)
            field = (uint64_t)(int64_t)floor(0.5 + unit * fmin(fmax(real(arithmetic, field), lowest), 1));
        result->lanes[0] |= (field & low_bits(width)) << i * width;
    }
}

static void unpack(Arithmetic *arithmetic, Op op, uint64_t word, Datum *result)
{
    uint32_t width = 32 / lane_count(result);
    double unit = packings[op - OP_UNPACK_SNORM8].unit;
    for (uint32_t i = 0; i < lane_count(result); i++) {
        uint64_t bits = word >> i * width & low_bits(width);
        int64_t field = packings[op - OP_UNPACK_SNORM8].is_signed ? sign_extend(bits, width) : (int64_t)bits;
        if (op == OP_UNPACK_HALF)
            result->lanes[i] = float_to_bits(arithmetic_round(arithmetic, float_from_bits(bits, 16)), 32);
        else
            result->lanes[i] = unit != 0 ? float_to_bits(fmax((double)field / unit, -1), 32) : (uint64_t)field;
    }
}

static void bitcast(Arithmetic *arithmetic, const Datum *from, Datum *result)
{
    uint32_t from_bytes = arithmetic->width / 8, to_bytes = type_width(result->column) / 8;
    for (uint32_t byte = 0; byte < from_bytes * lane_count(from); byte++) {
        uint64_t bits = from->lanes[byte / from_bytes] >> byte % from_bytes * 8 & 0xff;
        result->lanes[byte / to_bytes] |= bits << byte % to_bytes * 8;
    }
    if (type_in(result->column, CLASS_FLOAT))
        for (uint32_t i = 0; i < lane_count(result); i++)
            arithmetic_fault(arithmetic, !isfinite(float_from_bits(result->lanes[i], to_bytes * 8)), FAULT_NOT_FINITE);
}

static void copy_lanes(uint64_t *to, const uint64_t *from, size_t first, size_t count)
{
    memcpy(to, from + first * count, count * sizeof *to);
}

static void rearrange(Arithmetic *arithmetic, Op op, uint32_t immediate, const Datum *operands, uint32_t count,
                      Datum *result)
{
    uint32_t size = lane_count(result), filled = 0;
    switch (op) {
    case OP_CONSTRUCT:
        for (uint32_t i = 0; i < count; filled += lane_count(&operands[i++]))
            copy_lanes(result->lanes + filled, operands[i].lanes, 0, lane_count(&operands[i]));
        break;
    case OP_EXTRACT: copy_lanes(result->lanes, operands->lanes, immediate, size); break;
    case OP_INSERT:
        *result = operands[0];
        size = lane_count(&operands[1]);
        copy_lanes(result->lanes + (size_t)immediate * size, operands[1].lanes, 0, size);
        break;
    case OP_INDEX: {
        uint64_t index = operands[1].lanes[0], last = lane_count(operands) / size - 1;
        arithmetic_fault(arithmetic, index > last, FAULT_UNDEFINED);
        copy_lanes(result->lanes, operands->lanes, (size_t)(index > last ? last : index), size);
        break;
    }
    default: /* A splat is a swizzle of zeros. */
        for (uint32_t i = 0; i < size; i++)
            result->lanes[i] = operands->lanes[immediate >> 2 * i & 3];
        break;
    }
}

Fault evaluate(Op op, uint32_t immediate, const Datum *operands, uint32_t count, Datum *result)
{
    Arithmetic arithmetic = {type_scalar(operands->column), type_width(operands->column), FAULT_NONE};
    memset(result->lanes, 0, sizeof result->lanes);
    if (op_has(op, OP_LANEWISE)) {
        map_lanes(&arithmetic, op, operands, count, result);
    } else if (op >= OP_CONSTRUCT && op <= OP_SWIZZLE) {
        rearrange(&arithmetic, op, immediate, operands, count, result);
    } else if (op == OP_BITCAST) {
        bitcast(&arithmetic, operands, result);
    } else if (op == OP_ALL || op == OP_ANY) {
        result->lanes[0] = operands->lanes[0];
        for (uint32_t i = 1; i < lane_count(operands); i++)
            result->lanes[0] = apply(&arithmetic, op == OP_ALL ? OP_AND : OP_OR, result->lanes[0], operands->lanes[i]);
    } else if (op >= OP_PACK_SNORM8 && op <= OP_PACK_U8) {
        pack(&arithmetic, op, operands, result);
    } else if (op >= OP_UNPACK_SNORM8 && op <= OP_UNPACK_U8) {
        unpack(&arithmetic, op, operands->lanes[0], result);
    } else {
        geometry(&arithmetic, op, operands, result);
    }
    for (uint32_t i = 0; i < lane_count(result); i++)
        result->lanes[i] &= low_bits(type_width(result->column));
    return arithmetic.fault;
}
