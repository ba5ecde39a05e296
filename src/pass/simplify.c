/* Copies each function through the simplifier, and simplifies its control flow on the way.
 *
 *     %r = if true { %a = ...; exit %a } { ... }      =>    %a = ...           and %a for %r
 *     %r = if %c { ...; exit %x } { exit %x }         =>    %x for %r
 *     %r = if %c { exit %x } { exit %y }              =>    select %y, %x, %c
 *     loop { next %x } (%p) { continue %p } (%q) { next %q }      =>    %x for %p and %q
 *
 * An arrival is a result or a block parameter. One that is bypassed stays, for remove_dead_code to take. */
#include "pass/optimize.h"
#include "pass/rewrite.h"
#include "pass/simplifier.h"

enum { NO_EDGE = NO_VALUE, SEVERAL = VALUE_MODULE | VALUE_LOCAL, MOST_FACT_DEPTH = 3 };

/* What the survey notes of an old instruction. */
enum { LEFT_FROM_WITHIN = 1 };           /* A block. */
enum { MAY_VARY = 1, IS_INVARIANT = 2 }; /* A parameter of a loop's body. */
/* What the walk notes of an old control instruction: reduced to one block, and that perhaps spliced into its parent. */
enum { IS_EXITED = 1, IS_REDUCED = 2, IS_SPLICED = 4 };

typedef struct Fact {
    Value condition, block;
} Fact;

typedef struct Simplification {
    Rewriter w;
    Simplifier s;
    uint8_t *notes;
    Value *incoming; /* By old arrival: the one value that its edges bring. */
    Words facts;     /* By new value: the constant that it is known to be here, if any. */
    ARRAY(Fact) assumed;
} Simplification;

static void meet(Value *known, Value value)
{
    *known = *known == NO_EDGE || *known == value ? value : SEVERAL;
}

/* The survey works on old values. A loop's back edge comes too late for the walk, so it is looked at beforehand. */

static Value origin_of(const Simplification *x, Value value)
{
    while (value_is_code(value) && x->incoming[value] != NO_EDGE && x->incoming[value] != SEVERAL &&
           x->notes[value] != MAY_VARY)
        value = x->incoming[value];
    return value;
}

static void survey_jump(Simplification *x, const Inst *jump, bool is_back_edge)
{
    Transfer results = transfer_to_results(x->w.old, jump), parameters = transfer_to_parameters(x->w.old, jump);
    for (uint32_t i = 0; i < results.count; i++)
        meet(&x->incoming[results.before + 1 + i], origin_of(x, results.values[i]));
    for (uint32_t i = 0; i < parameters.count; i++) {
        Value parameter = parameters.before + 1 + i, value = origin_of(x, parameters.values[i]);
        if (!is_back_edge)
            meet(&x->incoming[parameter], value);
        /* Until its back edge is seen, a parameter stands for itself. */
        if (jump->op != OP_CONTINUE)
            x->notes[parameter] =
                is_back_edge && (value == parameter || value == x->incoming[parameter]) ? IS_INVARIANT : MAY_VARY;
    }
}

static void survey(Simplification *x)
{
    const Insts *code = &x->w.old->code;
    Value *blocks = x->w.values.items; /* Borrowed. By control instruction: its current block. */
    for (uint32_t at = 1; at < code->count; at++) {
        const Inst *inst = &code->items[at];
        if (inst->op != OP_BLOCK && !op_has_target(inst->op))
            continue;
        Value control = inst_operands(inst)[0];
        if (inst->op == OP_BLOCK) {
            blocks[control] = at;
            continue;
        }
        if (next_block(x->w.old, blocks[control]) != at + 1)
            x->notes[blocks[control]] = LEFT_FROM_WITHIN;
        survey_jump(x, inst, inst->op >= OP_NEXT && blocks[control] != control + 1);
    }
    memset(x->incoming, 0, code->count * sizeof(Value));
    memset(blocks, 0, code->count * sizeof(Value));
}

/* Within a block of an `if`, its condition is known, and perhaps what that is made of. */
static void assume(Simplification *x, Value condition, bool truth, uint32_t depth)
{
    Builder *b = &x->w.b;
    if (!value_is_code(condition) || depth++ == MOST_FACT_DEPTH)
        return;
    while (x->facts.count <= condition)
        words_add(x->w.scratch, &x->facts, NO_VALUE);
    if (x->facts.items[condition])
        return;
    x->facts.items[condition] = constant_bool(b->module, truth);
    *array_add(x->w.scratch, &x->assumed) = (Fact){condition, array_last(&b->open)->block};
    const Inst *inst = inst_of(b, condition);
    if (inst->op == OP_NOT || inst->op == (truth ? OP_AND : OP_OR))
        for (uint32_t i = 0; i < inst->count; i++)
            assume(x, inst->few[i], truth != (inst->op == OP_NOT), depth);
}

static void forget_block(Simplification *x)
{
    Value block = array_last(&x->w.b.open)->block;
    while (x->assumed.count && array_last(&x->assumed)->block == block)
        x->facts.items[x->assumed.items[--x->assumed.count].condition] = NO_VALUE;
}

static Value known_value(const Simplification *x, Value value)
{
    return value < x->facts.count && x->facts.items[value] ? x->facts.items[value] : value;
}

/* The one block that a control instruction is bound to run once, or NO_VALUE. */
static Value certain_block(const Rewriter *w)
{
    Value operand = w->inst.few[0], fallback = NO_VALUE;
    if (w->inst.op == OP_SCOPE)
        return w->at + 1;
    if (w->inst.op == OP_SWITCH && next_block(w->old, w->at + 1) == w->inst.immediate)
        return w->at + 1;
    if (!is_constant(w->module, operand))
        return NO_VALUE;
    if (w->inst.op == OP_IF)
        return is_zero_constant(w->module, operand) ? next_block(w->old, w->at + 1) : w->at + 1;
    for (Value block = w->at + 1; block < w->inst.immediate; block = next_block(w->old, block)) {
        const Inst *marker = &w->old->code.items[block];
        for (uint32_t i = 1; i < marker->count; i++)
            if (inst_operands(marker)[i] == operand)
                return block;
        fallback = marker->flags & INST_DEFAULT ? block : fallback;
    }
    return fallback;
}

static void open_control(Simplification *x)
{
    Rewriter *w = &x->w;
    w->inst.few[0] = known_value(x, w->inst.few[0]);
    Value block = certain_block(w);
    if (!block) {
        rewrite_copy(w);
        return;
    }
    const Inst *last = &w->old->code.items[next_block(w->old, block) - 1];

    /* An initializer or a continuing block cannot end in `unreachable`, so that stays in a scope. */
    bool splices = !(x->notes[block] & LEFT_FROM_WITHIN) && last->op != OP_UNREACHABLE;
    x->notes[w->at] = splices ? IS_REDUCED | IS_SPLICED : IS_REDUCED;
    w->next = block + 1;
    if (splices)
        return;
    rewrite_as(w, build_control(&w->b, OP_SCOPE, NO_VALUE));
    build_block(&w->b);
    w->module->has_only_near_exits = false;
}

static void arrive(Simplification *x, Transfer transfer)
{
    for (uint32_t i = 0; i < transfer.count; i++) {
        Value value = rewritten(&x->w, transfer.values[i]);
        if (inst_of(&x->w.b, value)->op != OP_UNDEF)
            meet(&x->incoming[transfer.before + 1 + i], value);
    }
}

static void copy_jump(Simplification *x)
{
    Rewriter *w = &x->w;
    const Inst *old = &w->old->code.items[w->at];
    Value target = inst_operands(old)[0];
    arrive(x, transfer_to_results(w->old, old));
    if (old->op == OP_CONTINUE || (old->op == OP_NEXT && w->next == next_block(w->old, target + 1)))
        arrive(x, transfer_to_parameters(w->old, old));
    if (old->op == OP_EXIT || old->op == OP_BREAK_IF)
        x->notes[target] |= IS_EXITED;
    if (!(x->notes[target] & IS_SPLICED))
        rewrite_copy(w);
}

static void start_block(Simplification *x)
{
    Rewriter *w = &x->w;
    Value old_control = old_operands(w)[0];
    if (x->notes[old_control] & IS_REDUCED) {
        w->next = w->old->code.items[old_control].immediate;
        return;
    }
    forget_block(x);
    Value block = rewrite_copy(w), control = rewritten(w, old_control);
    if (inst_of(&w->b, control)->op == OP_IF)
        assume(x, inst_of(&w->b, control)->few[0], block == control + 1, 0);
}

/* The one value that comes to an old arrival, if there is one and it is older than `limit`. */
static Value sole_value(Simplification *x, uint32_t arrival, Value limit)
{
    Value value = x->incoming[arrival];
    if (value == NO_EDGE)
        return undef_value(x->w.module, x->w.old->code.items[arrival].type);
    return value != SEVERAL && (!value_is_code(value) || value < limit) ? value : NO_VALUE;
}

static void copy_parameter(Simplification *x)
{
    Rewriter *w = &x->w;
    OpenControl loop = *array_last(&w->b.open);
    Value body = next_block(w->b.function, loop.control + 1);
    rewrite_copy(w);
    /* The body's own parameters are not visible in the continuing block. */
    Value sole = loop.block != body || x->notes[w->at] & IS_INVARIANT ? sole_value(x, w->at, body) : NO_VALUE;
    if (sole)
        rewrite_as(w, sole);
}

/* The result of an `if` whose blocks only exit, as a select. */
static Value as_select(Simplification *x, Value control, uint32_t index)
{
    const Inst *branch = inst_of(&x->w.b, control), *yes = branch + 2, *no = branch + 4;
    if (branch->op != OP_IF || branch->immediate != control + 5 || yes->op != OP_EXIT || no->op != OP_EXIT ||
        inst_operands(yes)[0] != control || inst_operands(no)[0] != control || !type_is_basic(branch[6 + index].type))
        return NO_VALUE;
    return simplified_select(&x->s, branch->few[0], inst_operands(yes)[1 + index], inst_operands(no)[1 + index]);
}

static bool is_in_loop_itself(const Builder *b)
{
    return b->open.count && inst_of(b, array_last(&b->open)->control)->op == OP_LOOP;
}

static void close_control(Simplification *x)
{
    Rewriter *w = &x->w;
    Builder *b = &w->b;
    uint32_t end = w->at, count = count_following(w->old, end, OP_RESULT), notes = x->notes[old_operands(w)[0]];
    Value control = notes & IS_SPLICED ? VALUE_MODULE : w->inst.few[0];
    w->next += count;
    if (!(notes & IS_SPLICED)) {
        forget_block(x);
        build_end(b);
        for (uint32_t at = end + 1; at < w->next; at++)
            w->values.items[at] = build_result(b, control, w->old->code.items[at].type);
        if (!(notes & IS_EXITED) && !is_in_loop_itself(b))
            emit(b, OP_UNREACHABLE, 0, TYPE_VOID, 0, NULL, 0);
    }
    if (is_terminated(b)) {

        rewrite_skip_block(w);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Value sole = sole_value(x, end + 1 + i, control);
        sole = sole ? sole : as_select(x, control, i);
        if (sole)
            w->values.items[end + 1 + i] = sole;
    }
}

static void copy_operation(Simplification *x)
{
    Rewriter *w = &x->w;
    Value *operands = rewrite_operands(w);
    for (uint32_t i = 0; x->assumed.count && i < w->inst.count; i++)
        operands[i] = known_value(x, operands[i]);
    rewrite_as(w,
               simplified(&x->s, w->inst.op, w->inst.flags, w->inst.type, w->inst.immediate, operands, w->inst.count));
}

static void simplify_function(Simplification *x, uint32_t function)
{
    Rewriter *w = &x->w;
    rewrite_begin(w, function);
    x->s = simplifier(&w->b, w->scratch, w->old->code.count);
    x->notes = NEW_ZEROED(w->scratch, uint8_t, w->old->code.count);
    x->incoming = NEW_ZEROED(w->scratch, Value, w->old->code.count);
    if (op_set_has(&w->old->ops, OP_END))
        survey(x);
    while (rewrite_next(w)) {
        Op op = w->inst.op;
        if (op >= OP_ACCESS)
            copy_operation(x);
        else if (op_has(op, OP_CONTROL))
            open_control(x);
        else if (op == OP_BLOCK)
            start_block(x);
        else if (op == OP_END)
            close_control(x);
        else if (op == OP_BLOCK_PARAMETER)
            copy_parameter(x);
        else if (op_has_target(op))
            copy_jump(x);
        else
            rewrite_copy(w);
    }
    rewrite_finish(w);
}

void simplify_code(Module *module, Arena *scratch)
{
    Simplification x = {.w = rewriter(module, scratch)};
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, function, &live)
        simplify_function(&x, *function);
}
