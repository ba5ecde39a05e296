/* What every text language wants of lower_instructions: no `insert`, vectors built from as few parts as can be, and
 * tests for NaN that a compiler will not assume away. */
#include "text/lower.h"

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

static NOINLINE Value lower_vector(Builder *b, const Inst *inst)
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

static NOINLINE Value lower_aggregate_insert(Builder *b, const Inst *inst)
{
    Value copy = add_variable(b, NO_NAME, inst->type);
    build_store(b, copy, inst->few[0]);
    build_store(b, build_member(b, copy, inst->immediate), inst->few[1]);
    return build_load(b, copy);
}

/* Within an `if`, its condition is known. Compilers write `a && b` as `if a { b } else { a }`. Returns false, as
 * the exit is still to be copied. */
static NOINLINE bool use_known_condition(Builder *b, Inst *exit)
{
    const Inst *branch = inst_of(b, exit->few[0]);
    if (branch->op != OP_IF || array_last(&b->open)->control != exit->few[0])
        return false;
    const Inst *condition = inst_of(b, branch->few[0]);
    bool is_true = array_last(&b->open)->block == exit->few[0] + 1;
    if (exit->few[1] == branch->few[0] || (condition->op == OP_NOT && exit->few[1] == condition->few[0]))
        exit->few[1] = constant_bool(b->module, is_true == (exit->few[1] == branch->few[0]));
    return false;
}

static NOINLINE bool rebuild(Rewriter *w)
{
    const Inst *inst = &w->inst;
    if ((inst->op == OP_CONSTRUCT || inst->op == OP_INSERT) && type_is_vector(inst->type))
        rewrite_as(w, lower_vector(&w->b, inst));
    else if (inst->op == OP_INSERT)
        rewrite_as(w, lower_aggregate_insert(&w->b, inst));
    else
        rewrite_as(w,
                   build(&w->b, inst->op, inst->flags, inst->type, inst->immediate, inst_operands(inst), inst->count));
    return true;
}

/* Whether two values are the same part of the same thing, read twice with no effect between. */
static bool is_repetition(const Builder *b, Value first, Value second, uint32_t depth)
{
    enum { FARTHEST = 8, DEEPEST = 4 };
    if (first == second || !value_is_code(first) || !value_is_code(second))
        return first == second;
    if (second < first || second - first > FARTHEST || depth > DEEPEST)
        return false;
    for (Value between = first; between <= second; between++) {
        Op op = inst_of(b, between)->op;
        if (!op_has(op, OP_PURE) && op != OP_ACCESS && op != OP_VIEW && op != OP_LOAD)
            return false;
    }
    const Inst *x = inst_of(b, first), *y = inst_of(b, second);
    return x->op == y->op && x->type == y->type && x->immediate == y->immediate && x->count == y->count &&
           (x->count == 1 || (x->count == 2 && x->few[1] == y->few[1])) &&
           is_repetition(b, x->few[0], y->few[0], depth + 1);
}

/* `x != x` is how many shaders, and FXC's isnan, ask for a NaN. In Dawn, DXC and Metal it is always false. */
static bool lower_nan_test(Lowerer *l)
{
    Rewriter *w = &l->w;
    Builder *b = &w->b;
    const Inst *inst = &w->inst;
    if (w->module->is_webgpu || !type_in(type_of(b, inst->few[0]), CLASS_FLOAT) ||
        !is_repetition(b, inst->few[0], inst->few[1], 0))
        return false;
    Value is_nan = op_set_has(&l->lowering->lacks, OP_IS_NAN) ? expand_classification(b, OP_IS_NAN, inst->few[0])
                                                              : build_unary(b, OP_IS_NAN, inst->few[0]);
    rewrite_as(w, inst->op == OP_NE ? is_nan : build_unary(b, OP_NOT, is_nan));
    return true;
}

bool lower_for_text(Lowerer *l)
{
    Inst *inst = &l->w.inst;
    if (inst->op < OP_CONSTRUCT)
        return inst->op == OP_EXIT && inst->count == 2 && use_known_condition(&l->w.b, inst);
    if ((inst->op == OP_EQ || inst->op == OP_NE) && lower_nan_test(l))
        return true;
    bool is_guarded = inst->flags & INST_DEFINED && !l->lowering->has_defined_edges;
    return op_has(inst->op, OP_PURE) && !is_guarded && !target_lacks(l->lowering, inst) && rebuild(&l->w);
}
