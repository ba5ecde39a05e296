/* Makes results and parameters of the merges that are read. Merges that feed one another form a web, which gets one
 * type from what flows into it and from how it is read. */
#include "flow/registers.h"
#include "pass/rewrite.h"

typedef struct Outcome {
    bool is_live;
    uint32_t web;           /* Another merge of the web, or itself if it speaks for the web. */
    uint32_t given, wanted; /* For a web: its sources' traits, and the classes that it is read as. */
    uint32_t leader, lanes; /* The first merge of its vector, which counts the lanes. */
    Type scalar;
    Piece piece; /* In the new code. */
} Outcome;

typedef struct Merger {
    Rewriter w;
    const Registers *r;
    Outcome *outcomes;
    uint32_t *joins; /* By old control instruction: its join plus one. */
    Words values;
} Merger;

static Outcome *web_of(Merger *m, uint32_t merge)
{
    Outcome *all = m->outcomes;
    while (all[merge].web != merge)
        merge = all[merge].web = all[all[merge].web].web;
    return &all[merge];
}

static void reach(Merger *m, Words *pending, uint32_t merge)
{
    if (m->outcomes[merge].is_live)
        return;
    m->outcomes[merge] = (Outcome){.is_live = true, .web = merge, .leader = merge};
    words_add(m->w.scratch, pending, merge);
}

static void follow_source(Merger *m, Words *pending, uint32_t merge, Piece source)
{
    Outcome *web = web_of(m, merge);
    if (source.value != PIECE_MERGE) {
        web->given |= pieces_traits(m->r, &source, 1);
        return;
    }
    reach(m, pending, source.index);
    Outcome *other = web_of(m, source.index);
    web->given |= other->given;
    web->wanted |= other->wanted;
    other->web = web->web;
}

static void find_webs(Merger *m)
{
    Words pending = {0};
    array_for (const PendingRead, read, &m->r->reads)
        for (uint32_t i = 0; i < type_lanes(read->type); i++)
            if (read->pieces[i].value == PIECE_MERGE) {
                reach(m, &pending, read->pieces[i].index);
                m->outcomes[read->pieces[i].index].wanted |= CLASS_OF(read->type);
            }
    while (pending.count) {
        uint32_t index = pending.items[--pending.count];
        const Merge *merge = &m->r->merges.items[index];
        for (uint32_t i = 0; i < merge->source_count; i++)
            follow_source(m, &pending, index, merge->sources[i]);
    }
}

static Type choose_scalar(const Outcome *web)
{
    if (!(web->given & PIECES_NOT_MASK) && (web->given & CLASS_BOOL || web->wanted == CLASS_BOOL))
        return TYPE_BOOL;
    if (web->wanted & CLASS_SINGLE && !(web->given & (CLASS_BOOL | PIECES_NOT_FLOAT)))
        return TYPE_F32;
    return natural_scalar(web->given & CLASS_WORD ? web->given : web->given | (web->wanted & CLASS_WORD));
}

/* Two merges belong in one vector if they come from one along some edge. */
static bool arrive_together(const Merger *m, const Merge *a, const Merge *b)
{
    for (uint32_t i = 0; i < a->source_count; i++) {
        Piece x = a->sources[i], y = b->sources[i];
        if (x.value == y.value && x.value != PIECE_LITERAL && x.index != y.index &&
            (x.value != PIECE_MERGE || m->outcomes[x.index].leader == m->outcomes[y.index].leader))
            return true;
    }
    return false;
}

static void form_vectors(Merger *m, const Join *join)
{
    const Merge *merges = m->r->merges.items;
    Outcome *last = NULL;
    for (uint32_t i = join->first_merge; i < join->first_merge + join->merge_count; i++) {
        Outcome *outcome = &m->outcomes[i];
        if (!outcome->is_live)
            continue;
        const Merge *before = last ? &merges[last - m->outcomes] : NULL;
        outcome->scalar = choose_scalar(web_of(m, i));
        bool follows = before && !m->r->keeps_scalars && before->place / 4 == merges[i].place / 4 &&
                       last->scalar == outcome->scalar && arrive_together(m, before, &merges[i]);
        outcome->leader = follows ? last->leader : i;
        outcome->lanes = 0;
        outcome->piece.index = m->outcomes[outcome->leader].lanes++;
        last = outcome;
    }
}

static Piece new_piece(Merger *m, Piece old)
{
    if (old.value == PIECE_MERGE)
        return m->outcomes[old.index].piece;
    return old.value == PIECE_LITERAL ? old : piece_of(&m->w.b, rewritten(&m->w, old.value), old.index);
}

static void rewrite_read(Merger *m)
{
    const PendingRead *read = &m->r->reads.items[m->w.inst.immediate];
    Piece pieces[4];
    for (uint32_t i = 0; i < type_lanes(read->type); i++)
        pieces[i] = new_piece(m, read->pieces[i]);
    rewrite_as(&m->w, build_from_pieces(&m->w.b, pieces, type_lanes(read->type), type_scalar(read->type)));
}

static void rewrite_edge(Merger *m, const Edge *edge)
{
    const Join *join = &m->r->joins.items[edge->join];
    Piece pieces[4];
    m->values.count = 0;
    for (uint32_t i = join->first_merge; i < join->first_merge + join->merge_count; i++) {
        const Outcome *outcome = &m->outcomes[i];
        if (!outcome->is_live)
            continue;
        uint32_t lane = outcome->piece.index;
        pieces[lane] = new_piece(m, m->r->merges.items[i].sources[edge->ordinal]);
        if (lane + 1 == m->outcomes[outcome->leader].lanes)
            words_add(m->w.scratch, &m->values, build_from_pieces(&m->w.b, pieces, lane + 1, outcome->scalar));
    }
    build_jump(&m->w.b, m->w.inst.op, m->w.inst.few[0], m->values.items, m->values.count);
}

/* Adds the results of `control` or, without one, the block's parameters. They are left in `values`. */
static void receive(Merger *m, const Join *join, Value control)
{
    Builder *b = &m->w.b;
    m->values.count = 0;
    for (uint32_t i = join->first_merge; i < join->first_merge + join->merge_count; i++) {
        Outcome *outcome = &m->outcomes[i];
        if (!outcome->is_live)
            continue;
        if (outcome->leader == i) {
            Type type = type_vector(outcome->scalar, outcome->lanes);
            words_add(m->w.scratch, &m->values,
                      control ? build_result(b, control, type) : build_block_parameter(b, type));
        }
        outcome->piece.value = *array_last(&m->values);
    }
}

/* A marker or an end, which has been copied. */
static void rewrite_boundary(Merger *m)
{
    Rewriter *w = &m->w;
    Value old = old_operands(w)[0], control = rewritten(w, old);
    if (!m->joins[old])
        return;
    const Join *join = &m->r->joins.items[m->joins[old] - 1];
    if (w->inst.op == OP_END) {
        receive(m, join, control);
    } else if (w->old->code.items[old].op == OP_LOOP && w->at != old + 1) {
        receive(m, join + 1, NO_VALUE);
        if (w->at != next_block(w->old, old + 1)) { /* The continuing block only hands its parameters on. */
            build_jump(&w->b, OP_NEXT, control, m->values.items, m->values.count);
            w->next++;
        }
    }
}

static void rewrite_function(Merger *m, uint32_t function)
{
    Rewriter *w = &m->w;
    uint32_t edge = 0;
    rewrite_begin(w, function);
    while (rewrite_next(w)) {
        if (w->inst.op == OP_UNDEF) {
            rewrite_read(m);
        } else if (edge < m->r->edges.count && m->r->edges.items[edge].jump == w->at) {
            rewrite_edge(m, &m->r->edges.items[edge++]);
        } else {
            rewrite_copy(w);
            if (w->inst.op == OP_BLOCK || w->inst.op == OP_END)
                rewrite_boundary(m);
        }
    }
    rewrite_finish(w);
}

void registers_finish(Registers *r, uint32_t function)
{
    if (!r->reads.count)
        return;
    Module *module = r->b->module;
    Merger m = {.w = rewriter(module, r->arena), .r = r, .outcomes = NEW_ZEROED(r->arena, Outcome, r->merges.count)};
    r->b->function = module->functions.items[function];
    m.joins = NEW_ZEROED(r->arena, uint32_t, r->b->function->code.count);
    find_webs(&m);
    r->b->function = NULL;
    /* Inner joins come later and mostly feed outer ones, but a loop's top also feeds what is inside it. */
    for (uint32_t i = r->joins.count; i--;) {
        m.joins[r->joins.items[i].control] = i + 1;
        form_vectors(&m, &r->joins.items[i]);
    }
    array_for (const Join, join, &r->joins)
        form_vectors(&m, join);
    rewrite_function(&m, function);
}
