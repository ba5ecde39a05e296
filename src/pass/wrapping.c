/* Integers wrap in the IR. In C++ a signed one must not overflow, and a narrow one is promoted to int, which must not.
 *
 *     %s: i32 = add %a, %b    =>    %s = bitcast (add (bitcast %a), (bitcast %b))
 *     %p: u16 = mul %a, %b    =>    %p = convert (mul (convert %a), (convert %b))
 *
 * The builder cancels the bitcasts between one operation and the next. */
#include "pass/lower.h"

static bool can_overflow(Op op)
{
    return op <= OP_MUL || op == OP_NEG || op == OP_SHL || op == OP_DOT;
}

static Value build_as(Builder *b, Type type, Value value)
{
    return type_width(type) == type_width(type_of(b, value)) ? build_bitcast(b, type, value)
                                                             : build_convert(b, type, value);
}

/* Does the instruction on another scalar type. The target may lack it in any type. */
static Value build_retyped(Lowerer *l, Type scalar)
{
    Rewriter *w = &l->w;
    Inst *inst = &w->inst;
    Type type = inst->type;
    bool is_shift = inst->op == OP_SHL || inst->op == OP_SHR;
    for (uint32_t i = 0; i < (is_shift ? 1u : inst->count); i++)
        inst->few[i] = build_as(&w->b, type_with_scalar(type_of(&w->b, inst->few[i]), scalar), inst->few[i]);
    inst->type = type_with_scalar(type, scalar);
    Value result = op_set_has(&l->lowering->lacks, inst->op) && expand_instruction(l)
                       ? rewritten(w, w->at)
                       : build(&w->b, inst->op, 0, inst->type, 0, inst->few, inst->count);
    return build_as(&w->b, type, result);
}

/* The lowest integer is its own negation, and so its own absolute value. */
static Value build_absolute(Builder *b, Value value)
{
    Type type = type_of(b, value), bits = type_with_scalar(type, type_width(type) == 64 ? TYPE_U64 : TYPE_U32);
    return build_binary(b, OP_MAX, value, build_as(b, type, build_unary(b, OP_NEG, build_as(b, bits, value))));
}

/* `i++` stays as it is wherever a loop's test keeps it in range. */
static bool is_safe_step(Lowerer *l)
{
    Rewriter *w = &l->w;
    if (!is_constant(w->module, w->inst.few[1]) || !op_set_has(&w->old->ops, OP_LOOP))
        return false;
    l->finite = l->finite ? l->finite : find_finite_loops(w->module, w->scratch, w->old);
    return l->finite[w->at];
}

bool lower_wrapping(Lowerer *l)
{
    Rewriter *w = &l->w;
    Op op = w->inst.op;
    Type type = w->inst.type;
    bool is_signed = type_in(type, CLASS_SINT), is_narrow = type_width(type) < 32;
    if (!type_in(type, CLASS_INTEGER) || !((op >= OP_ADD && op <= OP_SHR) || op == OP_ABS || op == OP_DOT))
        return false;
    if (op == OP_ABS) {
        rewrite_as(w, is_signed ? build_absolute(&w->b, w->inst.few[0]) : w->inst.few[0]);
        return true;
    }
    if (!is_narrow && (!is_signed || !can_overflow(op) || is_safe_step(l)))
        return false;
    if (w->inst.flags & INST_DEFINED)
        guard_instruction(w);
    Type scalar = type_width(type) == 64 ? TYPE_U64 : is_signed && !can_overflow(op) ? TYPE_I32 : TYPE_U32;
    rewrite_as(w, build_retyped(l, scalar));
    return true;
}
