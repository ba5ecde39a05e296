/* The evaluator applied to constants, and the rules about constant operands. */
#ifndef WEFT_IR_FOLD_H
#define WEFT_IR_FOLD_H

#include "ir/constant.h"
#include "ir/eval.h"

/* The constant that a pure operation gives on constant operands. */
Value fold(Module *module, Op op, Type type, uint32_t immediate, const Value *operands, uint32_t count, Fault *fault);

/* The same for `convert` on a scalar, which is by far the commonest. */
Value fold_conversion(Module *module, Type type, Value scalar, Fault *fault);

/* Completes "the result ...". */
const char *fault_text(Fault fault);

/* Some operands are known to be wrong as soon as they are known: a divisor of zero, whatever the dividend. These are
 * those operands, as a bit set, and 0 for most operations. */
uint32_t constrained_operands(Op op);

/* What is wrong with the constrained operands, which are constants, or NULL. `first` is the first operand's type. */
const char *constraint_violation(const Module *module, Op op, Type first, const Value *operands);

#endif
