/* How a pass changes a function: it copies the old code through a builder, and builds something else where it likes.
 *
 *     rewrite_begin(w, function);
 *     while (rewrite_next(w))
 *         if (w->inst.op == OP_WANTED) rewrite_as(w, build_...(&w->b, ...));
 *         else rewrite_copy(w);
 *     rewrite_finish(w);
 */
#ifndef WEFT_PASS_REWRITE_H
#define WEFT_PASS_REWRITE_H

#include "ir/builder.h"
#include "ir/uses.h"

typedef struct Rewriter {
    Builder b;
    Module *module;
    Arena *scratch;
    const Function *old;
    uint32_t function; /* The index that the new one takes. */
    uint32_t at, next; /* In the old code. A pass may move `next` on, to skip some. */
    Inst inst;         /* The instruction at `at`, with the new values as its operands. */
    Words values;      /* The new value for each old instruction. */
    /* If set, these give the new value for each local and for each module-level value. */
    const Value *locals;
    Value (*map_module_value)(struct Rewriter *w, Value value);
    const OpSet *wanted; /* For a Filter. */
} Rewriter;

static inline Rewriter rewriter(Module *module, Arena *scratch)
{
    return (Rewriter){.b.module = module, .module = module, .scratch = scratch};
}

/* Starts a function with the same parameters and variables, to replace the old one. */
void rewrite_begin(Rewriter *w, uint32_t function);
/* Starts a copy of `old` with no locals, to take the index `function`. The pass adds locals and sets `locals`. */
void rewrite_begin_copy(Rewriter *w, const Function *old, uint32_t function);
void rewrite_finish(Rewriter *w);

static inline Value rewritten(Rewriter *w, Value old)
{
    if (value_is_code(old))
        return w->values.items[old];
    if (value_is_module(old))
        return w->map_module_value ? w->map_module_value(w, old) : old;
    return w->locals ? w->locals[value_index(old)] : old;
}

/* Moves to the next old instruction, if there is one. */
bool rewrite_next(Rewriter *w);

static inline void rewrite_as(Rewriter *w, Value value)
{
    w->values.items[w->at] = value;
}

/* Appends the instruction, with whatever changes the pass has made to it. */
Value rewrite_copy(Rewriter *w);

static inline bool op_is_structure(Op op)
{
    return op >= OP_IF && op <= OP_END;
}

/* Says whether a pass needs to see an instruction, given as it was and with its new operands. */
typedef bool Filter(const Rewriter *w, const Inst *old, const Inst *inst);

/* For a pass that maps no locals or module-level values: copies what it does not want, and quickly, then moves to the
 * next that it does. */
static ALWAYS_INLINE bool rewrite_next_if(Rewriter *w, Filter *is_wanted)
{
    Function *function = w->b.function;
    function->flags |= w->old->flags;
    for (;; rewrite_copy(w)) {
        Value *values = w->values.items, at = w->next, made = function->code.count;
        const Inst *old = w->old->code.items + at;
        Inst *inst = function->code.items + made;
        uint32_t end = min_u32(w->old->code.count, at + (function->code.capacity - made));
        for (; at < end && old->count <= INLINE_OPERANDS && !op_is_structure(old->op); old++, inst++) {
            *inst = *old;
            /* An absent operand is NO_VALUE, which maps to itself. */
            if (value_is_code(old->few[0]))
                inst->few[0] = values[old->few[0]];
            if (value_is_code(old->few[1]))
                inst->few[1] = values[old->few[1]];
            if (is_wanted(w, old, inst)) {
                function->code.count = made;
                w->at = at;
                w->next = at + 1;
                w->module->offset = old->offset;
                w->inst = *old;
                w->inst.few[0] = inst->few[0];
                w->inst.few[1] = inst->few[1];
                return true;
            }
            op_set_add(&function->ops, old->op);
            values[at++] = made++;
        }
        function->code.count = made;
        w->next = at;
        if (!rewrite_next(w))
            return false;
        if (is_wanted(w, old, &w->inst))
            return true;
    }
}

/* Two common filters: these opcodes, and whatever gives, takes or leads to an image or a sampler. */
bool rewrite_next_among(Rewriter *w, const OpSet *wanted);
bool rewrite_next_with_handle(Rewriter *w);

/* The instruction's operands, which belong to the pass and may be changed. */
static inline Value *rewrite_operands(Rewriter *w)
{
    return (Value *)inst_operands(&w->inst);
}

/* The instruction's operands as the old function has them. */
static inline const Value *old_operands(const Rewriter *w)
{
    return inst_operands(&w->old->code.items[w->at]);
}

/* Leaves `control`, which stands for an old control instruction, with results that nothing will use. */
void rewrite_leave(Rewriter *w, Value old_control, Value control);

/* Skips what is left of the old block, once the new one has been terminated. */
void rewrite_skip_block(Rewriter *w);

/* Each function's entry point, or NULL. */
EntryPoint **entry_points_by_function(const Module *module, Arena *arena);

#endif
