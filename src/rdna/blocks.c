/* Finds the code that can be reached, and its control-flow graph. The first block is empty, so that no edge leads to
 * it, and so is the last, where every s_endpgm leads. */
#include "rdna/reader.h"

typedef struct Explorer {
    Reader *r;
    const Code *code;
    uint32_t *instruction_at; /* By word: its index plus one. */
    uint32_t *block_at;       /* By word. While exploring, any number marks a block's start. */
    Words pending;
} Explorer;

static uint32_t word_of(const Explorer *e, uint32_t offset)
{
    return (offset - e->code->start) / 4;
}

static bool is_conditional(const Instruction *inst)
{
    return action_of(inst) == A_BRANCH_IF_ZERO || action_of(inst) == A_BRANCH_IF_SET;
}

/* A trap has no handler here. */
static bool ends_program(const Instruction *inst)
{
    return action_of(inst) == A_END || inst->opcode == S_TRAP;
}

static void require_code(Explorer *e, uint32_t offset, const char *problem)
{
    if (offset < e->code->start || offset >= e->code->end)
        rdna_refuse(e->r, WEFT_INVALID, "%s", problem);
}

static void add_target(Explorer *e, uint32_t offset, const char *problem)
{
    require_code(e, offset, problem);
    if (!e->block_at[word_of(e, offset)]++)
        words_add(e->r->arena, &e->pending, offset);
}

static void explore_run(Explorer *e, uint32_t offset)
{
    static const char runs_off[] = "the code runs past its end, with no s_endpgm";
    Reader *r = e->r;
    while (!e->instruction_at[word_of(e, offset)]) {
        Instruction *inst = array_add(r->arena, &r->code);
        e->instruction_at[word_of(e, offset)] = r->code.count;
        rdna_decode(e->code, offset, inst);
        r->module->offset = offset;
        offset += inst->size;
        if (inst->opcode == S_CODE_END)
            rdna_refuse(r, WEFT_INVALID, "%s", runs_off);
        if (inst->opcode == S_SETPC_B64 || inst->opcode == S_RFE_B64)
            refuse_instruction(r, inst);
        if (is_conditional(inst) || action_of(inst) == A_BRANCH)
            add_target(e, (uint32_t)inst->immediate, "the branch leads outside the code");
        if (is_conditional(inst))
            add_target(e, offset, runs_off);
        if (is_conditional(inst) || action_of(inst) == A_BRANCH || ends_program(inst))
            return;
        require_code(e, offset, runs_off);
    }
    e->block_at[word_of(e, offset)] = 1;
}

static void add_edge(Reader *r, uint32_t target)
{
    *array_add(r->arena, &r->nest.graph.edges) = (FlowEdge){0, target};
}

static void add_edges(Explorer *e, const Instruction *last)
{
    Reader *r = e->r;
    if (ends_program(last)) {
        add_edge(r, r->blocks.count - 1);
        return;
    }
    uint32_t next = action_of(last) == A_BRANCH ? NO_BLOCK : e->block_at[word_of(e, last->offset + last->size)];
    uint32_t taken = is_conditional(last) || !next ? e->block_at[word_of(e, (uint32_t)last->immediate)] : next;
    /* The first edge is for a condition that is set. */
    bool is_inverted = action_of(last) == A_BRANCH_IF_ZERO;
    add_edge(r, is_inverted ? next : taken);
    if (next && next != taken)
        add_edge(r, is_inverted ? taken : next);
}

static void link_blocks(Explorer *e)
{
    Reader *r = e->r;
    FlowGraph *graph = &r->nest.graph;
    for (uint32_t i = 0; i < r->blocks.count; i++) {
        const Block *block = &r->blocks.items[i];
        const Instruction *last = block->count ? &r->code.items[block->first + block->count - 1] : NULL;
        uint32_t first = graph->edges.count;
        if (last)
            add_edges(e, last);
        else if (i == ENTRY_BLOCK)
            add_edge(r, ENTRY_BLOCK + 1);
        uint32_t count = graph->edges.count - first;
        *array_add(r->arena, &graph->blocks) = (FlowBlock){.ending = (FlowEnding)(FLOW_LEAVE + count),
                                                           .offset = last ? last->offset : e->code->start,
                                                           .first_edge = first,
                                                           .edge_count = count};
    }
}

void find_blocks(Reader *r)
{
    Code code = r->program->code;
    code.job = r->module->job;
    uint32_t words = (code.end - code.start) / 4 + 1;
    Explorer e = {r, &code, NEW_ZEROED(r->arena, uint32_t, words), NEW_ZEROED(r->arena, uint32_t, words), {0}};
    array_reserve(r->arena, &r->code, min_u32(words, 4096));
    for (add_target(&e, code.start, "there is no code"); e.pending.count;)
        explore_run(&e, e.pending.items[--e.pending.count]);
    for (uint32_t i = NO_BLOCK; i <= ENTRY_BLOCK; i++)
        *array_add(r->arena, &r->blocks) = (Block){0};
    for (uint32_t i = 0; i < r->code.count; i++) {
        uint32_t *block = &e.block_at[word_of(&e, r->code.items[i].offset)];
        if (*block) {
            *block = r->blocks.count;
            *array_add(r->arena, &r->blocks) = (Block){i, 0};
        }
        array_last(&r->blocks)->count++;
    }
    *array_add(r->arena, &r->blocks) = (Block){0};
    link_blocks(&e);
}
