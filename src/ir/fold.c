#include "ir/fold.h"

#include "ir/eval_lane.h"

static bool fits_datum(const Module *module, Type type)
{
    return type_is_basic(type) || type_kind(module, type) == KIND_MATRIX;
}

static void shape_datum(const Module *module, Type type, Datum *datum)
{
    bool is_matrix = !type_is_basic(type);
    datum->column = is_matrix ? type_info(module, type)->element : type;
    datum->columns = is_matrix ? type_info(module, type)->count : 1;
}

static void load_datum(const Module *module, Value value, Datum *datum)
{
    const Inst *inst = module_inst(module, value);
    shape_datum(module, inst->type, datum);
    uint32_t rows = type_lanes(datum->column);
    for (uint32_t column = 0; column < datum->columns; column++)
        for (uint32_t row = 0; row < rows; row++)
            datum->lanes[column * rows + row] =
                constant_lane(module, datum->columns > 1 ? inst_operands(inst)[column] : value, row);
}

static Value intern_datum(Module *module, Type type, const Datum *datum)
{
    uint32_t rows = type_lanes(datum->column);
    Value columns[4] = {0}, lanes[4] = {0};
    for (uint32_t column = 0; column < datum->columns; column++) {
        for (uint32_t row = 0; row < rows; row++)
            lanes[row] = module_scalar(module, type_scalar(datum->column), datum->lanes[column * rows + row]);
        columns[column] = rows == 1 ? lanes[0] : constant_composite(module, datum->column, lanes);
    }
    return datum->columns == 1 ? columns[0] : constant_composite(module, type, columns);
}

static Value fold_insert(Module *module, Type type, uint32_t index, const Value *operands)
{
    uint32_t count = type_info(module, type)->count;
    Value *parts = NEW(module->arena, Value, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i == index ? operands[1] : constant_part(module, operands[0], i);
    return constant_composite(module, type, parts);
}

Value fold(Module *module, Op op, Type type, uint32_t immediate, const Value *operands, uint32_t count, Fault *fault)
{
    /* Arrays and structs are only put together and taken apart, which needs no arithmetic. */
    *fault = FAULT_NONE;
    if (op == OP_CONSTRUCT && count == type_info(module, type)->count)
        return constant_composite(module, type, operands);
    if (op == OP_EXTRACT)
        return constant_part(module, operands[0], immediate);
    if (op == OP_INSERT && !fits_datum(module, type))
        return fold_insert(module, type, immediate, operands);
    if (op == OP_INDEX) {
        uint64_t index = constant_lane(module, operands[1], 0);
        uint32_t parts = type_info(module, module_inst(module, operands[0])->type)->count;
        *fault = index < parts ? FAULT_NONE : FAULT_UNDEFINED;
        return constant_part(module, operands[0], index < parts ? (uint32_t)index : parts - 1);
    }
    Datum in[4], out;
    for (uint32_t i = 0; i < count; i++)
        load_datum(module, operands[i], &in[i]);
    shape_datum(module, type, &out);
    *fault = evaluate(op, immediate, in, count, &out);
    return intern_datum(module, type, &out);
}

const char *fault_text(Fault fault)
{
    return fault == FAULT_OVERFLOW     ? "overflows"
           : fault == FAULT_NOT_FINITE ? "is infinite or not a number"
                                       : "is not defined for these operands";
}

uint32_t constrained_operands(Op op)
{
    static const uint8_t constrained[OP_COUNT] = {
        [OP_ACCESS] = 2,
        [OP_INDEX] = 2,
        [OP_DIV] = 2,
        [OP_REM] = 2,
        [OP_SHL] = 2,
        [OP_SHR] = 2,
        [OP_LDEXP] = 2,
        [OP_CLAMP] = 2 | 4,
        [OP_SMOOTHSTEP] = 1 | 2,
        [OP_SHUFFLE] = 2,
        [OP_SHUFFLE_XOR] = 2,
        [OP_SHUFFLE_UP] = 2,
        [OP_SHUFFLE_DOWN] = 2,
        [OP_QUAD_BROADCAST] = 2,
        [OP_SUBGROUP_BROADCAST] = 2,
        [OP_EXTRACT_BITS] = 2 | 4,
        [OP_INSERT_BITS] = 4 | 8,
    };
    return constrained[op];
}

static const char *index_violation(const Module *module, Type indexed, Value index)
{
    const TypeInfo *info = type_info(module, indexed);
    uint32_t count = info->kind == KIND_POINTER ? pointee_info(module, indexed)->count : info->count;
    long long value = constant_lane_integer(module, index, 0);
    if (count && (value < 0 || value >= count))
        return job_format(module->job, "index %lld is out of bounds: the last is %u", value, count - 1);
    return value < 0 ? job_format(module->job, "index %lld is negative", value) : NULL;
}

static const char *lane_violation(const Module *module, Op op, Type type, const Value *operands, uint32_t lane)
{
    Job *job = module->job;
    uint32_t width = type_width(type), first = lowest_bit(constrained_operands(op));
    bool is_float = type_in(type, CLASS_FLOAT);
    long long a = constant_lane_integer(module, operands[first], lane);
    switch (op) {
    case OP_DIV:
    case OP_REM: return !is_float && a == 0 ? "integer division by zero" : NULL;
    case OP_SHL:
    case OP_SHR: return a >= width ? job_format(job, "cannot shift a %u-bit value by %lld", width, a) : NULL;
    case OP_LDEXP: {
        int most = width == 16 ? 16 : width == 32 ? 128 : 1024;
        return a > most ? job_format(job, "the exponent %lld is above %d", a, most) : NULL;
    }
    case OP_CLAMP:
        return (is_float
                    ? constant_lane_float(module, operands[1], lane) > constant_lane_float(module, operands[2], lane)
                    : a > constant_lane_integer(module, operands[2], lane))
                   ? "the low bound of clamp is above its high bound"
                   : NULL;
    case OP_SMOOTHSTEP:
        return constant_lane_float(module, operands[0], lane) == constant_lane_float(module, operands[1], lane)
                   ? "the edges of smoothstep are equal"
                   : NULL;
    case OP_EXTRACT_BITS:
    case OP_INSERT_BITS:
        return a + constant_lane_integer(module, operands[first + 1], lane) > width
                   ? job_format(job, "the offset and count add up to more than %u bits", width)
                   : NULL;
    default: {
        int lanes = op == OP_QUAD_BROADCAST ? 4 : 128;
        return a < 0 || a >= lanes ? job_format(job, "%lld is outside the lanes 0 to %d", a, lanes - 1) : NULL;
    }
    }
}

const char *constraint_violation(const Module *module, Op op, Type first, const Value *operands)
{
    if (op == OP_ACCESS || op == OP_INDEX)
        return index_violation(module, first, operands[1]);
    const char *violation = NULL;
    for (uint32_t lane = 0; lane < type_lanes(first) && !violation; lane++)
        violation = lane_violation(module, op, first, operands, lane);
    return violation;
}

Value fold_conversion(Module *module, Type type, Value scalar, Fault *fault)
{
    const Inst *inst = module_inst(module, scalar);
    Arithmetic from = {inst->type, type_width(inst->type), FAULT_NONE};
    uint64_t bits = convert_lane(&from, type, inst->bits) & low_bits(type_width(type));
    *fault = from.fault;
    return module_scalar(module, type, bits);
}
