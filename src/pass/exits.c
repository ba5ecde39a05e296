/* Lowers exits that pass more constructs than `break` and `continue` can. Such an exit notes where it is going, and
 * leaves one construct at a time:
 *
 *     loop ^a { loop ^b { exit ^a, %x } }    =>    loop ^a { loop ^b { store %carried, %x;  store %going, 1;  exit ^b }
 *                                                            if eq (load %going), 1 { store %going, 0;  exit ^a, load
 * %carried } }
 *
 * An `if` that is left from a construct inside it is first put in a scope, which is left instead. */
#include "pass/passes.h"
#include "pass/rewrite.h"

/* An exit or continue to one target, or a return. Its number in `going` is its index plus one. */
typedef struct Jump {
    Op op;
    uint32_t target; /* A depth in the stack of breakables. */
    Words carried;   /* Variables. */
    Value last_left; /* The last construct to list it as passing through. */
} Jump;

/* A loop, switch, scope or wrapped `if`. */
typedef struct Breakable {
    Value old_control, control;
    uint32_t loop;     /* The depth of the nearest loop, which may be this. */
    uint32_t jumps[2]; /* The exit and the continue that target it, plus one. */
    Words passing;     /* The jumps that leave it on their way further out. */
} Breakable;

enum { IS_WRAPPED = 1, IS_JUMPED_OVER = 2 };
enum { NEAR_CONTINUES = 1, NEAR_RETURNS = 2 };

typedef struct ExitLowering {
    Rewriter w;
    uint8_t *notes;   /* By old control instruction. */
    uint32_t *depths; /* By old control instruction. */
    ARRAY(Breakable) open;
    ARRAY(Jump) jumps;
    Value going;
    uint32_t rules; /* A near `continue` passes no other breakable, and a near `return` leaves at most one. */
} ExitLowering;

typedef struct Nesting {
    Value control, breakable, loop;
    uint32_t depth; /* In breakables. */
    Value furthest; /* The outermost target of the jumps within, or the control instruction itself. */
} Nesting;

/* Whether any exit needs work. Makes notes, if given somewhere to. */
static bool find_far_exits(const Function *function, Arena *scratch, uint32_t rules, uint8_t *notes)
{
    ARRAY(Nesting) stack = {0};
    Nesting here = {0};
    bool has_far_exit = false;
    for (uint32_t at = 1; at < function->code.count; at++) {
        const Inst *inst = &function->code.items[at];
        if (inst->op == OP_RETURN && rules & NEAR_RETURNS) {
            has_far_exit |= here.depth > 1;
            here.furthest = 0;
        }
        if (inst->op > OP_CONTINUE)
            continue;
        if (op_has(inst->op, OP_CONTROL)) {
            *array_add(scratch, &stack) = here;
            here = (Nesting){at, inst->op == OP_IF ? here.breakable : at, inst->op == OP_LOOP ? at : here.loop,
                             here.depth + (inst->op != OP_IF), at};
        } else if (inst->op == OP_END && stack.count) {
            Value furthest = here.furthest;
            if (notes && furthest < here.control)
                notes[here.control] |= IS_JUMPED_OVER;
            here = stack.items[--stack.count];
            here.furthest = min_u32(here.furthest, furthest);
        } else if (inst->op >= OP_EXIT) {
            Value target = inst_operands(inst)[0];
            bool is_near = inst->op == OP_CONTINUE && !rules ? target == here.loop
                                                             : target == here.control || target == here.breakable;
            has_far_exit |= !is_near;
            here.furthest = min_u32(here.furthest, target);
            if (!is_near && notes && function->code.items[target].op == OP_IF)
                notes[target] |= IS_WRAPPED;
        }
    }
    return has_far_exit;
}

static bool is_near(const ExitLowering *e, Op op, uint32_t target)
{
    if (op == OP_RETURN)
        return !(e->rules & NEAR_RETURNS) || e->open.count - 1 <= 1;
    return target == (op == OP_CONTINUE && !e->rules ? array_last(&e->open)->loop : e->open.count - 1);
}

static void leave_innermost(ExitLowering *e)
{
    rewrite_leave(&e->w, array_last(&e->open)->old_control, array_last(&e->open)->control);
}

static void note_passing(ExitLowering *e, uint32_t jump)
{
    Breakable *inner = array_last(&e->open);
    if (e->jumps.items[jump].last_left != inner->control)
        words_add(e->w.scratch, &inner->passing, jump);
    e->jumps.items[jump].last_left = inner->control;
}

static void start_far_jump(ExitLowering *e, uint32_t target)
{
    Rewriter *w = &e->w;
    uint32_t count = w->inst.count - op_has_target(w->inst.op);
    const Value *values = inst_operands(&w->inst) + op_has_target(w->inst.op);
    uint32_t *number = &e->open.items[target].jumps[w->inst.op == OP_CONTINUE];
    if (!*number) {
        Jump jump = {.op = w->inst.op, .target = target};
        for (uint32_t i = 0; i < count; i++)
            words_add(w->scratch, &jump.carried, add_variable(&w->b, NO_NAME, type_of(&w->b, values[i])));
        *array_add(w->scratch, &e->jumps) = jump;
        *number = e->jumps.count;
    }
    for (uint32_t i = 0; i < count; i++)
        build_store(&w->b, e->jumps.items[*number - 1].carried.items[i], values[i]);
    build_store(&w->b, e->going, constant_u32(w->module, *number));
    note_passing(e, *number - 1);
    leave_innermost(e);
}

static void finish_far_jump(ExitLowering *e, uint32_t index)
{
    Builder *b = &e->w.b;
    const Jump *jump = &e->jumps.items[index];
    build_store(b, e->going, constant_u32(b->module, 0));
    Value *values = NEW(e->w.scratch, Value, jump->carried.count);
    for (uint32_t i = 0; i < jump->carried.count; i++)
        values[i] = build_load(b, jump->carried.items[i]);
    if (jump->op == OP_RETURN)
        emit(b, OP_RETURN, 0, TYPE_VOID, 0, values, jump->carried.count);
    else
        build_jump(b, jump->op, e->open.items[jump->target].control, values, jump->carried.count);
}

/* Where only jumps come out of a construct, the last needs no test. That also spares the `unreachable`, which WGSL
 * would have to write as a `return` that spoils uniformity. */
static void carry_on(ExitLowering *e, const Words *passing)
{
    Builder *b = &e->w.b;
    Value going = build_load(b, e->going);
    bool goes_further = false, is_certain = e->w.old->code.items[e->w.next].op == OP_UNREACHABLE;
    e->w.next += is_certain;
    array_for (const uint32_t, index, passing) {
        if (!is_near(e, e->jumps.items[*index].op, e->jumps.items[*index].target)) {
            note_passing(e, *index);
            goes_further = true;
        } else if (is_certain && !goes_further && index == array_last(passing)) {
            finish_far_jump(e, *index);
        } else {
            build_if(b, build_with(b, OP_EQ, going, *index + 1));
            finish_far_jump(e, *index);
            build_end_if(b);
        }
    }
    if (goes_further && is_certain) {
        leave_innermost(e);
    } else if (goes_further) {
        build_if(b, build_with(b, OP_NE, going, 0));
        leave_innermost(e);
        build_end_if(b);
    }
}

static void open_breakable(ExitLowering *e)
{
    Rewriter *w = &e->w;
    /* Cleared here, not once for all, so that WGSL sees that it varies only if these jumps do. */
    if (e->notes[w->at] & IS_JUMPED_OVER)
        build_store(&w->b, e->going, constant_u32(w->module, 0));
    Value control = w->inst.op == OP_IF ? build_control(&w->b, OP_SCOPE, NO_VALUE) : rewrite_copy(w);
    if (w->inst.op == OP_IF) {
        build_block(&w->b);
        rewrite_copy(w);
        rewrite_as(w, control);
    }
    e->depths[w->at] = e->open.count;
    uint32_t loop = w->inst.op == OP_LOOP ? e->open.count : array_last(&e->open)->loop;
    *array_add(w->scratch, &e->open) = (Breakable){.old_control = w->at, .control = control, .loop = loop};
}

static void close_breakable(ExitLowering *e)
{
    Rewriter *w = &e->w;
    Breakable closed = e->open.items[--e->open.count];
    build_end(&w->b);
    if (e->notes[closed.old_control] & IS_WRAPPED) {
        emit(&w->b, OP_UNREACHABLE, 0, TYPE_VOID, 0, NULL, 0);
        build_end(&w->b);
    }
    while (w->old->code.items[w->next].op == OP_RESULT && rewrite_next(w))
        rewrite_copy(w);
    if (closed.passing.count)
        carry_on(e, &closed.passing);
}

static COLD void lower_function(ExitLowering *e, uint32_t function)
{
    Rewriter *w = &e->w;
    rewrite_begin(w, function);
    e->notes = NEW_ZEROED(w->scratch, uint8_t, w->old->code.count);
    e->depths = NEW_ZEROED(w->scratch, uint32_t, w->old->code.count);
    e->jumps.count = e->open.items[0].jumps[0] = 0;
    find_far_exits(w->old, w->scratch, e->rules, e->notes);
    e->going = add_variable(&w->b, module_intern(w->module, "going"), TYPE_U32);
    while (rewrite_next(w)) {
        Op op = w->inst.op;
        uint32_t target = op == OP_END || op == OP_EXIT || op == OP_CONTINUE ? e->depths[old_operands(w)[0]] : 0;
        if (op_has(op, OP_CONTROL) && (op != OP_IF || e->notes[w->at] & IS_WRAPPED))
            open_breakable(e);
        else if (target && op == OP_END)
            close_breakable(e);
        else if ((target || op == OP_RETURN) && !is_near(e, op, target))
            start_far_jump(e, target);
        else
            rewrite_copy(w);
    }
    rewrite_finish(w);
}

static void lower_functions(Module *module, Arena *scratch, uint32_t rules)
{
    ExitLowering e = {.w = rewriter(module, scratch), .rules = rules};
    *array_add(scratch, &e.open) = (Breakable){0};
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, index, &live) {
        const Function *function = module->functions.items[*index];
        if (op_set_has(&function->ops, OP_END) && find_far_exits(function, scratch, rules, NULL))
            lower_function(&e, *index);
    }
}

void lower_exits(Module *module, Arena *scratch)
{
    if (!module->has_only_near_exits)
        lower_functions(module, scratch, 0);
}

void lower_exits_and_continues(Module *module, Arena *scratch)
{
    lower_functions(module, scratch, NEAR_CONTINUES);
    module->has_only_near_exits = true;
}

void lower_all_far_jumps(Module *module, Arena *scratch)
{
    lower_functions(module, scratch, NEAR_CONTINUES | NEAR_RETURNS);
    module->has_only_near_exits = true;
}
