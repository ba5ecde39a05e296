/* Every operator and pure built-in function of WGSL, with its operands' types, their values and its accuracy. */
#ifndef WEFT_TESTS_BUILTIN_TABLE_H
#define WEFT_TESTS_BUILTIN_TABLE_H

#include <stddef.h>

typedef enum Scalar { BOOL, I32, U32, F32, F16, SCALAR_COUNT } Scalar;

enum { POOL_SIZE = 14 };

/* A result may be off by either amount. Each is given for f32 and then for f16. */
typedef struct Tolerance {
    double ulps[2], absolute[2];
} Tolerance;

/* A row is tried for each of its scalars, S, and each of its lane counts, N. Its signature is the result, a colon and
 * the operands a, b, c and d:
 *
 *     T      N of S, a scalar or a vector     B I U F H  N of bool, i32, u32, f32 or f16
 *     S      one S                            b i u f    one of those
 *     x y z  vec2, vec3 or vec4 of S          w          vec2<u32>
 *     2 3 4  that many columns of N rows      p q r      N columns of 2, 3 or 4 rows     M  N columns of N rows
 *
 * In the expression, R names the result's type. */
typedef struct Row {
    const char *expression, *signature;
    unsigned scalars, lane_counts; /* Sets of bits. */
    const double *pool;            /* POOL_SIZE values for the operands. NULL: the edge values of their types. */
    const Tolerance *tolerance;    /* NULL: none. */
} Row;

extern const Row builtins[];
extern const size_t builtin_count;
extern const double integer_edges[POOL_SIZE], float_edges[POOL_SIZE];

#endif
