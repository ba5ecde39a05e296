/* Instructions as WGSL expressions. */
#include "ir/fold.h"
#include "wgsl/write/writer.h"

/* Whether finite operands can give a float that is not. Over overrides, WGSL would then refuse to make the pipeline,
 * even if a branch keeps the result from being used. */
static bool may_leave_range(const Inst *inst)
{
    switch (inst->op) {
    case OP_CONVERT: return type_scalar(inst->type) == TYPE_F16;
    case OP_PACK_HALF:
    case OP_MATRIX_ADD:
    case OP_MATRIX_SUB:
    case OP_MATRIX_MUL: return true;
    case OP_SELECT:
    case OP_NEG:
    case OP_ABS:
    case OP_MIN:
    case OP_MAX:
    case OP_CLAMP: return false;
    default: return op_has(inst->op, OP_PURE) && inst->op > OP_CONVERT && type_in(inst->type, CLASS_FLOAT);
    }
}

/* An operand that may itself leave the range has already been kept for run time. */
static bool are_early(const Printer *p, const Value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Inst *inst = inlined_inst(p, values[i]);
        if (!is_early(&p->plan, values[i]) || (inst && !(inst->flags & INST_CHECKED) && may_leave_range(inst)))
            return false;
    }
    return true;
}

/* Whether its constant operands are enough to show that WGSL would refuse it. */
static bool breaks_constraint(const Printer *p, const Inst *inst, Type first)
{
    const Value *operands = inst_operands(inst);
    uint32_t constrained = constrained_operands(inst->op);
    for (uint32_t rest = constrained; rest; rest &= rest - 1)
        if (!is_constant(p->module, operands[lowest_bit(rest)]))
            return false;
    return constrained && constraint_violation(p->module, inst->op, first, operands);
}

/* WGSL evaluates what it can before run time, and refuses results that run time allows, such as x / 0. This gives the
 * operand to hide from it, or UINT32_MAX. */
static uint32_t operand_to_hide(const Printer *p, const Inst *inst)
{
    const Value *operands = inst_operands(inst);
    uint32_t constrained = constrained_operands(inst->op);
    bool is_checked = inst->flags & INST_CHECKED; /* What overrides decide is meant to be refused. */
    if (!inst->count)
        return UINT32_MAX;
    /* The builder folds whatever has a result that WGSL would accept. */
    bool is_refused =
        op_has(inst->op, OP_PURE) && inst->op > OP_SWIZZLE && are_constant(p->module, operands, inst->count);
    if (!p->function) {
        if (is_refused || breaks_constraint(p, inst, module_inst(p->module, operands[0])->type))
            fail_unsupported(p->module, "an override's expression that is undefined or not finite");
        return UINT32_MAX;
    }
    if (is_refused || (!is_checked && are_early(p, operands, inst->count) && may_leave_range(inst)))
        return constrained ? lowest_bit(constrained) : 0;
    bool is_known = true;
    for (uint32_t rest = constrained; rest; rest &= rest - 1) {
        if (!is_early(&p->plan, operands[lowest_bit(rest)]))
            return UINT32_MAX;
        is_known &= is_constant(p->module, operands[lowest_bit(rest)]);
    }
    if (!constrained || (is_checked && !is_known) || inst->op == OP_SUBGROUP_BROADCAST || inst->op == OP_QUAD_BROADCAST)
        return UINT32_MAX;
    bool is_safe = is_known
                       ? !breaks_constraint(p, inst, inst_at(p, operands[0])->type)
                       : inst->op == OP_DIV && type_in(inst->type, CLASS_FLOAT) && !is_early(&p->plan, operands[0]);
    return is_safe ? UINT32_MAX : lowest_bit(constrained);
}

static void put_operand(Printer *p, Value value, uint32_t place, bool is_hidden)
{
    if (!is_hidden) {
        put_value(p, value, place);
        return;
    }
    open_runtime_call(p, inst_at(p, value)->type);
    put_value(p, value, ANYTHING);
    put(p, ")");
}

static void put_address(Printer *p, Value pointer)
{
    if (inst_at(p, pointer)->op == OP_PARAMETER) {
        put_value_name(p, pointer);
        return;
    }
    put(p, "&");
    put_reference(p, pointer, UP_TO_PREFIX);
}

static void put_arguments(Printer *p, const Inst *inst, uint32_t total)
{
    uint32_t hidden = operand_to_hide(p, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        Value operand = inst_operands(inst)[i];
        put_comma(p, i);
        if (inst->op < OP_CONSTRUCT && type_holds(p->module, inst_at(p, operand)->type, HOLDS_POINTER))
            put_address(p, operand);
        else
            put_operand(p, operand, argument_place(i, total), i == hidden);
    }
}

static void finish_call(Printer *p, const Inst *inst)
{
    put(p, "(");
    put_arguments(p, inst, inst->count);
    put(p, ")");
}

static void put_operator(Printer *p, const Inst *inst, uint32_t place)
{
    uint32_t hidden = operand_to_hide(p, inst);
    Infix infix = infix_of(p, inst, hidden == UINT32_MAX);
    bool is_open = open_bracket(p, infix.sign->binds, place);
    put_operand(p, infix.left, infix.sign->left, hidden == 0);
    put_sign(p, infix.sign);
    put_operand(p, infix.right, infix.sign->right, hidden == 1);
    close_bracket(p, is_open);
}

const char *compound_operator(const Printer *p, const Inst *inst)
{
    return operand_to_hide(p, inst) == UINT32_MAX ? assigning_operator(inst) : NULL;
}

static void put_part(Printer *p, const Inst *inst, Type whole, Value index, uint32_t constant_index)
{
    const TypeInfo *info = type_info(p->module, whole);
    if (is_constant(p->module, index) && constant_lane(p->module, index, 0) < info->count) {
        constant_index = (uint32_t)constant_lane(p->module, index, 0);
        index = NO_VALUE;
    }
    if (!index && (info->kind == KIND_STRUCT || info->kind == KIND_VECTOR)) {
        put_member(p, whole, constant_index);
        return;
    }
    put(p, "[");
    if (index)
        put_operand(p, index, ANYTHING, operand_to_hide(p, inst) != UINT32_MAX);
    else
        text_unsigned(&p->out, constant_index);
    put(p, has_padded_elements(p, whole) ? "].element" : "]");
}

void put_reference(Printer *p, Value pointer, uint32_t place)
{
    const Inst *inst = inst_at(p, pointer);
    if (inst->op == OP_ACCESS) {
        put_reference(p, inst->few[0], BINDS_PRIMARY);
        put_part(p, inst, type_info(p->module, inst_at(p, inst->few[0])->type)->element, inst->few[1], 0);
    } else if (inst->op == OP_GLOBAL) {
        put_name(p, *value_name(p, pointer));
    } else if (inst->op == OP_VARIABLE) {
        put_value_name(p, pointer);
    } else if (inst->op == OP_PARAMETER) {
        put(p, place & BINDS_PREFIX ? "*" : "(*");
        put_value_name(p, pointer);
        close_bracket(p, !(place & BINDS_PREFIX));
    } else {
        fail_unsupported(p->module, type_info(p->module, inst->type)->space == SPACE_DEVICE ? "buffer addresses"
                                                                                            : "atomics on images");
    }
}

static void put_extraction(Printer *p, const Inst *inst)
{
    const Inst *source = inlined_inst(p, inst->few[0]);
    if (source && inst->op == OP_EXTRACT && inst->immediate == 0 && gives_depth_scalar(p, source)) {
        put_texture_call(p, source);
        return;
    }
    put_value(p, inst->few[0], BINDS_PRIMARY);
    if (inst->op != OP_SWIZZLE) {
        put_part(p, inst, inst_at(p, inst->few[0])->type, inst->op == OP_INDEX ? inst->few[1] : NO_VALUE,
                 inst->immediate);
        return;
    }
    put_swizzle(p, inst->immediate, type_lanes(inst->type));
}

static void put_conversion(Printer *p, const Inst *inst)
{
    /* Between i32 and u32 a conversion keeps the bits. */
    bool is_bitcast = inst->op == OP_BITCAST &&
                      !(type_in(inst->type, CLASS_WORD) && type_in(inst_at(p, inst->few[0])->type, CLASS_WORD));
    put(p, is_bitcast ? "bitcast<" : "");
    put_type(p, inst->type);
    put(p, is_bitcast ? ">" : "");
    finish_call(p, inst);
}

static void put_call(Printer *p, const Inst *inst)
{
    const Words *inputs = &p->passed_globals[inst->immediate];
    put_name(p, p->function_names[inst->immediate]);
    put(p, "(");
    put_arguments(p, inst, inst->count + inputs->count);
    for (uint32_t i = 0; i < inputs->count; i++) {
        put(p, i || inst->count ? ", " : "");
        put_name(p, *value_name(p, inputs->items[i]));
    }
    put(p, ")");
}

static void put_barrier(Printer *p, uint32_t flags)
{
    static const char *const calls[] = {"workgroupBarrier()", "storageBarrier()", "textureBarrier()"};
    uint32_t memories = flags / BARRIER_WORKGROUP_MEMORY & 7;
    for (uint32_t rest = memories ? memories : 1; rest; rest &= rest - 1) {
        put(p, calls[lowest_bit(rest)]);
        if (rest & (rest - 1)) {
            put(p, ";\n");
            start_line(p);
        }
    }
}

static void put_builtin_call(Printer *p, Value value, const Inst *inst)
{
    WgslWriter *w = writer_of(p);
    const char *name = inst->immediate < 3 ? w->functions[inst->op][inst->immediate] : NULL;
    if (inst->op == OP_INTERPOLATE)
        fail_unsupported(p->module, "interpolating an input again, at a sample, an offset or the centroid");
    if (!name)
        fail_unsupported(p->module, job_format(p->module->job, "the operation '%s'%s", op_table[inst->op].name,
                                               inst->immediate ? " in this form" : ""));
    if (op_is_subgroup(inst->op))
        w->needs |= NEEDS_SUBGROUPS;
    if (inst->op == OP_UNIFORM_LOAD && !step_of(&p->plan, value)->uses)
        put(p, "_ = ");
    put(p, name);
    finish_call(p, inst);
    put(p, inst->op == OP_SIGNIFICAND ? ".fract" : inst->op == OP_EXPONENT ? ".exp" : "");
}

static void put_keep(Printer *p, Value pointer)
{
    put(p, "_ = ");
    Space space = type_info(p->module, inst_at(p, pointer)->type)->space;
    if (space == SPACE_HANDLE || space == SPACE_INPUT)
        put_reference(p, pointer, ANYTHING);
    else
        put_address(p, pointer);
}

void put_operation(Printer *p, Value value, const Inst *inst, uint32_t place)
{
    switch (inst->op) {
    case OP_LOAD: put_reference(p, inst->few[0], place); return;
    case OP_CONSTRUCT:
    case OP_SPLAT: put_construction(p, inst->type, inst_operands(inst), inst->count); return;
    case OP_EXTRACT:
    case OP_INDEX:
    case OP_SWIZZLE: put_extraction(p, inst); return;
    case OP_CONVERT:
    case OP_BITCAST: put_conversion(p, inst); return;
    case OP_NEG:
    case OP_NOT: put_prefixed(p, inst, place); return;
    case OP_CALL: put_call(p, inst); return;
    case OP_DISCARD: put(p, "discard"); return;
    case OP_BARRIER: put_barrier(p, inst->immediate); return;
    case OP_KEEP: put_keep(p, inst->few[0]); return;
    case OP_RESULT:
        put_value_name(p, inst->few[0]);
        put(p, inst->immediate ? ".exchanged" : ".old_value");
        return;
    default: break;
    }
    if (operators[inst->op].binds) {
        put_operator(p, inst, place);
    } else if (op_table[inst->op].immediate != IMMEDIATE_IMAGE) {
        put_builtin_call(p, value, inst);
    } else {
        put(p, gives_depth_scalar(p, inst) ? "vec4f(" : "");
        put_texture_call(p, inst);
        put(p, gives_depth_scalar(p, inst) ? ", 0.0, 0.0, 1.0)" : "");
    }
}
