/* Removes what nothing observes. Everything starts dead, and an effect makes live what it needs: its operands and the
 * construct that it is in. A live construct needs its condition and its jumps, and a live result or parameter what
 * they carry to it. So a cycle through a loop's parameters does not keep itself alive. */
#include "pass/optimize.h"
#include "pass/rewrite.h"
#include "pass/simplifier.h"

typedef struct Node {
    Value parent; /* The control instruction that it is in. */
    /* A list of the jumps to a control instruction, or of the stores to a variable. */
    uint32_t first_user, next_user;
    bool is_live;
} Node;

typedef struct Sweep {
    Rewriter w;
    const Function *function;
    Node *nodes; /* For the code, and then the locals. */
    uint32_t *pending, pending_count;
    Words operands;
} Sweep;

static uint32_t node_index(const Sweep *s, Value value)
{
    return value_is_code(value) ? value : s->function->code.count + value_index(value);
}

static void mark(Sweep *s, Value value)
{
    if (value_is_module(value) || s->nodes[node_index(s, value)].is_live)
        return;
    s->nodes[node_index(s, value)].is_live = true;
    s->pending[s->pending_count++] = value;
}

static void add_user(Sweep *s, Value used, uint32_t user)
{
    Node *node = &s->nodes[node_index(s, used)];
    s->nodes[user].next_user = node->first_user;
    node->first_user = user;
}

static bool is_observed(Sweep *s, uint32_t at, const Inst *inst)
{
    if (inst->op == OP_LOAD)
        return is_volatile_pointer(s->w.module, s->function, inst->few[0]);
    Value root = inst->op == OP_STORE ? pointer_root(s->function, inst->few[0]) : NO_VALUE;
    if (root && value_inst(s->w.module, s->function, root)->op == OP_VARIABLE) {
        add_user(s, root, at);
        return false;
    }
    return op_has(inst->op, OP_WRITES) || inst->op == OP_RETURN || inst->op == OP_KILL;
}

static bool has_exit(const Sweep *s, Value loop)
{
    for (uint32_t jump = s->nodes[loop].first_user; jump; jump = s->nodes[jump].next_user)
        if (s->function->code.items[jump].op == OP_EXIT || s->function->code.items[jump].op == OP_BREAK_IF)
            return true;
    return false;
}

static void find_effects(Sweep *s)
{
    const Insts *code = &s->function->code;
    Value parent = NO_VALUE;
    for (uint32_t at = 1; at < code->count; at++) {
        const Inst *inst = &code->items[at];
        s->nodes[at].parent = parent;
        if (op_has(inst->op, OP_CONTROL)) {
            parent = at;
        } else if (inst->op == OP_END) {
            /* Without a loop that never ends, the `unreachable` after it would be reached. */
            if (code->items[parent].op == OP_LOOP && !has_exit(s, parent))
                mark(s, parent);
            parent = s->nodes[parent].parent;
        } else if (op_has_target(inst->op)) {
            add_user(s, inst_operands(inst)[0], at);
        } else if (is_observed(s, at, inst)) {
            mark(s, at);
        }
    }
}

static void mark_sources(Sweep *s, Value arrival, Value control)
{
    const Inst *code = s->function->code.items;
    uint32_t index = code[arrival].immediate;
    for (uint32_t jump = s->nodes[control].first_user; jump; jump = s->nodes[jump].next_user) {
        Transfer transfer = code[arrival].op == OP_RESULT ? transfer_to_results(s->function, &code[jump])
                                                          : transfer_to_parameters(s->function, &code[jump]);
        if (index < transfer.count && transfer.before + 1 + index == arrival)
            mark(s, transfer.values[index]);
    }
}

static void mark_needs(Sweep *s, Value value)
{
    const Node *node = &s->nodes[node_index(s, value)];
    for (uint32_t user = node->first_user; user; user = s->nodes[user].next_user)
        mark(s, user);
    if (!value_is_code(value))
        return;
    const Inst *inst = &s->function->code.items[value];
    const Value *operands = inst_operands(inst);
    mark(s, node->parent);
    uint32_t count = !op_has_target(inst->op) ? inst->count : inst->op == OP_BREAK_IF ? 2 : 1;
    for (uint32_t i = 0; i < count; i++)
        mark(s, operands[i]);
    if (inst->op == OP_RESULT || inst->op == OP_BLOCK_PARAMETER)
        mark_sources(s, value, inst->op == OP_RESULT ? operands[0] : node->parent);
    for (uint32_t i = 1; inst->op == OP_ATOMIC_TRY_EXCHANGE && i <= 2; i++)
        mark(s, value + i);
}

static void add_live_values(Sweep *s, Transfer transfer)
{
    for (uint32_t i = 0; i < transfer.count; i++)
        if (s->nodes[transfer.before + 1 + i].is_live)
            words_add(s->w.scratch, &s->operands, rewritten(&s->w, transfer.values[i]));
}

static void copy_jump(Sweep *s)
{
    Rewriter *w = &s->w;
    const Inst *old = &w->old->code.items[w->at];
    s->operands.count = 0;
    for (uint32_t i = 0; i < (old->op == OP_BREAK_IF ? 2u : 1u); i++)
        words_add(w->scratch, &s->operands, inst_operands(&w->inst)[i]);
    add_live_values(s, transfer_to_parameters(w->old, old));
    uint32_t next_count = old->op == OP_BREAK_IF ? s->operands.count - 2 : 0;
    add_live_values(s, transfer_to_results(w->old, old));
    emit(&w->b, old->op, 0, TYPE_VOID, next_count, s->operands.items, s->operands.count);
}

/* These come with the construct that they are in. */
static bool is_implied(Op op)
{
    return op == OP_BLOCK || op == OP_END || op == OP_UNREACHABLE;
}

static void copy_live_code(Sweep *s, uint32_t function)
{
    Rewriter *w = &s->w;
    const Function *old = s->function;
    rewrite_begin_copy(w, old, function);
    Value *locals = NEW_ZEROED(w->scratch, Value, old->locals.count);
    w->locals = locals;
    w->b.function->parameter_count = old->parameter_count;
    for (uint32_t i = 0; i < old->locals.count; i++)
        if (i < old->parameter_count || s->nodes[old->code.count + i].is_live) {
            locals[i] = VALUE_LOCAL | w->b.function->locals.count;
            *array_add(w->module->arena, &w->b.function->locals) = old->locals.items[i];
        }
    while (w->next < old->code.count) {
        const Inst *inst = &old->code.items[w->next];
        if (!s->nodes[w->next].is_live && !is_implied(inst->op)) {
            w->next = 1 + (op_has(inst->op, OP_CONTROL) ? inst->immediate : w->next);
            continue;
        }
        rewrite_next(w);
        if (op_has_target(inst->op))
            copy_jump(s);
        else if (inst->op == OP_RESULT)
            rewrite_as(w, build_result(&w->b, w->inst.few[0], inst->type));
        else if (inst->op == OP_BLOCK_PARAMETER)
            rewrite_as(w, build_block_parameter(&w->b, inst->type));
        else
            rewrite_copy(w);
    }
    rewrite_finish(w);
}

void remove_dead_code(Module *module, Arena *scratch)
{
    Sweep s = {.w = rewriter(module, scratch)};
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, index, &live) {
        s.function = module->functions.items[*index];
        uint32_t count = s.function->code.count + s.function->locals.count;
        s.nodes = NEW_ZEROED(scratch, Node, count);
        s.pending = NEW(scratch, uint32_t, count);
        s.nodes[0].is_live = true;
        find_effects(&s);
        while (s.pending_count)
            mark_needs(&s, s.pending[--s.pending_count]);
        copy_live_code(&s, *index);
    }
}

/* Reading these two makes a fragment shader run for each sample. */
static bool matters_unread(Builtin builtin)
{
    return !builtin || builtin == BUILTIN_SAMPLE_INDEX || builtin == BUILTIN_SAMPLE_POSITION;
}

void remove_unused_globals(Module *module, Arena *scratch)
{
    module->is_narrowed = true;
    uint32_t *users = NEW_ZEROED(scratch, uint32_t, module->globals.count);
    for (uint32_t user = 1; user <= module->entry_points.count; user++) {
        EntryPoint *entry = &module->entry_points.items[user - 1];
        Words used = entry_point_globals(module, scratch, entry);
        array_for (const uint32_t, index, &used)
            users[*index] = user;
        uint32_t kept = 0;
        array_for (const uint32_t, index, &entry->interface) {
            const Global *global = &module->globals.items[*index];
            if (users[*index] == user || global_pointer(module, global)->space != SPACE_INPUT ||
                matters_unread(global->varying.builtin) || global->varying.sampling == SAMPLING_SAMPLE)
                entry->interface.items[kept++] = *index;
        }
        entry->interface.count = kept;
    }
}
