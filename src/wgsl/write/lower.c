/* Builds the operations that WGSL lacks, and folds what is constant, as part of lower_instructions. */
#include "pass/subgroups.h"
#include "wgsl/write/writer.h"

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
    if (inst->op == OP_SUBGROUP_BROADCAST && !is_constant(b->module, inst->few[1]))
        inst->op = OP_SHUFFLE;
    /* WGSL refuses a constant lane that no subgroup has. Elsewhere only the result is undefined. */
    if (inst->count == 2 && is_constant(b->module, inst->few[1]))
        inst->few[1] = build_with(b, OP_AND, inst->few[1], inst->op == OP_QUAD_BROADCAST ? 3 : 127);
    bool is_any_of_quad = inst->op == OP_QUAD_BROADCAST && !is_constant(b->module, inst->few[1]);
    bool is_bool = type_in(inst->type, CLASS_BOOL);
    if (inst->op < OP_SUBGROUP_BROADCAST || inst->op == OP_BALLOT_OWN_BIT || !(is_bool || is_any_of_quad))
        return NO_VALUE;
    Type number = is_bool ? type_with_scalar(inst->type, TYPE_U32) : inst->type;
    Value operands[2] = {build_convert(b, number, inst->few[0]), inst->few[1]};
    Value moved = is_any_of_quad ? build_quad_broadcast(b, operands[0], operands[1])
                                 : emit(b, inst->op, 0, number, inst->immediate, operands, inst->count);
    return build_convert(b, inst->type, moved);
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

static Value lowered_value(Builder *b, Inst *inst)
{
    switch (inst->op) {
    case OP_NEG:
        return type_in(inst->type, CLASS_UINT)
                   ? build_binary(b, OP_SUB, constant_zero(b->module, inst->type), inst->few[0])
                   : NO_VALUE;
    case OP_IS_NAN:
    case OP_IS_INF: return expand_classification(b, inst->op, inst->few[0]);
    case OP_MUL_HIGH:
    case OP_INVERSE: return expand_math(b, inst->op, inst->few);
    case OP_ATOMIC_COMPARE_EXCHANGE: return lower_compare_exchange(b, inst);
    default: return op_is_subgroup(inst->op) ? lower_subgroup_operation(b, inst) : NO_VALUE;
    }
}

OpSet wgsl_lowered_operations(void)
{
    static const Op singles[] = {OP_EXIT,   OP_STORE,    OP_BARRIER, OP_CONSTRUCT, OP_EXTRACT, OP_INSERT, OP_INDEX,
                                 OP_DIV,    OP_REM,      OP_NEG,     OP_SHL,       OP_SHR,     OP_LDEXP,  OP_IS_NAN,
                                 OP_IS_INF, OP_MUL_HIGH, OP_INVERSE, OP_EQ,        OP_NE};
    OpSet set = {0};
    add_operations(&set, singles, COUNT_OF(singles));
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

    if (inst->op == OP_BARRIER) {
        lower_barrier(w);
        return true;
    }
    /* An undefined value is printed as zero, which would make a constant expression that nothing has checked. */
    for (uint32_t i = 0; op_has(inst->op, OP_PURE) && inst->op > OP_INSERT && i < inst->count; i++)
        if (value_is_module(inst_operands(inst)[i]) && inst_of(&w->b, inst_operands(inst)[i])->op == OP_UNDEF)
            rewrite_operands(w)[i] = constant_zero(w->module, type_of(&w->b, inst_operands(inst)[i]));
    Value value = lowered_value(&w->b, inst);
    rewrite_as(w, value);
    return value || lower_for_text(l);
}
