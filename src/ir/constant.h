/* Constants. Each is interned in one form: a scalar has its bits, a vector or matrix is always a composite, and an
 * array or struct is `zero` when all of it is. */
#ifndef WEFT_IR_CONSTANT_H
#define WEFT_IR_CONSTANT_H

#include "ir/module.h"

static inline bool is_constant(const Module *module, Value value)
{
    return value_is_module(value) && module_inst(module, value)->op <= OP_ZERO;
}

static inline bool are_constant(const Module *module, const Value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!is_constant(module, values[i]))
            return false;
    return true;
}

Value constant_u32(Module *module, uint32_t value);

static inline Value constant_bool(Module *module, bool value)
{
    return module_scalar(module, TYPE_BOOL, value);
}

static inline Value undef_value(Module *module, Type type)
{
    return module_value(module, OP_UNDEF, 0, type, 0, NULL, 0);
}

/* These three fill every lane of a basic type. An integer wraps, or converts if the type is a float. */
Value constant_bits(Module *module, Type type, uint64_t bits);
Value constant_integer(Module *module, Type type, int64_t value);
Value constant_float(Module *module, Type type, double value);

Value constant_zero(Module *module, Type type);
/* From exactly one constant for each part. */
Value constant_composite(Module *module, Type type, const Value *parts);
Value constant_part(Module *module, Value composite, uint32_t index);

/* One lane of a scalar or vector constant. A scalar answers for every lane. */
uint64_t constant_lane(const Module *module, Value value, uint32_t lane);
/* The same, extended as its type's signedness says, or decoded. */
int64_t constant_lane_integer(const Module *module, Value value, uint32_t lane);
double constant_lane_float(const Module *module, Value value, uint32_t lane);

/* Whether it is a constant with no bit set. */
bool is_zero_constant(const Module *module, Value value);

#endif
