/* Replaces calls by their callees' code. A callee that returns anywhere but at its end gets a scope:
 *
 *     %r = call &f %x    =>    %r = scope ^f { if %x { exit ^f, 1 } { exit }  exit ^f, 2 }
 *
 * A function is copied once, from the top down, so the time is linear in what comes out. */
#include "pass/optimize.h"
#include "pass/rewrite.h"

enum {
    CHEAP_SIZE = 64,
    CHEAP_DEPTH = 32,  /* Compilers of text refuse about twice this. */
    BUDGET_SHARE = 32, /* Every later pass copies the code again, and spends from the same budget. */
};

typedef struct Callee {
    uint32_t size; /* With the calls that will be inlined, saturated. */
    uint32_t depth, call_count;
    bool kills, needs_scope, is_wanted;
} Callee;

/* The place in a caller to come back to. */
typedef struct Frame {
    const Function *old;
    uint32_t call;
    Words values;
    const Value *locals;
    Value scope; /* The callee's, if it has one. */
} Frame;

typedef struct Inliner {
    Rewriter w;
    bool inlines_all;
    Callee *callees;
    ARRAY(Frame) frames;
    uint64_t allowance; /* How much more inline_cheap_calls may copy. */
} Inliner;

static bool is_cheap(const Callee *callee)
{
    return callee->call_count == 1 || callee->size <= CHEAP_SIZE;
}

static void measure(Inliner *in, const Function *function, Callee *self)
{
    uint64_t size = function->code.count + function->locals.count;
    uint32_t depth = 0;
    array_for (const Inst, inst, &function->code) {
        depth += (uint32_t)op_has(inst->op, OP_CONTROL) - (inst->op == OP_END);
        self->depth = max_u32(self->depth, depth);
        self->needs_scope |= depth && inst->op == OP_RETURN;
        self->kills |= inst->op == OP_KILL;
        const Callee *callee = inst->op == OP_CALL ? &in->callees[inst->immediate] : NULL;
        size += callee && (in->inlines_all || is_cheap(callee)) ? callee->size : 0;
    }
    self->needs_scope |= array_last(&function->code)->op != OP_RETURN;
    self->size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

static bool is_in_initializer_or_continuing(const Builder *b)
{
    array_for (const OpenControl, open, &b->open)
        if (inst_of(b, open->control)->op == OP_LOOP && open->block != next_block(b->function, open->control + 1))
            return true;
    return false;
}

static bool should_inline(Inliner *in, uint32_t index)
{
    const Builder *b = &in->w.b;
    const Callee *callee = &in->callees[index];
    const Function *function = b->module->functions.items[index];
    if (callee->kills && is_in_initializer_or_continuing(b))
        return false;
    if (in->inlines_all)
        return true;
    uint32_t size = function->code.count + function->locals.count;
    if (!is_cheap(callee) || b->open.count + callee->depth >= CHEAP_DEPTH || size > in->allowance)
        return false;
    in->allowance -= size;
    return true;
}

static void enter_callee(Inliner *in)
{
    Rewriter *w = &in->w;
    const Function *callee = w->module->functions.items[w->inst.immediate];
    Frame frame = {w->old, w->at, w->values, w->locals, NO_VALUE};
    if (in->callees[w->inst.immediate].needs_scope) {
        frame.scope = build_control(&w->b, OP_SCOPE, NO_VALUE);
        build_block(&w->b);
        w->module->has_only_near_exits = false;
    }
    *array_add(w->scratch, &in->frames) = frame;
    Value *locals = NEW(w->scratch, Value, callee->locals.count);
    Insts *own = &w->b.function->locals;
    for (uint32_t i = 0; i < callee->locals.count; i++) {
        locals[i] = i < callee->parameter_count ? inst_operands(&w->inst)[i] : VALUE_LOCAL | own->count;
        if (i >= callee->parameter_count)
            *array_add(w->module->arena, own) = callee->locals.items[i];
    }
    w->old = callee;
    w->next = 1;
    w->locals = locals;
    w->values = (Words){.items = NEW_ZEROED(w->scratch, Value, callee->code.count), .capacity = callee->code.count};
}

/* The current instruction is the callee's last. */
static void leave_callee(Inliner *in)
{
    Rewriter *w = &in->w;
    Frame frame = in->frames.items[--in->frames.count];
    Value result = w->inst.few[0];
    if (frame.scope) {
        build_end(&w->b);
        result = w->old->result ? build_result(&w->b, frame.scope, w->old->result) : NO_VALUE;
    }
    if (w->module->keeps_value_names)
        array_for (const ValueName, named, &w->old->names)
            name_value(&w->b, w->values.items[named->value], named->name);
    w->old = frame.old;
    w->next = frame.call + 1;
    w->values = frame.values;
    w->locals = frame.locals;
    w->values.items[frame.call] = result;
}

static void inline_into(Inliner *in, uint32_t function)
{
    Rewriter *w = &in->w;
    if (in->inlines_all) {
        w->module->offset = w->module->functions.items[function]->offset;
        spend_budget(w->module, in->callees[function].size);
    }
    rewrite_begin(w, function);
    while (rewrite_next(w)) {
        if (w->inst.op == OP_CALL && should_inline(in, w->inst.immediate)) {
            enter_callee(in);
            continue;
        }
        if (w->inst.op == OP_CALL)
            in->callees[w->inst.immediate].is_wanted = true;
        if (w->inst.op != OP_RETURN || !in->frames.count)
            rewrite_copy(w);
        else if (array_last(&in->frames)->scope)
            build_exit(&w->b, array_last(&in->frames)->scope, w->inst.few, w->inst.count);
        if (in->frames.count && w->next == w->old->code.count)
            leave_callee(in);
    }
    rewrite_finish(w);
}

static void inline_calls(Module *module, Arena *scratch, bool inlines_all)
{
    Words live = module_live_functions(module, scratch), roots = module_roots(module, scratch);
    if (live.count == roots.count && module->entry_points.count)
        return;
    Inliner in = {.w = rewriter(module, scratch),
                  .inlines_all = inlines_all,
                  .callees = NEW_ZEROED(scratch, Callee, module->functions.count),
                  .allowance = module->code_budget / BUDGET_SHARE};
    array_for (const uint32_t, index, &roots) {
        in.callees[*index].is_wanted = true;
        in.callees[*index].call_count++;
    }
    array_for (const uint32_t, index, &live)
        array_for (const uint32_t, call, &module->functions.items[*index]->calls)
            in.callees[module->functions.items[*index]->code.items[*call].immediate].call_count++;
    array_for (const uint32_t, index, &live)
        measure(&in, module->functions.items[*index], &in.callees[*index]);
    /* Callers come first, so each copies its callees as they were measured. */
    for (uint32_t i = live.count; i-- > 0;)
        if (in.callees[live.items[i]].is_wanted && op_set_has(&module->functions.items[live.items[i]]->ops, OP_CALL))
            inline_into(&in, live.items[i]);
    module->is_narrowed = true;
}

void inline_all_calls(Module *module, Arena *scratch)
{
    inline_calls(module, scratch, true);
}

void inline_cheap_calls(Module *module, Arena *scratch)
{
    inline_calls(module, scratch, false);
}
