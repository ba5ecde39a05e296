#include "ir/op.h"

#include "ir/type.h"

const OpInfo op_table[OP_COUNT] = {
#define X(opcode, name, signature, scalars, traits, immediate) \
    {name, signature, CLASS_##scalars, traits, IMMEDIATE_##immediate},
    OPCODES(X)
#undef X
};

bool op_set_has_traits(const OpSet *set, uint32_t traits)
{
    for (uint32_t word = 0; word < COUNT_OF(set->words); word++)
        for (uint64_t rest = set->words[word]; rest; rest &= rest - 1)
            if (op_has((Op)(word * 64 + lowest_bit(rest)), traits))
                return true;
    return false;
}
