/* What the arithmetic opcodes mean, for one lane: all those with R_LOCAL.
 *
 * The IR that they become has only 32-bit scalars, and f64 for true doubles. */
#ifndef WEFT_RDNA_ALU_H
#define WEFT_RDNA_ALU_H

#include "ir/builder.h"
#include "rdna/instruction.h"

/* What an operand holds, before its modifiers. Each word is a u32, an i32 or an f32, whichever was at hand. A lane
 * mask's bit, or SCC as the implicit source 2, is a bool in the first word. Only v_mqsad_u32_u8 has more than two. */
typedef struct Data {
    Value words[4];
} Data;

typedef struct Computation {
    /* The caller sets these for each source that there is, but not for an OPERAND_CONSTANT or OPERAND_NULL, which are
     * read from the instruction. With DPP, source 0 is what came from the other lane. */
    Data sources[MAX_SOURCES];
    Value old; /* Destination 0's word, with I_KEEPS_OLD. */

    Data result; /* For destination 0. A vector comparison gives a bool. */
    Value flag;  /* A bool: SCC with R_SETS_SCC, or the lane's bit of destination 1 with R_CARRY_OUT. */
    /* The caller may set this if nothing reads the flag, which may then be left out. */
    bool is_flag_unused;
} Computation;

void rdna_compute(Builder *b, const Instruction *inst, Computation *computation);

/* Whether a word is the result of v_cvt_pkrtz_f16_f32, and then the two f32 that it was given. */
bool find_packed_floats(Builder *b, Value word, Value floats[2]);

#endif
