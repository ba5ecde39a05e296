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

bool op_set_has_family(const OpSet *ops, Op first, bool (*is_in_family)(Op op))
{
    for (uint32_t op = first; op < OP_COUNT && is_in_family(op); op++)
        if (op_set_has(ops, op))
            return true;
    return false;
}

void op_set_add_range(OpSet *set, Op first, Op last)
{
    for (uint32_t word = first / 64; word <= last / 64; word++)
        set->words[word] |= low_bits(last + 1 - 64 * word) & ~low_bits(max_u32(first, 64 * word) - 64 * word);
}
