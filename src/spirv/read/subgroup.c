/* Operations across a subgroup. */
#include "spirv/read/reader.h"

static void skip_operand(Reader *r)
{
    r->operands++;
    r->count--;
}

static void skip_scope(Reader *r, const Rule *rule)
{
    if (rule->detail == SUBGROUP_UNSCOPED)
        return;
    if (spv_constant_operand(r, 0) != SpvScopeSubgroup)
        spv_invalid(r, "the scope must be the subgroup");
    skip_operand(r);
}

static Value read_clustered(Reader *r, const Rule *rule, Value value)
{
    uint32_t size = spv_constant_operand(r, 1);
    spv_require(r, rule->op >= OP_SUBGROUP_ADD && rule->op <= OP_SUBGROUP_XOR && is_power_of_two(size));
    Value operands[2] = {value, constant_u32(r->module, size)};
    return spv_build(r, OP_SUBGROUP_CLUSTER, spv_type_of(r, value), (uint32_t)rule->op - OP_SUBGROUP_ADD, operands, 2);
}

Value spv_read_subgroup(Reader *r, const Rule *rule)
{
    skip_scope(r, rule);
    uint32_t immediate = 0;
    if (op_table[rule->op].immediate == IMMEDIATE_SCAN) {
        immediate = spv_word(r, 0);
        skip_operand(r);
    }
    Value *values = spv_operands_from(r, 0);
    uint32_t count = r->count;
    if (count)
        values[0] = spv_take_as(r, rule->operands, values[0]);
    if (immediate == SpvGroupOperationClusteredReduce)
        return spv_cast(r, r->type, read_clustered(r, rule, values[0]));
    if (rule->op == OP_QUAD_SWAP) {
        immediate = spv_constant_operand(r, 1);
        count--;
    } else if (count > 1) {
        values[1] = spv_resize(r, TYPE_U32, values[1]);
    }
    char result = op_table[rule->op].signature[0];
    Type type = result == 'u' ? TYPE_U32 : result == 'T' && count ? spv_type_of(r, values[0]) : r->type;
    return spv_cast(r, r->type, spv_build(r, rule->op, type, immediate, values, count));
}

Value spv_read_all_equal(Reader *r, const Rule *rule)
{
    skip_scope(r, rule);
    Value value = spv_operand(r, 0), is_same = spv_binary(r, OP_EQ, value, spv_unary(r, OP_SUBGROUP_FIRST, value));
    return spv_unary(r, OP_SUBGROUP_ALL,
                     spv_type_of(r, is_same) == TYPE_BOOL ? is_same : spv_unary(r, OP_ALL, is_same));
}

Value spv_read_ballot_bit(Reader *r, const Rule *rule)
{
    skip_scope(r, rule);
    Value ballot = spv_operand(r, 0), lane = spv_resize(r, TYPE_U32, spv_operand(r, 1));
    Value index = spv_binary(r, OP_SHR, lane, constant_u32(r->module, 5));
    Value word = spv_build(r, OP_INDEX, TYPE_U32, 0, (Value[]){ballot, index}, 2);
    Value bit = spv_binary(r, OP_SHR, word, spv_binary(r, OP_AND, lane, constant_u32(r->module, 31)));
    bit = spv_binary(r, OP_AND, bit, constant_u32(r->module, 1));
    return spv_binary(r, OP_NE, bit, constant_u32(r->module, 0));
}
