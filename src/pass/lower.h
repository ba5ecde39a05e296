/* The parts of lower_instructions. Each takes the instruction that the rewriter is at. */
#ifndef WEFT_PASS_LOWER_H
#define WEFT_PASS_LOWER_H

#include "pass/passes.h"
#include "pass/rewrite.h"
#include "pass/split.h"

struct Lowerer {
    Rewriter w;
    const Lowering *lowering;
    Map tables; /* From a constant to the private variable that holds it, and from a part of one to its address. */
    const uint8_t *finite; /* find_finite_loops of the old function, once something has asked. */
    bool zeroes_memory;
};

/* lower.c. The address of a builtin input that any function may read. It is in no entry point's interface. */
Value shared_builtin(Lowerer *l, Builtin builtin, Type type);

/* Replaces a load or a store with one for each part. */
void split_copy(Rewriter *w, const Splitter *splitter);

static inline void add_operations(OpSet *set, const Op *ops, size_t count)
{
    for (size_t i = 0; i < count; i++)
        op_set_add(set, ops[i]);
}

static inline bool target_lacks(const Lowering *lowering, const Inst *inst)
{
    return op_set_has(&lowering->lacks, inst->op) ||
           (op_set_has(&lowering->only_on_words, inst->op) && type_width(inst->type) != 32);
}

/* guard.c. Gives an instruction with INST_DEFINED its defined result. Returns whether it replaced the instruction;
 * otherwise it has at most changed its operands. */
bool guard_instruction(Rewriter *w);

/* expand.c. Builds an operation from others. Returns false if the target has this form of it after all. */
bool expand_instruction(Lowerer *l);

/* One operation over all the lanes of a vector. */
Value combine_lanes(Builder *b, Op op, Value vector);

/* expand_bits.c. For counts, reversals and fields of bits, packing, and the tests and parts of a float; else NO_VALUE.
 */
Value expand_bits(Builder *b, const Inst *inst);
/* For OP_IS_NAN and OP_IS_INF. */
Value expand_classification(Builder *b, Op op, Value value);

/* expand_math.c. For OP_MUL_HIGH, OP_INVERSE, OP_LDEXP and the inverse hyperbolic functions. */
Value expand_math(Builder *b, Op op, const Value *operands);

/* wrapping.c. For a target in which signed integers must not overflow, and narrow ones are promoted as in C. It
 * concerns the opcodes from OP_ADD to OP_SHR, OP_ABS and OP_DOT, and returns whether it replaced the instruction. */
bool lower_wrapping(Lowerer *l);

/* workgroup.c. Builds the code that clears an entry point's workgroup memory. */
void zero_workgroup_memory(Rewriter *w, EntryPoint *entry);

#endif
