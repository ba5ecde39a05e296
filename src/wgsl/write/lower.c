/* Builds the operations that WGSL lacks, and folds what is constant, as part of lower_instructions. */
#include "wgsl/write/writer.h"

/* Where one lane of a vector comes from: a scalar, or a lane of another vector. */
typedef struct Lane {
    Value source;
    uint32_t index;
} Lane;

static Lane trace_lane(const Builder *b, Value vector, uint32_t index)
{
    const Inst *inst = inst_of(b, vector);
    if (inst->op == OP_SWIZZLE)
        return (Lane){inst->few[0], inst->immediate >> 2 * index & 3};
    if (inst->op == OP_SPLAT || (inst->op == OP_EXTRACT && type_is_vector(type_of(b, inst->few[0]))))
        return (Lane){inst->few[0], inst->immediate};
    if (inst->op != OP_CONSTRUCT)
        return (Lane){vector, index};
    const Value *part = inst_operands(inst);
    for (; index >= type_lanes(type_of(b, *part)); part++)
        index -= type_lanes(type_of(b, *part));
    const Inst *inner = inst_of(b, *part);
    return inner->op == OP_SWIZZLE || inner->op == OP_EXTRACT ? trace_lane(b, *part, index) : (Lane){*part, index};
}

/* vec4(v.x, v.y, v.z, 1) => vec4(v.xyz, 1) */
static Value build_from_lanes(Builder *b, Type type, const Lane *lanes)
{
    Value parts[4];
    uint32_t count = 0;
    for (uint32_t first = 0, run; first < type_lanes(type); first += run) {
        Value source = lanes[first].source;
        bool is_vector = type_is_vector(type_of(b, source));
        uint32_t pattern = 0;
        for (run = 0; first + run < type_lanes(type) && lanes[first + run].source == source; run++)
            pattern |= lanes[first + run].index << 2 * run;
        if (!is_vector && run == type_lanes(type))
            return build_splat(b, type, source);
        run = is_vector ? run : 1;
        if (inst_of(b, source)->op == OP_UNDEF)
            parts[count++] = constant_zero(b->module, type_vector(type, run));
        else
            parts[count++] = is_vector ? build_swizzle(b, source, pattern, run) : source;
    }
    return build_construct(b, type, parts, count);
}

static Value lower_vector(Builder *b, const Inst *inst)
{
    const Value *operands = inst_operands(inst);
    Lane lanes[4] = {{0}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < (inst->op == OP_INSERT ? 1u : inst->count); i++)
        for (uint32_t lane = 0; lane < type_lanes(type_of(b, operands[i])); lane++)
            lanes[count++] = trace_lane(b, operands[i], lane);
    if (inst->op == OP_INSERT)
        lanes[inst->immediate] = trace_lane(b, operands[1], 0);
    return build_from_lanes(b, inst->type, lanes);
}

static Value lower_aggregate_insert(Builder *b, const Inst *inst)
{
    Value copy = add_variable(b, NO_NAME, inst->type);
    build_store(b, copy, inst->few[0]);
    build_store(b, build_member(b, copy, inst->immediate), inst->few[1]);
    return build_load(b, copy);
}

/* WGSL's compare-exchange may fail for no reason, so it is tried until it succeeds or has one. */
static Value lower_compare_exchange(Builder *b, const Inst *inst)
{
    Value loop = build_control(b, OP_LOOP, NO_VALUE);
    build_block(b);
    build_jump(b, OP_NEXT, loop, NULL, 0);
    build_block(b);
    Value attempt = emit(b, OP_ATOMIC_TRY_EXCHANGE, 0, TYPE_VOID, 0, inst->many, 3);
    Value old = build_result(b, attempt, inst->type), exchanged = build_result(b, attempt, TYPE_BOOL);
    build_if(b, build_binary(b, OP_OR, exchanged, build_binary(b, OP_NE, old, inst->many[1])));
    build_exit(b, loop, &old, 1);
    build_end_if(b);
    build_jump(b, OP_CONTINUE, loop, NULL, 0);
    build_block(b);
    build_jump(b, OP_NEXT, loop, NULL, 0);
    build_end(b);
    return build_result(b, loop, inst->type);
}

/* WGSL moves only numbers between invocations. */
static Value lower_subgroup_operation(Builder *b, Inst *inst)
{
    if ((inst->op == OP_SUBGROUP_BROADCAST) && !is_constant(b->module, inst->few[1]))
        inst->op = OP_SHUFFLE;
    if (inst->op < OP_SUBGROUP_BROADCAST || !type_in(inst->type, CLASS_BOOL))
        return NO_VALUE;
    Type number = type_with_scalar(inst->type, TYPE_U32);
    Value operands[2] = {build_convert(b, number, inst->few[0]), inst->few[1]};
    return build_convert(b, inst->type, emit(b, inst->op, 0, number, inst->immediate, operands, inst->count));
}

/* A run of barriers is one. */
static void lower_barrier(Rewriter *w)
{
    Inst *previous = array_last(&w->b.function->code);
    if (w->inst.immediate & BARRIER_WAIT_SUBGROUP)
        fail_unsupported(w->module, "a barrier for a subgroup");
    if (previous->op == OP_BARRIER)
        previous->immediate |= w->inst.immediate;
    else
        rewrite_copy(w);
}

static void check_point_size(const Rewriter *w)
{
    const Global *global = value_global(w->module, w->inst.few[0]);
    if (global && global->varying.builtin == BUILTIN_POINT_SIZE &&
        w->inst.few[1] != constant_float(w->module, TYPE_F32, 1))
        job_report(w->module->job, WEFT_WARNING, w->inst.offset,
                   "WebGPU draws points one pixel wide, whatever their size");
}

/* Within an `if`, its condition is known. Compilers write `a && b` as `if a { b } else { a }`. */
static void use_known_condition(Builder *b, Inst *exit)
{
    const Inst *branch = inst_of(b, exit->few[0]);
    if (branch->op != OP_IF || array_last(&b->open)->control != exit->few[0])
        return;
    const Inst *condition = inst_of(b, branch->few[0]);
    bool is_true = array_last(&b->open)->block == exit->few[0] + 1;
    if (exit->few[1] == branch->few[0] || (condition->op == OP_NOT && exit->few[1] == condition->few[0]))
        exit->few[1] = constant_bool(b->module, is_true == (exit->few[1] == branch->few[0]));
}

static Value lowered_value(Builder *b, Inst *inst)
{
    switch (inst->op) {
    case OP_CONSTRUCT:
    case OP_INSERT:
        if (type_is_vector(inst->type))
            return lower_vector(b, inst);
        return inst->op == OP_INSERT ? lower_aggregate_insert(b, inst) : NO_VALUE;
    case OP_NEG:
        return type_in(inst->type, CLASS_UINT)
                   ? build_binary(b, OP_SUB, constant_zero(b->module, inst->type), inst->few[0])
                   : NO_VALUE;
    case OP_IS_NAN:
    case OP_IS_INF: return expand_bits(b, inst);
    case OP_ATOMIC_COMPARE_EXCHANGE: return lower_compare_exchange(b, inst);
    default: return op_is_subgroup(inst->op) ? lower_subgroup_operation(b, inst) : NO_VALUE;
    }
}

OpSet wgsl_lowered_operations(void)
{
    static const Op singles[] = {OP_EXIT,  OP_STORE,  OP_BARRIER, OP_CONSTRUCT, OP_EXTRACT, OP_INSERT,
                                 OP_INDEX, OP_DIV,    OP_REM,     OP_NEG,       OP_SHL,     OP_SHR,
                                 OP_LDEXP, OP_IS_NAN, OP_IS_INF,  OP_MUL_HIGH,  OP_INVERSE};
    OpSet set = {0};
    for (uint32_t i = 0; i < COUNT_OF(singles); i++)
        op_set_add(&set, singles[i]);
    op_set_add_range(&set, OP_SUBGROUP_ELECT, OP_QUAD_SWAP);
    return set;
}

bool lower_for_wgsl(Lowerer *l)
{
    Rewriter *w = &l->w;
    Inst *inst = &w->inst;
    if (inst->op == OP_STORE) {
        check_point_size(w);
        return false;
    }
    if (inst->op == OP_EXIT && inst->count == 2)
        use_known_condition(&w->b, inst);
    if (inst->op == OP_BARRIER) {
        lower_barrier(w);
        return true;
    }
    /* An undefined value is printed as zero, which would make a constant expression that nothing has checked. */
    for (uint32_t i = 0; op_has(inst->op, OP_PURE) && inst->op > OP_INSERT && i < inst->count; i++)
        if (value_is_module(inst_operands(inst)[i]) && inst_of(&w->b, inst_operands(inst)[i])->op == OP_UNDEF)
            rewrite_operands(w)[i] = constant_zero(w->module, type_of(&w->b, inst_operands(inst)[i]));
    Value value = lowered_value(&w->b, inst);
    if (!value && op_has(inst->op, OP_PURE) && !op_set_has(&l->lowering->lacks, inst->op))
        value = build(&w->b, inst->op, inst->flags, inst->type, inst->immediate, inst_operands(inst), inst->count);
    rewrite_as(w, value);
    return value != NO_VALUE;
}
