/* The parts of lower_instructions. Each takes the instruction that the rewriter is at. */
#ifndef WEFT_PASS_LOWER_H
#define WEFT_PASS_LOWER_H

#include "pass/passes.h"
#include "pass/rewrite.h"

struct Lowerer {
    Rewriter w;
    const Lowering *lowering;
    Map tables; /* From a constant to the private variable that holds it, and from a part of one to its address. */
};

/* guard.c. Gives an instruction with INST_DEFINED its defined result. Returns whether it replaced the instruction;
 * otherwise it has at most changed its operands. */
bool guard_instruction(Rewriter *w);

/* expand.c. Builds an operation from others. Returns false if the target has this form of it after all. */
bool expand_instruction(Lowerer *l);

/* expand_math.c. For OP_MUL_HIGH and OP_INVERSE. */
Value expand_math(Builder *b, Op op, const Value *operands);

/* workgroup.c. Builds the code that clears an entry point's workgroup memory. */
void zero_workgroup_memory(Rewriter *w, EntryPoint *entry);

#endif
