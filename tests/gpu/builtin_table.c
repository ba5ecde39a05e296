#include "gpu/builtin_table.h"

#include <float.h>

enum {
    BOOLS = 1 << BOOL,
    SINTS = 1 << I32,
    UINTS = 1 << U32,
    SINGLES = 1 << F32,
    HALVES = 1 << F16,
    INTEGERS = SINTS | UINTS,
    FLOATS = SINGLES | HALVES,
    NUMBERS = INTEGERS | FLOATS,
    ANY = NUMBERS | BOOLS
};
enum { ONE = 1 << 1, TWO = 1 << 2, THREE = 1 << 3, FOUR = 1 << 4, VECTORS = TWO | THREE | FOUR, ALL = ONE | VECTORS };

/* clang-format off */
const double integer_edges[] = {0, 1, -1, 2, 7, -7, 31, 32, 33, 200, 0x12f480a5, -0x7f3c0100, 0x7fffffff, -0x1p31};
/* For f16, magnitudes are brought into its normal range. */
const double float_edges[] = {0, -0.0, 1, -1, 0.5, -0.5, 1.5, -2.5, 0.1, 1023.5, 8388607.5, FLT_MIN, FLT_MAX, -FLT_MAX};
/* Sums of products of these are exact even in f16, so no order of evaluation can lose anything. */
static const double small[] = {0, 1, -1, 2, -2, 3, -3, 1, 0, 2, -1, 3, -2, 1};
static const double modest[] = {1, -1, 0.5, -0.25, 2, -2, 3.25, -3.25, 4, 7.75, -7.75, 0.125, 8, -5.5};
static const double positive[] = {1, 0.5, 2, 0.001, 0.1, 0.75, 1.0009765625, 1.5, 3, 4, 10, 100, 255, 0};
static const double unit[] = {0, -0.0, 1, -1, 0.5, -0.5, 0.1, -0.3, 0.25, 0.7, -0.9, 0.99, 0.001, -0.75};
static const double angles[] = {0, -0.0, 3.14, -3.14, 1, -1, 0.5, -0.001, 0.785, 2, -2.5, 3, 1.25, -0.1};
static const double near_unit[] = {0, 1, -1, 0.5, -0.5, 2, -2, 0.1, -0.3, 0.25, -0.25, 0.999, 0.004, 60000};
static const double large[] = {0, 1, -1, 0.1, 2049, 2051, -2050, 65504, -65504, 0x1p-14, 1.00048828125, 33, -7.3, 255};
/* Every pair of halves in these is finite and normal, or zero; so is each as an f32. */
static const double patterns[] = {0, 0x3c003c00, 0x40004200, 0x7bff0400, 0x3c008000, 0x04003555, -0x44000400, 0x3f800000,
                                  0x47004500, 0x5640d640, 0x2e660000, -0x40800000, 0x3c003c01, 0x12345678};

/* The specification's bounds, with one more ULP for the evaluator's own rounding. Where it derives a bound from other
 * operations, this is that bound for the pool in use. */
static const Tolerance rounded = {{1, 1}, {0, 0}};
static const Tolerance quotient = {{3.5, 3.5}, {0, 0}};
static const Tolerance root = {{5.5, 5.5}, {0, 0}};
static const Tolerance sine = {{0, 0}, {0x1p-11, 0x1p-7}};
static const Tolerance tangent = {{0, 0}, {0x1p-8, 0x1p-4}};
static const Tolerance arc_tangent = {{4097, 6}, {0, 0}};
static const Tolerance arc_sine = {{4097, 6}, {6.81e-5, 3.91e-3}};
static const Tolerance exponential = {{20, 18}, {0, 0}};
static const Tolerance logarithm = {{4, 4}, {0x1p-21, 0x1p-7}};
static const Tolerance power = {{128, 64}, {0, 0}};
static const Tolerance hyperbolic = {{24, 24}, {1e-5, 0x1p-6}};
static const Tolerance few_steps = {{8, 8}, {0x1p-20, 0x1p-7}};
static const Tolerance to_half = {{0x1p13, 1}, {0, 0}};

const Row builtins[] = {
    {"a + b", "T:TT", NUMBERS, ALL, NULL, &rounded},
    {"a - b", "T:TT", NUMBERS, ALL, NULL, &rounded},
    {"a * b", "T:TT", NUMBERS, ALL, NULL, &rounded},
    {"a / b", "T:TT", INTEGERS, ALL, NULL, NULL},
    {"a % b", "T:TT", INTEGERS, ALL, NULL, NULL},
    {"a / b", "T:TT", FLOATS, ALL, modest, &quotient},
    {"a % b", "T:TT", FLOATS, ALL, modest, NULL},
    {"a + b", "T:TS", NUMBERS, VECTORS, modest, NULL},
    {"a - b", "T:ST", NUMBERS, VECTORS, modest, NULL},
    {"a * b", "T:TS", NUMBERS, VECTORS, modest, NULL},
    {"a * b", "T:ST", NUMBERS, VECTORS, modest, NULL},
    {"a / b", "T:ST", NUMBERS, VECTORS, modest, &quotient},
    {"a % b", "T:TS", NUMBERS, VECTORS, modest, NULL},
    {"-a", "T:T", SINTS | FLOATS, ALL, NULL, NULL},
    {"~a", "T:T", INTEGERS, ALL, NULL, NULL},
    {"!a", "T:T", BOOLS, ALL, NULL, NULL},
    {"a & b", "T:TT", INTEGERS | BOOLS, ALL, NULL, NULL},
    {"a | b", "T:TT", INTEGERS | BOOLS, ALL, NULL, NULL},
    {"a ^ b", "T:TT", INTEGERS, ALL, NULL, NULL},
    {"a << b", "T:TU", INTEGERS, ALL, NULL, NULL},
    {"a >> b", "T:TU", INTEGERS, ALL, NULL, NULL},
    {"a == b", "B:TT", ANY, ALL, NULL, NULL},
    {"a != b", "B:TT", ANY, ALL, NULL, NULL},
    {"a < b", "B:TT", NUMBERS, ALL, NULL, NULL},
    {"a <= b", "B:TT", NUMBERS, ALL, NULL, NULL},
    {"a > b", "B:TT", NUMBERS, ALL, NULL, NULL},
    {"a >= b", "B:TT", NUMBERS, ALL, NULL, NULL},
    {"a[b]", "S:Ti", BOOLS | INTEGERS, VECTORS, small, NULL},
    {"a[b % 2]", "S:Tu", FLOATS, VECTORS, small, NULL},
    {"a.yxy", "y:T", ANY, VECTORS, NULL, NULL},

    {"R(a)", "B:T", ANY, ALL, NULL, NULL},
    {"R(a)", "I:T", ANY, ALL, NULL, NULL},
    {"R(a)", "U:T", ANY, ALL, NULL, NULL},
    {"R(a)", "F:T", ANY, ALL, NULL, &rounded},
    {"R(a)", "H:T", BOOLS | SINTS | FLOATS, ALL, large, &rounded},
    {"R(a)", "H:T", UINTS, ALL, positive, NULL},
    {"R(a)", "T:S", ANY, VECTORS, NULL, NULL},
    {"bitcast<R>(a)", "I:T", INTEGERS | SINGLES, ALL, NULL, NULL},
    {"bitcast<R>(a)", "U:T", INTEGERS | SINGLES, ALL, NULL, NULL},
    {"bitcast<R>(a)", "F:T", INTEGERS, ALL, patterns, NULL},
    {"bitcast<R>(a)", "u:T", HALVES, TWO, NULL, NULL},
    {"bitcast<R>(a)", "f:T", HALVES, TWO, modest, NULL},
    {"bitcast<R>(a)", "w:T", HALVES, FOUR, NULL, NULL},
    {"bitcast<R>(a)", "T:i", HALVES, TWO, patterns, NULL},
    {"bitcast<R>(a)", "T:w", HALVES, FOUR, patterns, NULL},

    {"all(a)", "b:T", BOOLS, ALL, NULL, NULL},
    {"any(a)", "b:T", BOOLS, ALL, NULL, NULL},
    {"select(a, b, c)", "T:TTB", ANY, ALL, NULL, NULL},
    {"select(a, b, c)", "T:TTb", ANY, VECTORS, NULL, NULL},
    {"abs(a)", "T:T", NUMBERS, ALL, NULL, NULL},
    {"sign(a)", "T:T", SINTS | FLOATS, ALL, NULL, NULL},
    {"min(a, b)", "T:TT", NUMBERS, ALL, NULL, NULL},
    {"max(a, b)", "T:TT", NUMBERS, ALL, NULL, NULL},
    {"clamp(a, b, c)", "T:TTT", NUMBERS, ALL, NULL, NULL},

    {"countOneBits(a)", "T:T", INTEGERS, ALL, NULL, NULL},
    {"countLeadingZeros(a)", "T:T", INTEGERS, ALL, NULL, NULL},
    {"countTrailingZeros(a)", "T:T", INTEGERS, ALL, NULL, NULL},
    {"firstLeadingBit(a)", "T:T", INTEGERS, ALL, NULL, NULL},
    {"firstTrailingBit(a)", "T:T", INTEGERS, ALL, NULL, NULL},
    {"reverseBits(a)", "T:T", INTEGERS, ALL, NULL, NULL},
    {"extractBits(c, a, b)", "T:uuT", INTEGERS, ALL, NULL, NULL},
    {"insertBits(c, d, a, b)", "T:uuTT", INTEGERS, ALL, NULL, NULL},
    {"dot4I8Packed(a, b)", "i:TT", UINTS, ONE, NULL, NULL},
    {"dot4U8Packed(a, b)", "u:TT", UINTS, ONE, NULL, NULL},

    {"floor(a)", "T:T", FLOATS, ALL, NULL, NULL},
    {"ceil(a)", "T:T", FLOATS, ALL, NULL, NULL},
    {"round(a)", "T:T", FLOATS, ALL, NULL, NULL},
    {"trunc(a)", "T:T", FLOATS, ALL, NULL, NULL},
    {"fract(a)", "T:T", FLOATS, ALL, NULL, &rounded},
    {"saturate(a)", "T:T", FLOATS, ALL, NULL, NULL},
    {"step(a, b)", "T:TT", FLOATS, ALL, NULL, NULL},
    {"modf(a).whole", "T:T", FLOATS, ALL, NULL, NULL},
    {"modf(a).fract", "T:T", FLOATS, ALL, NULL, NULL},
    {"frexp(a).fract", "T:T", FLOATS, ALL, NULL, NULL},
    {"frexp(a).exp", "I:T", FLOATS, ALL, NULL, NULL},
    {"ldexp(a, b)", "T:TI", FLOATS, ALL, modest, NULL},
    {"quantizeToF16(a)", "T:T", SINGLES, ALL, large, &to_half},
    {"degrees(a)", "T:T", FLOATS, ALL, modest, &quotient},
    {"radians(a)", "T:T", FLOATS, ALL, modest, &quotient},
    {"sqrt(a)", "T:T", FLOATS, ALL, positive, &root},
    {"inverseSqrt(a)", "T:T", FLOATS, ALL, positive, &quotient},
    {"exp(a)", "T:T", FLOATS, ALL, modest, &exponential},
    {"exp2(a)", "T:T", FLOATS, ALL, modest, &exponential},
    {"log(a)", "T:T", FLOATS, ALL, positive, &logarithm},
    {"log2(a)", "T:T", FLOATS, ALL, positive, &logarithm},
    {"pow(abs(a), b / 2)", "T:TT", FLOATS, ALL, modest, &power},
    {"sin(a)", "T:T", FLOATS, ALL, angles, &sine},
    {"cos(a)", "T:T", FLOATS, ALL, angles, &sine},
    {"tan(a)", "T:T", FLOATS, ALL, angles, &tangent},
    {"asin(a)", "T:T", FLOATS, ALL, unit, &arc_sine},
    {"acos(a)", "T:T", FLOATS, ALL, unit, &arc_sine},
    {"atan(a)", "T:T", FLOATS, ALL, modest, &arc_tangent},
    {"atan2(a, b)", "T:TT", FLOATS, ALL, modest, &arc_tangent},
    {"sinh(a)", "T:T", FLOATS, ALL, angles, &hyperbolic},
    {"cosh(a)", "T:T", FLOATS, ALL, angles, &hyperbolic},
    {"tanh(a)", "T:T", FLOATS, ALL, angles, &hyperbolic},
    {"asinh(a)", "T:T", FLOATS, ALL, angles, &hyperbolic},
    {"acosh(abs(a) + 1)", "T:T", FLOATS, ALL, unit, &hyperbolic},
    {"atanh(a)", "T:T", FLOATS, ALL, unit, &hyperbolic},
    {"fma(a, b, c)", "T:TTT", FLOATS, ALL, modest, &rounded},
    {"mix(a, b, c)", "T:TTT", FLOATS, ALL, unit, &few_steps},
    {"mix(a, b, c)", "T:TTS", FLOATS, VECTORS, unit, &few_steps},
    {"smoothstep(a, b, c)", "T:TTT", FLOATS, ALL, modest, &few_steps},

    {"dot(a, b)", "S:TT", INTEGERS, VECTORS, NULL, NULL},
    {"dot(a, b)", "S:TT", FLOATS, VECTORS, small, NULL},
    {"cross(a, b)", "T:TT", FLOATS, THREE, small, NULL},
    {"length(a)", "S:T", FLOATS, ALL, modest, &few_steps},
    {"distance(a, b)", "S:TT", FLOATS, ALL, modest, &few_steps},
    {"normalize(a)", "T:T", FLOATS, VECTORS, modest, &few_steps},
    {"faceForward(a, b, c)", "T:TTT", FLOATS, VECTORS, small, NULL},
    {"reflect(a, b)", "T:TT", FLOATS, VECTORS, small, NULL},
    {"refract(a / 4, b / 2, c / 2)", "T:TTS", FLOATS, VECTORS, small, &few_steps},

    {"a + b", "2:22", FLOATS, VECTORS, small, NULL},
    {"a - b", "3:33", FLOATS, VECTORS, small, NULL},
    {"a + b", "4:44", FLOATS, VECTORS, small, NULL},
    {"a * b", "2:2S", FLOATS, VECTORS, small, NULL},
    {"a * b", "3:S3", FLOATS, VECTORS, small, NULL},
    {"a * b", "T:2x", FLOATS, VECTORS, small, NULL},
    {"a * b", "T:3y", FLOATS, VECTORS, small, NULL},
    {"a * b", "T:4z", FLOATS, VECTORS, small, NULL},
    {"a * b", "x:T2", FLOATS, VECTORS, small, NULL},
    {"a * b", "y:T3", FLOATS, VECTORS, small, NULL},
    {"a * b", "z:T4", FLOATS, VECTORS, small, NULL},
    {"a * b", "M:2p", FLOATS, VECTORS, small, NULL},
    {"a * b", "3:M3", FLOATS, VECTORS, small, NULL},
    {"a * b", "r:rM", FLOATS, VECTORS, small, NULL},
    {"a[b % 3]", "T:3u", FLOATS, VECTORS, small, NULL},
    {"transpose(a)", "p:2", FLOATS, VECTORS, small, NULL},
    {"transpose(a)", "q:3", FLOATS, VECTORS, small, NULL},
    {"transpose(a)", "r:4", FLOATS, VECTORS, small, NULL},
    {"determinant(a)", "S:M", FLOATS, VECTORS, small, NULL},

    {"pack4x8snorm(a)", "u:T", SINGLES, FOUR, near_unit, NULL},
    {"pack4x8unorm(a)", "u:T", SINGLES, FOUR, near_unit, NULL},
    {"pack2x16snorm(a)", "u:T", SINGLES, TWO, near_unit, NULL},
    {"pack2x16unorm(a)", "u:T", SINGLES, TWO, near_unit, NULL},
    {"pack2x16float(a)", "u:T", SINGLES, TWO, modest, NULL},
    {"pack4xI8(a)", "u:T", SINTS, FOUR, NULL, NULL},
    {"pack4xU8(a)", "u:T", UINTS, FOUR, NULL, NULL},
    {"pack4xI8Clamp(a)", "u:T", SINTS, FOUR, NULL, NULL},
    {"pack4xU8Clamp(a)", "u:T", UINTS, FOUR, NULL, NULL},
    {"unpack4x8snorm(a)", "T:u", SINGLES, FOUR, NULL, &quotient},
    {"unpack4x8unorm(a)", "T:u", SINGLES, FOUR, NULL, &quotient},
    {"unpack2x16snorm(a)", "T:u", SINGLES, TWO, NULL, &quotient},
    {"unpack2x16unorm(a)", "T:u", SINGLES, TWO, NULL, &quotient},
    {"unpack2x16float(a)", "T:u", SINGLES, TWO, patterns, NULL},
    {"unpack4xI8(a)", "T:u", SINTS, FOUR, NULL, NULL},
    {"unpack4xU8(a)", "T:u", UINTS, FOUR, NULL, NULL},
};
/* clang-format on */

const size_t builtin_count = sizeof builtins / sizeof *builtins;
