/* The evaluator: the one statement of what each pure operation computes. */
#ifndef WEFT_IR_EVAL_H
#define WEFT_IR_EVAL_H

#include "ir/op.h"
#include "ir/type.h"

/* A scalar, a vector or a matrix, as the bits of its lanes, column after column. */
typedef struct Datum {
    Type column; /* A basic type. */
    uint32_t columns;
    uint64_t lanes[16];
} Datum;

/* Why a result is one that a WGSL constant expression may not have. The result is still what run time gives. */
typedef enum Fault {
    FAULT_NONE,
    FAULT_OVERFLOW,   /* Of a signed 64-bit integer, a left shift, or the lowest integer divided by -1. */
    FAULT_NOT_FINITE, /* The result, or a step on the way to it. */
    FAULT_UNDEFINED   /* Division by zero, an index out of range, or outside a function's domain. */
} Fault;

/* Evaluates a pure operation. The caller sets the result's shape. Edge cases get WGSL's results. */
Fault evaluate(Op op, uint32_t immediate, const Datum *operands, uint32_t count, Datum *result);

/* The lowest and the highest value of a float type that lie within an integer type's range. */
void conversion_range(Type from, Type to, double *lowest, double *highest);

#endif
