/* Follows the registers through control instructions. Each block saves what it overwrites, so that a jump knows what
 * has changed since its target was opened, and the next block can start afresh. */
#include "flow/registers.h"

#include "base/limits.h"

Registers registers_new(Builder *b, Arena *arena, uint32_t count)
{
    Registers r = {.b = b, .arena = arena, .first_mark = UINT32_MAX, .budget = b->module->code_budget};
    r.file = NEW_ZEROED(arena, Register, count);
    r.marks = NEW_ZEROED(arena, uint64_t, count / 64 + 1);
    return r;
}

void registers_spend(Registers *r, uint64_t work)
{
    if (work > r->budget)
        job_fail(r->b->module->job, WEFT_LIMIT, r->b->module->offset,
                 "the translation grows to more than %d steps for each byte of source", LIMIT_GROWTH_FACTOR);
    r->budget -= work;
}

static void mark(Registers *r, uint32_t place)
{
    r->marks[place / 64] |= (uint64_t)1 << place % 64;
    r->first_mark = min_u32(r->first_mark, place);
    r->mark_limit = max_u32(r->mark_limit, place + 1);
}

/* Takes the lowest register out of the set. */
static bool take_mark(Registers *r, uint32_t *place)
{
    for (; r->first_mark < r->mark_limit; r->first_mark = (r->first_mark | 63) + 1) {
        uint64_t *word = &r->marks[r->first_mark / 64];
        if (*word) {
            *place = r->first_mark / 64 * 64 + lowest_bit(*word);
            *word &= *word - 1;
            return true;
        }
    }
    r->first_mark = UINT32_MAX;
    r->mark_limit = 0;
    return false;
}

void loop_will_set(Registers *r, uint32_t place)
{
    mark(r, place);
}

static void undo(Registers *r, Region region)
{
    while (r->undos.count > region.undo_count) {
        const Undo *last = &r->undos.items[--r->undos.count];
        r->file[last->place] = last->old;
    }
}

static void add_edge(Registers *r, Op op, uint32_t join_index, uint32_t undo_count)
{
    Join *join = &r->joins.items[join_index];
    uint32_t count = r->undos.count - undo_count;
    registers_spend(r, count);
    *array_add(r->arena, &r->edges) =
        (Edge){r->b->function->code.count, join_index, join->edge_count++, join->last_edge, r->changes.count, count};
    join->last_edge = r->edges.count;
    array_reserve(r->arena, &r->changes, count);
    for (uint32_t i = undo_count; i < r->undos.count; i++) {
        uint32_t place = r->undos.items[i].place;
        r->changes.items[r->changes.count++] = (Change){place, register_get(r, place)};
    }
    emit(r->b, op, 0, TYPE_VOID, 0, &join->control, 1);
}

void region_exit(Registers *r, Region region)
{
    add_edge(r, OP_EXIT, region.join, region.undo_count);
}

void region_continue(Registers *r, Region loop)
{
    add_edge(r, OP_CONTINUE, loop.join + 1, loop.undo_count);
}

Region region_open(Registers *r, Op op, Value operand)
{
    Value control = build_control(r->b, op, operand);
    *array_add(r->arena, &r->joins) = (Join){.control = control};
    words_add(r->arena, &r->outer_blocks, r->block);
    if (op != OP_SWITCH)
        r->block = build_block(r->b);
    return (Region){r->joins.count - 1, r->undos.count};
}

/* Gives the join a merge for each marked register. */
static void add_merges(Registers *r, Join *join)
{
    join->first_merge = r->merges.count;
    for (uint32_t place; take_mark(r, &place);)
        *array_add(r->arena, &r->merges) = (Merge){.place = place, .control = join->control};
    join->merge_count = r->merges.count - join->first_merge;
    registers_spend(r, join->merge_count);
}

Region region_open_loop(Registers *r)
{
    Region loop = region_open(r, OP_LOOP, NO_VALUE);
    Value control = r->joins.items[loop.join].control;
    Join *top = array_add(r->arena, &r->joins);
    *top = (Join){.control = control};
    add_merges(r, top);
    add_edge(r, OP_NEXT, loop.join + 1, loop.undo_count);
    r->block = build_block(r->b);
    for (uint32_t i = top->first_merge; i < r->merges.count; i++) {
        Merge *merge = &r->merges.items[i];
        Piece first = merge->first = register_get(r, merge->place);
        /* Later passes may put anything there, so the first content is only a hint. */
        merge->traits = (pieces_traits(r, &first, 1) & ~(uint32_t)CLASS_BOOL) | PIECES_NOT_MASK | PIECES_VARY;
        register_set(r, merge->place, (Piece){PIECE_MERGE, i});
    }
    return loop;
}

void region_block(Registers *r, Region region, const Value *cases, uint32_t count, bool is_default)
{
    if (array_last(&r->b->open)->block && !is_terminated(r->b))
        region_exit(r, region);
    undo(r, region);
    r->block = build_case(r->b, cases, count, is_default);
}

/* The registers are as they were at the opening, which is what an edge has unless it says otherwise. */
static void find_sources(Registers *r, const Join *join)
{
    registers_spend(r, (uint64_t)join->merge_count * join->edge_count);
    for (uint32_t i = join->first_merge; i < join->first_merge + join->merge_count; i++) {
        Merge *merge = &r->merges.items[i];
        merge->source_count = join->edge_count;
        merge->sources = NEW(r->arena, Piece, join->edge_count);
        for (uint32_t edge = 0; edge < join->edge_count; edge++)
            merge->sources[edge] = register_get(r, merge->place);
        r->file[merge->place].note = i;
    }
    for (uint32_t at = join->last_edge; at; at = r->edges.items[at - 1].previous) {
        const Edge *edge = &r->edges.items[at - 1];
        for (uint32_t i = 0; i < edge->change_count; i++) {
            const Change *change = &r->changes.items[edge->first_change + i];
            r->merges.items[r->file[change->place].note].sources[edge->ordinal] = change->piece;
        }
    }
}

/* Whether every edge brings the same piece, and it is still visible after the control instruction. */
static bool is_needless(const Registers *r, const Merge *merge)
{
    Piece first = merge->sources[0];
    for (uint32_t i = 1; i < merge->source_count; i++)
        if (!piece_equals(first, merge->sources[i]))
            return false;
    Value origin = first.value == PIECE_MERGE ? r->merges.items[first.index].control : first.value;
    return !value_is_code(origin) || origin < merge->control;
}

static void merge_exits(Registers *r, Join *join)
{
    for (uint32_t at = join->last_edge; at; at = r->edges.items[at - 1].previous) {
        const Edge *edge = &r->edges.items[at - 1];
        for (uint32_t i = 0; i < edge->change_count; i++)
            mark(r, r->changes.items[edge->first_change + i].place);
    }
    add_merges(r, join);
    find_sources(r, join);
    for (uint32_t i = join->first_merge; i < r->merges.count; i++) {
        Merge *merge = &r->merges.items[i];
        merge->traits = pieces_traits(r, merge->sources, merge->source_count) | PIECES_VARY;
        register_set(r, merge->place, is_needless(r, merge) ? merge->sources[0] : (Piece){PIECE_MERGE, i});
    }
}

void region_close(Registers *r, Region region)
{
    Builder *b = r->b;
    Join *join = &r->joins.items[region.join];
    Op op = inst_of(b, join->control)->op;
    if (op == OP_IF && r->block == join->control + 1)
        region_block(r, region, NULL, 0, false);
    if (!is_terminated(b))
        (op == OP_LOOP ? region_continue : region_exit)(r, region);
    undo(r, region);
    if (op == OP_LOOP) {
        find_sources(r, join + 1);
        build_block(b);
        build_jump(b, OP_NEXT, join->control, NULL, 0);
    }
    build_end(b);
    r->block = r->outer_blocks.items[--r->outer_blocks.count];
    merge_exits(r, join);
    if (!join->edge_count)
        emit(b, OP_UNREACHABLE, 0, TYPE_VOID, 0, NULL, 0);
}
