/* What every text language wants of lower_instructions: no `insert`, and vectors built from as few parts as can be. */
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

bool lower_for_text(Lowerer *l)
{
    Inst *inst = &l->w.inst;
    if (inst->op < OP_CONSTRUCT)
        return inst->op == OP_EXIT && inst->count == 2 && use_known_condition(&l->w.b, inst);
    bool is_guarded = inst->flags & INST_DEFINED && !l->lowering->has_defined_edges;
    return op_has(inst->op, OP_PURE) && !is_guarded && !target_lacks(l->lowering, inst) && rebuild(&l->w);
}
