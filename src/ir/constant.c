#include "ir/constant.h"

#include "base/number.h"

Value constant_bits(Module *module, Type type, uint64_t bits)
{
    Value scalar = module_scalar(module, type_scalar(type), bits & low_bits(type_width(type)));
    const Value lanes[4] = {scalar, scalar, scalar, scalar};
    return type_is_scalar(type) ? scalar : constant_composite(module, type, lanes);
}

Value constant_integer(Module *module, Type type, int64_t value)
{
    return type_in(type, CLASS_FLOAT) ? constant_float(module, type, (double)value)
                                      : constant_bits(module, type, (uint64_t)value);
}

Value constant_float(Module *module, Type type, double value)
{
    return constant_bits(module, type, float_to_bits(value, type_width(type)));
}

Value constant_zero(Module *module, Type type)
{
    if (type_is_basic(type))
        return constant_bits(module, type, 0);
    if (type_kind(module, type) != KIND_MATRIX)
        return module_value(module, OP_ZERO, 0, type, 0, NULL, 0);
    Value column = constant_bits(module, type_info(module, type)->element, 0);
    const Value columns[4] = {column, column, column, column};
    return constant_composite(module, type, columns);
}

static bool are_zero(const Module *module, const Value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!is_zero_constant(module, values[i]))
            return false;
    return true;
}

bool is_zero_constant(const Module *module, Value value)
{
    if (!is_constant(module, value))
        return false;
    const Inst *inst = module_inst(module, value);
    if (inst->op == OP_COMPOSITE)
        return type_kind(module, inst->type) <= KIND_MATRIX && are_zero(module, inst_operands(inst), inst->count);
    return inst->op == OP_ZERO || inst->bits == 0;
}

Value constant_composite(Module *module, Type type, const Value *parts)
{
    const TypeInfo *info = type_info(module, type);
    if (info->kind > KIND_MATRIX && are_zero(module, parts, info->count))
        return constant_zero(module, type);
    return module_value(module, OP_COMPOSITE, 0, type, 0, parts, info->count);
}

Value constant_part(Module *module, Value composite, uint32_t index)
{
    const Inst *inst = module_inst(module, composite);
    return inst->op == OP_ZERO ? constant_zero(module, type_part(module, inst->type, index))
                               : inst_operands(inst)[index];
}

uint64_t constant_lane(const Module *module, Value value, uint32_t lane)
{
    const Inst *inst = module_inst(module, value);
    return inst->op == OP_CONSTANT ? inst->bits : module_inst(module, inst_operands(inst)[lane])->bits;
}

int64_t constant_lane_integer(const Module *module, Value value, uint32_t lane)
{
    Type type = module_inst(module, value)->type;
    uint64_t bits = constant_lane(module, value, lane);
    return type_in(type, CLASS_SINT) ? sign_extend(bits, type_width(type)) : (int64_t)bits;
}

double constant_lane_float(const Module *module, Value value, uint32_t lane)
{
    return float_from_bits(constant_lane(module, value, lane), type_width(module_inst(module, value)->type));
}

Value constant_u32(Module *module, uint32_t value)
{
    return module_scalar(module, TYPE_U32, value);
}
