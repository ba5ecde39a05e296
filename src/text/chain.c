/* Compilers limit how deep statements nest, and count each `else if`. Where an `if` is the last thing in another, and
 * so on many times over, all of them leave one scope instead. No arm then falls out, so none needs an `else`:
 *
 *     if a { x } else { if b { y } else { ... } }    =>    scope { if a { x; break }  if b { y; break }  ... }
 */
#include "text/chain.h"

#include "pass/rewrite.h"

enum { LONGEST_CHAIN = 32 };

typedef struct Link {
    uint32_t length; /* Of the longest chain below it. */
    Value scope;     /* New. NO_VALUE for an `if` that is left as it is. */
    Value *carried;  /* The scope's results, as old values. Some may be this `if`'s own results. */
    uint32_t count;
} Link;

/* The exit from an enclosing `if` that comes straight after this `if`, or NULL. */
static const Inst *tail_exit(const Function *function, Value control)
{
    const Inst *code = function->code.items;
    uint32_t end = code[control].immediate;
    const Inst *exit = &code[end + 1 + count_following(function, end, OP_RESULT)];
    if (exit->op != OP_EXIT)
        return NULL;
    Value parent = inst_operands(exit + 1)[0];
    return parent == inst_operands(exit)[0] && code[parent].op == OP_IF ? exit : NULL;
}

/* A link for each instruction, or NULL if no chain is too long. */
static Link *measure_chains(const Function *function, Arena *scratch)
{
    uint32_t tails = 0, longest = 0;
    const Inst *code = function->code.items;
    /* Each link takes at least these: if, block, exit, block, exit and end. */
    for (uint32_t at = 1, count = function->code.count; at < count && count >= 6 * LONGEST_CHAIN; at++)
        if (UNLIKELY(code[at].op == OP_IF))
            tails += tail_exit(function, at) != NULL;
    if (tails < LONGEST_CHAIN)
        return NULL;
    Link *links = NEW_ZEROED(scratch, Link, function->code.count);
    for (uint32_t at = function->code.count; --at > 0;) {
        const Inst *exit = function->code.items[at].op == OP_IF ? tail_exit(function, at) : NULL;
        if (exit) {
            Link *parent = &links[inst_operands(exit)[0]];
            parent->length = max_u32(parent->length, links[at].length + 1);
            longest = max_u32(longest, parent->length);
        }
    }
    return longest < LONGEST_CHAIN ? NULL : links;
}

/* What the scope's results are when this old exit is taken. */
static Value *carried_by(Rewriter *w, const Link *links, const Inst *exit)
{
    const Value *operands = inst_operands(exit);
    const Link *link = &links[operands[0]];
    uint32_t end = w->old->code.items[operands[0]].immediate;
    Value *values = NEW(w->scratch, Value, link->count);
    for (uint32_t i = 0; i < link->count; i++) {
        Value value = link->carried[i];
        values[i] = value > end && value - end < exit->count ? operands[value - end] : value;
    }
    return values;
}

static void open_link(Rewriter *w, Link *links)
{
    Link *link = &links[w->at];
    const Inst *exit = tail_exit(w->old, w->at);
    if (exit && links[inst_operands(exit)[0]].scope) {
        *link = links[inst_operands(exit)[0]];
        link->carried = carried_by(w, links, exit);
    } else if (link->length >= LONGEST_CHAIN) {
        link->count = count_following(w->old, w->inst.immediate, OP_RESULT);
        link->carried = NEW(w->scratch, Value, link->count);
        for (uint32_t i = 0; i < link->count; i++)
            link->carried[i] = w->inst.immediate + 1 + i;
        link->scope = build_control(&w->b, OP_SCOPE, NO_VALUE);
        build_block(&w->b);
    }
    rewrite_copy(w);
}

static void close_link(Rewriter *w, Value control, const Link *link)
{
    build_end(&w->b);
    emit(&w->b, OP_UNREACHABLE, 0, TYPE_VOID, 0, NULL, 0);
    if (tail_exit(w->old, control)) {
        rewrite_skip_block(w);
        return;
    }
    build_end(&w->b);
    w->values.items[control] = link->scope;
}

static void leave_scope(Rewriter *w, const Link *links)
{
    const Link *link = &links[old_operands(w)[0]];
    Value *values = carried_by(w, links, &w->old->code.items[w->at]);
    for (uint32_t i = 0; i < link->count; i++)
        values[i] = rewritten(w, values[i]);
    build_exit(&w->b, link->scope, values, link->count);
}

void unchain_ifs(Module *module, Arena *scratch)
{
    Rewriter w = rewriter(module, scratch);
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, index, &live) {
        const Function *function = module->functions.items[*index];
        Link *links = op_set_has(&function->ops, OP_IF) ? measure_chains(function, scratch) : NULL;
        if (!links)
            continue;
        module->has_only_near_exits = false;
        rewrite_begin(&w, *index);
        while (rewrite_next(&w)) {
            Value control = w.inst.op == OP_END || w.inst.op == OP_EXIT ? old_operands(&w)[0] : NO_VALUE;
            if (w.inst.op == OP_IF)
                open_link(&w, links);
            else if (!links[control].scope)
                rewrite_copy(&w);
            else if (w.inst.op == OP_END)
                close_link(&w, control, &links[control]);
            else
                leave_scope(&w, links);
        }
        rewrite_finish(&w);
    }
}
