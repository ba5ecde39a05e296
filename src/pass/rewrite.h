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

void rewrite_many_operands(Rewriter *w);

static inline bool rewrite_next(Rewriter *w)
{
    if (w->next == w->old->code.count)
        return false;
    w->at = w->next++;
    w->inst = w->old->code.items[w->at];
    w->module->offset = w->inst.offset;
    if (w->inst.count > INLINE_OPERANDS) {
        rewrite_many_operands(w);
    } else {
        /* An absent operand is NO_VALUE, which maps to itself. */
        const Value *old = w->old->code.items[w->at].few;
        memcpy(w->inst.few, (Value[]){rewritten(w, old[0]), rewritten(w, old[1])}, sizeof w->inst.few);
    }
    return true;
}

void rewrite_copy_run(Rewriter *w, const OpSet *wanted);

/* For a pass that maps no locals or module-level values, and copies whatever is not `wanted`: this copies most of that
 * for it, and quickly. It still stops at structure, and at a pure operation that might now fold. */
static inline bool rewrite_next_among(Rewriter *w, const OpSet *wanted)
{
    rewrite_copy_run(w, wanted);
    return rewrite_next(w);
}

static inline void rewrite_as(Rewriter *w, Value value)
{
    w->values.items[w->at] = value;
}

Value rewrite_structure(Rewriter *w);

/* Appends the instruction, with whatever changes the pass has made to it. */
static inline Value rewrite_copy(Rewriter *w)
{
    Value value = w->b.function->code.count;
    if (w->inst.op >= OP_IF && w->inst.op <= OP_END)
        value = rewrite_structure(w);
    else
        *append_inst(&w->b, w->inst.op, w->inst.flags, TYPE_VOID, 0) = w->inst;
    rewrite_as(w, value);
    return value;
}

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

/* Skips what is left of the old block, once the new one has been terminated. */
void rewrite_skip_block(Rewriter *w);

/* Each function's entry point, or NULL. */
EntryPoint **entry_points_by_function(const Module *module, Arena *arena);

#endif
