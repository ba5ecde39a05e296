/* Finds a function's blocks, edges and phis, without reading what the blocks compute. */
#include "ir/validate_rule.h"
#include "spirv/read/reader.h"

static uint32_t label_operand(const Reader *r, uint32_t index)
{
    return spv_lookup(r, spv_word(r, index), ID_LABEL, "a label");
}

static void start_block(Reader *r, uint32_t at)
{
    spv_seek(r, at);
    spv_require_count(r, 1);
    spv_take_id(r);
    spv_define(r, ID_LABEL, r->graph.blocks.count);
    *array_add(r->arena, &r->graph.blocks) = (FlowBlock){.first_parameter = r->phis.count};
    *array_add(r->arena, &r->spans) = (BlockSpan){.label = r->id, .start = at + 2};
}

static void add_phi(Reader *r, uint32_t at)
{
    spv_seek(r, at);
    spv_take_result(r);
    if (!type_is_data(r->module, r->type))
        spv_unsupported(r, "choosing between pointers, images or samplers");
    words_add(r->arena, &r->phis, at);
    words_add(r->arena, &r->graph.parameter_types, r->type);
    array_last(&r->graph.blocks)->parameter_count++;
}

/* The width of a switch's cases is that of its selector, which has not been read when they are needed. */
static void note_result_type(Reader *r, uint32_t at)
{
    if (!(spv_rule(spv_opcode_at(r, at))->traits & RULE_TYPED))
        return;
    spv_seek(r, at);
    spv_take_result(r);
    r->result->type = r->type_id;
}

static bool is_terminator(SpvOp opcode)
{
    return (opcode >= SpvOpBranch && opcode <= SpvOpUnreachable) || opcode == SpvOpTerminateInvocation;
}

/* Stops at the first instruction that may be about control flow, or may not fit the file. */
static uint32_t skip_straight_code(const Reader *r, uint32_t at)
{
    for (;;) {
        uint32_t opcode = spv_opcode_at(r, at), length = r->words[at] >> SpvWordCountShift;
        if (opcode >= SpvOpPhi || opcode == SpvOpFunctionEnd || !length || at + length >= r->word_count)
            return at;
        at += length;
    }
}

/* Returns where the next block starts. The targets of a merge instruction wait in the block as ids. */
static uint32_t scan_block(Reader *r, uint32_t at)
{
    while (at < r->word_count) {
        at = r->has_wide_integers ? at : skip_straight_code(r, at);
        uint32_t next = spv_skip(r, at);
        SpvOp opcode = spv_opcode_at(r, at);
        if (UNLIKELY(r->has_wide_integers))
            note_result_type(r, at);
        if (opcode == SpvOpPhi) {
            add_phi(r, at);
        } else if (opcode == SpvOpLoopMerge || opcode == SpvOpSelectionMerge) {
            FlowBlock *block = array_last(&r->graph.blocks);
            spv_seek(r, at);
            block->merge = spv_word(r, 0);
            block->is_loop = opcode == SpvOpLoopMerge;
            block->continuing = block->is_loop ? spv_word(r, 1) : 0;
        } else if (is_terminator(opcode)) {
            array_last(&r->spans)->end = at;
            return next;
        } else if (opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) {
            break;
        }
        at = next;
    }
    r->module->offset = at * 4;
    spv_invalid(r, "the block before this has no terminator");
}

static void add_edge(Reader *r, FlowBlock *block, uint32_t operand, uint64_t match)
{
    uint32_t target = label_operand(r, operand);
    if (target == ENTRY_BLOCK)
        spv_invalid(r, "nothing may branch to a function's first block");
    *array_add(r->arena, &r->graph.edges) = (FlowEdge){match, target};
    block->edge_count++;
}

static void add_cases(Reader *r, FlowBlock *block)
{
    Id type = spv_slot(r, spv_word(r, 0))->type;
    bool is_wide = r->has_wide_integers && type && type_in(spv_type(r, type), CLASS_OF(TYPE_I64) | CLASS_OF(TYPE_U64));
    add_edge(r, block, 1, 0);
    for (uint32_t i = 2; i < r->count; i += 2u + is_wide)
        add_edge(r, block, i + 1 + is_wide, r->operands[i] | (is_wide ? (uint64_t)spv_word(r, i + 1) << 32 : 0));
}

static void link_block(Reader *r, FlowBlock *block, const BlockSpan *span)
{
    spv_seek(r, span->end);
    block->offset = r->module->offset;
    block->first_edge = r->graph.edges.count;
    block->merge = block->merge ? spv_lookup(r, block->merge, ID_LABEL, "a label") : NO_BLOCK;
    block->continuing = block->continuing ? spv_lookup(r, block->continuing, ID_LABEL, "a label") : NO_BLOCK;
    switch (spv_opcode_at(r, span->end)) {
    case SpvOpBranch:
        block->ending = FLOW_JUMP;
        add_edge(r, block, 0, 0);
        break;
    case SpvOpBranchConditional:
        block->ending = spv_word(r, 1) == spv_word(r, 2) ? FLOW_JUMP : FLOW_BRANCH;
        add_edge(r, block, 1, 0);
        if (block->ending == FLOW_BRANCH)
            add_edge(r, block, 2, 0);
        break;
    case SpvOpSwitch:
        block->ending = FLOW_SWITCH;
        add_cases(r, block);
        break;
    default: break;
    }
}

/* Turns each phi's list of edges into each edge's list of values, so that neither has to be searched. */
static void list_arguments(Reader *r, const FlowBlock *block, Id label)
{
    const uint32_t *phis = r->phis.items + block->first_parameter;
    uint32_t count = block->parameter_count, length = r->words[phis[0]] >> SpvWordCountShift;
    for (uint32_t phi = 0; phi < count; phi++) {
        spv_seek(r, phis[phi]);
        if (r->count != length - 1 || r->count % 2)
            spv_invalid(r, "a phi needs a value for each block that branches to its own");
    }
    for (uint32_t phi = 0; phi < count; phi++) {
        spv_seek(r, phis[phi]);
        for (uint32_t i = 2; i < r->count; i += 2) {
            uint32_t *end = map_at(r->arena, &r->rows, r->operands[i + 1], label);
            if (!*end && phi)
                spv_invalid(r, "the phis of a block must name the same blocks");
            for (uint32_t column = 0; !*end && column < count; column++)
                words_add(r->arena, &r->arguments, 0);
            *end = *end ? *end : r->arguments.count;
            r->arguments.items[*end - count + phi] = r->operands[i];
        }
    }
}

uint32_t spv_find_blocks(Reader *r, uint32_t at)
{
    FlowGraph *graph = &r->graph;
    graph->blocks.count = graph->edges.count = graph->parameter_types.count = 0;
    r->spans.count = r->phis.count = r->arguments.count = 0;
    r->rows = (Map){0};
    *array_add(r->arena, &graph->blocks) = (FlowBlock){0};
    *array_add(r->arena, &r->spans) = (BlockSpan){0};
    for (SpvOp opcode = SpvOpNop; opcode != SpvOpFunctionEnd;) {
        r->module->offset = at * 4;
        if (at == r->word_count)
            spv_invalid(r, "the last function has no OpFunctionEnd");
        uint32_t next = spv_skip(r, at);
        opcode = spv_opcode_at(r, at);
        if (opcode == SpvOpLabel) {
            start_block(r, at);
            next = scan_block(r, next);
        } else if (opcode == SpvOpFunctionEnd ? graph->blocks.count == ENTRY_BLOCK
                                              : opcode != SpvOpLine && opcode != SpvOpNoLine) {
            spv_invalid(r, "a block must start here");
        }
        at = next;
    }
    for (uint32_t i = ENTRY_BLOCK; i < graph->blocks.count; i++) {
        link_block(r, &graph->blocks.items[i], &r->spans.items[i]);
        if (graph->blocks.items[i].parameter_count)
            list_arguments(r, &graph->blocks.items[i], r->spans.items[i].label);
    }
    return at;
}
