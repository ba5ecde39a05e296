/* Follows a register's word back to the constant that it was made from, through sums, masked writes and merges. */
#include "rdna/memory.h"

enum { TRACE_DEPTH = 200 };

typedef struct Tracer {
    Reader *r;
    uint32_t least, limit;
} Tracer;

/* What a merge gives when it is met again inside itself. */
typedef struct Found {
    Trace trace;
    bool is_cyclic;
} Found;

static const Found unknown = {{0, true}, false};

static Found follow(Tracer *t, Piece piece, uint32_t depth);

static Found follow_value(Tracer *t, Value value, uint32_t depth)
{
    return follow(t, piece_of(&t->r->b, value, 0), depth);
}

static Found either(Found a, Found b)
{
    if (a.is_cyclic || b.is_cyclic)
        return a.is_cyclic ? b : a;
    return a.trace.constant == b.trace.constant ? (Found){{a.trace.constant, a.trace.varies || b.trace.varies}, false}
                                                : unknown;
}

static Found follow_open_loop(Tracer *t, uint32_t index, uint32_t depth)
{
    Reader *r = t->r;
    Found found = follow(t, r->registers.merges.items[index].first, depth);
    if (!found.is_cyclic && (found.trace.constant < t->least || found.trace.constant >= t->limit))
        return unknown;
    *array_add(r->arena, &r->memory->assumptions) = (Assumption){index, r->module->offset};
    return found;
}

/* Every source must agree, so one that has been seen adds nothing. */
static Found follow_merge(Tracer *t, uint32_t index, uint32_t depth)
{
    Reader *r = t->r;
    uint32_t *seen = map_at(r->arena, &r->memory->traces, index, 0);
    if (*seen == r->memory->trace_round)
        return (Found){.is_cyclic = true};
    *seen = r->memory->trace_round;
    const Merge *merge = &r->registers.merges.items[index];
    if (!merge->sources)
        return follow_open_loop(t, index, depth);
    Found found = {.is_cyclic = true};
    for (uint32_t i = 0; i < merge->source_count; i++)
        found = either(found, follow(t, merge->sources[i], depth));
    return found;
}

static Found follow_sum(Tracer *t, const Value *operands, uint32_t depth)
{
    Found a = follow_value(t, operands[0], depth), b = follow_value(t, operands[1], depth);
    if (a.is_cyclic || b.is_cyclic)
        return unknown;
    return (Found){{a.trace.constant + b.trace.constant, a.trace.varies || b.trace.varies}, false};
}

static Found follow(Tracer *t, Piece piece, uint32_t depth)
{
    Reader *r = t->r;
    registers_spend(&r->registers, 1);
    if (piece.value == PIECE_LITERAL)
        return (Found){{piece.index, false}, false};
    if (!depth--)
        return unknown;
    if (piece.value == PIECE_MERGE)
        return follow_merge(t, piece.index, depth);
    Value value = unmasked(r, piece.value);
    if (value != piece.value)
        return type_is_scalar(type_of(&r->b, value)) ? follow_value(t, value, depth) : unknown;
    const Inst *inst = inst_of(&r->b, value);
    if (inst->op == OP_UNDEF && value_is_code(value))
        return follow(t, r->registers.reads.items[inst->immediate].pieces[0], depth);
    /* Whichever lane it is read from. */
    if (inst->op == OP_SHUFFLE) {
        Found found = follow_value(t, inst->few[0], depth);
        bool is_number = found.trace.constant >= t->least && found.trace.constant < t->limit;
        return is_number ? found : unknown;
    }
    return inst->op == OP_ADD && type_in(inst->type, CLASS_WORD) ? follow_sum(t, inst->few, depth) : unknown;
}

Trace trace_piece(Reader *r, Piece piece, uint32_t least, uint32_t limit)
{
    r->memory->trace_round++;
    Found found = follow(&(Tracer){r, least, limit}, piece, TRACE_DEPTH);
    return found.is_cyclic ? unknown.trace : found.trace;
}

void check_memory(Reader *r)
{
    array_for (const Assumption, assumption, &r->memory->assumptions) {
        r->module->offset = assumption->offset;
        Trace first = trace_piece(r, r->registers.merges.items[assumption->merge].first, 0, UINT32_MAX);
        Trace always = trace_piece(r, (Piece){PIECE_MERGE, assumption->merge}, 0, UINT32_MAX);
        if (first.constant != always.constant || first.varies != always.varies)
            rdna_refuse(r, WEFT_UNSUPPORTED, "a descriptor or its table changes from one turn of a loop to the next");
    }
}
