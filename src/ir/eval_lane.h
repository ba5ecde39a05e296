/* The evaluator's operations on one lane, which eval.c builds on. */
#ifndef WEFT_IR_EVAL_LANE_H
#define WEFT_IR_EVAL_LANE_H

#include "ir/eval.h"

/* The scalar type being computed in, and the first fault so far. */
typedef struct Arithmetic {
    Type scalar;
    uint32_t width;
    Fault fault;
} Arithmetic;

static inline void arithmetic_fault(Arithmetic *arithmetic, bool happened, Fault fault)
{
    if (happened && !arithmetic->fault)
        arithmetic->fault = fault;
}

/* Rounds to the type, noting a result that is not finite. */
double arithmetic_round(Arithmetic *arithmetic, double value);

/* `in` holds the bits of up to four operands. Those that a signature gives as u32 or i32 come sign-extended. */
uint64_t evaluate_lane(Arithmetic *arithmetic, Op op, const uint64_t in[4]);
uint64_t convert_lane(Arithmetic *from, Type to, uint64_t bits);

#endif
