/* Finds the code that can be reached, and its control-flow graph. The first block is empty, so that no edge leads to
 * it, and so is the last, where every s_endpgm leads.
 *
 * Each call gets its own copy of the function, as a frame. The target of a jump through registers is guessed from the
 * s_getpc_b64 that was last met. It is written into the instruction, for lift.c to check. */
#include "base/limits.h"
#include "rdna/reader.h"

enum { COPIED_INSTRUCTION_COST = 4, LIKELY_INSTRUCTIONS = 4096 };

typedef struct Place {
    uint32_t frame, offset;
} Place;

typedef struct Frame {
    Place after; /* Where it returns to. */
    uint32_t entry, depth;
} Frame;

typedef struct Decoded {
    uint32_t frame;
    uint32_t taken; /* The frame that it jumps to. */
    uint32_t block; /* If it starts one. While exploring, any number. */
} Decoded;

typedef struct Explorer {
    Reader *r;
    Code code;
    Map instructions; /* By frame and offset: the index plus one. */
    ARRAY(Decoded) decoded;
    ARRAY(Frame) frames;
    ARRAY(Place) pending;
    Map addresses;         /* By frame and register: an offset in the code that it has been given. */
    uint32_t last_counter; /* The register of this run's last s_getpc_b64, plus one. */
} Explorer;

static const char runs_off[] = "the code runs past its end, with no s_endpgm";

static bool is_conditional(const Instruction *inst)
{
    return action_of(inst) == A_BRANCH_IF_ZERO || action_of(inst) == A_BRANCH_IF_SET;
}

static bool is_call(const Instruction *inst)
{
    return inst->opcode == S_CALL_B64 || inst->opcode == S_SWAPPC_B64;
}

static bool always_jumps(const Instruction *inst)
{
    return action_of(inst) == A_BRANCH || is_call(inst) || inst->opcode == S_SETPC_B64;
}

/* A trap has no handler here. */
static bool ends_program(const Instruction *inst)
{
    return action_of(inst) == A_END || inst->opcode == S_TRAP;
}

static void require_code(Explorer *e, Place place, const char *problem)
{
    const Code *own = place.frame ? &e->code : &e->r->program->code;
    if (place.offset < own->start || place.offset >= own->end || (place.offset - own->start) % 4)
        rdna_refuse(e->r, WEFT_INVALID, "%s", problem);
}

static void add_target(Explorer *e, Place place, const char *problem)
{
    require_code(e, place, problem);
    *array_add(e->r->arena, &e->pending) = place;
}

static uint32_t address_in(const Explorer *e, uint32_t frame, const Operand *operand)
{
    return operand->kind == OPERAND_SCALAR ? map_get(&e->addresses, frame, operand->reg) : 0;
}

static void follow_addresses(Explorer *e, uint32_t frame, const Instruction *inst)
{
    bool is_sum = (inst->opcode == S_ADD_U32 || inst->opcode == S_SUB_U32) && inst->src[1].kind == OPERAND_CONSTANT;
    uint32_t address = is_sum || action_of(inst) == A_MOVE ? address_in(e, frame, &inst->src[0]) : 0;
    if (address && is_sum)
        address += inst->opcode == S_ADD_U32 ? inst->src[1].bits[0] : 0 - inst->src[1].bits[0];
    if (inst->opcode == S_GETPC_B64) {
        address = inst->offset + inst->size;
        e->last_counter = inst->dst[0].reg + 1;
    }
    if (address && inst->dst[0].kind == OPERAND_SCALAR)
        map_set(e->r->arena, &e->addresses, frame, inst->dst[0].reg, address);
}

static Place enter_function(Explorer *e, Frame frame)
{
    if (e->r->program->call_refusal)
        rdna_refuse(e->r, WEFT_UNSUPPORTED, "%s", e->r->program->call_refusal);
    if (frame.depth > LIMIT_CALL_DEPTH)
        rdna_refuse(e->r, WEFT_LIMIT, "calls nest more than %d deep, or recurse", LIMIT_CALL_DEPTH);
    *array_add(e->r->arena, &e->frames) = frame;
    return (Place){e->frames.count - 1, frame.entry};
}

static Place jump_target(Explorer *e, uint32_t frame, Instruction *inst)
{
    Frame own = e->frames.items[frame];
    if (inst->opcode == S_SETPC_B64 && frame && e->last_counter != inst->src[0].reg + 1) {
        inst->flags |= I_RETURNS;
        return own.after;
    }
    uint32_t offset = has_trait(inst, R_JUMPS) ? (uint32_t)inst->immediate : address_in(e, frame, &inst->src[0]);
    if (!offset && !has_trait(inst, R_JUMPS))
        rdna_refuse(e->r, WEFT_UNSUPPORTED, "the jump's target does not come from s_getpc_b64 or a constant register");
    if (!is_call(inst))
        return (Place){frame, offset};
    return enter_function(e, (Frame){{frame, inst->offset + inst->size}, offset, own.depth + 1});
}

static void explore_run(Explorer *e, Place place)
{
    Reader *r = e->r;
    e->last_counter = 0;
    for (bool starts_block = true;; starts_block = false) {
        uint32_t *known = map_at(r->arena, &e->instructions, place.frame, place.offset);
        if (*known) {
            e->decoded.items[*known - 1].block = true;
            return;
        }
        Instruction *inst = array_add(r->arena, &r->code);
        *known = r->code.count;
        *array_add(r->arena, &e->decoded) = (Decoded){place.frame, place.frame, starts_block};
        rdna_decode(&e->code, place.offset, inst);
        r->module->offset = place.offset;
        place.offset += inst->size;
        if (inst->opcode == S_CODE_END)
            rdna_refuse(r, WEFT_INVALID, "%s", runs_off);
        if (place.frame)
            spend_budget(r->module, COPIED_INSTRUCTION_COST);
        if (is_conditional(inst) || always_jumps(inst)) {
            Place target = jump_target(e, place.frame, inst);
            inst->immediate = (int32_t)target.offset;
            array_last(&e->decoded)->taken = target.frame;
            add_target(e, target, "the jump leads outside the code");
        }
        if (is_conditional(inst))
            add_target(e, place, runs_off);
        if (is_conditional(inst) || always_jumps(inst) || ends_program(inst))
            return;
        if (inst->encoding <= E_SOP1)
            follow_addresses(e, place.frame, inst);
        require_code(e, place, runs_off);
    }
}

static void add_edge(Reader *r, uint32_t target)
{
    *array_add(r->arena, &r->nest.graph.edges) = (FlowEdge){0, target};
}

static uint32_t block_at(const Explorer *e, uint32_t frame, uint32_t offset)
{
    return e->decoded.items[map_get(&e->instructions, frame, offset) - 1].block;
}

static void add_edges(Explorer *e, uint32_t index)
{
    Reader *r = e->r;
    const Instruction *last = &r->code.items[index];
    const Decoded *decoded = &e->decoded.items[index];
    if (ends_program(last)) {
        add_edge(r, r->blocks.count - 1);
        return;
    }
    uint32_t next = always_jumps(last) ? NO_BLOCK : block_at(e, decoded->frame, last->offset + last->size);
    uint32_t taken = is_conditional(last) || !next ? block_at(e, decoded->taken, (uint32_t)last->immediate) : next;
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
            add_edges(e, block->first + block->count - 1);
        else if (i == ENTRY_BLOCK)
            add_edge(r, ENTRY_BLOCK + 1);
        uint32_t count = graph->edges.count - first;
        *array_add(r->arena, &graph->blocks) = (FlowBlock){.ending = (FlowEnding)(FLOW_LEAVE + count),
                                                           .offset = last ? last->offset : r->program->code.start,
                                                           .first_edge = first,
                                                           .edge_count = count};
    }
}

void find_blocks(Reader *r)
{
    const RdnaProgram *program = r->program;
    Explorer e = {r, {r->module->job, program->text_start, program->text_end, r->wave_size}, .last_counter = 0};
    *array_add(r->arena, &e.frames) = (Frame){.entry = program->code.start};
    array_for (const Held, held, &program->sgprs)
        if (held->holds == WEFT_HOLDS_CONSTANT)
            map_set(r->arena, &e.addresses, 0, held->reg, held->value - program->address_bias);
    array_reserve(r->arena, &r->code, min_u32((program->code.end - program->code.start) / 4, LIKELY_INSTRUCTIONS));
    for (add_target(&e, (Place){0, program->code.start}, "there is no code"); e.pending.count;)
        explore_run(&e, e.pending.items[--e.pending.count]);
    for (uint32_t i = NO_BLOCK; i <= ENTRY_BLOCK; i++)
        *array_add(r->arena, &r->blocks) = (Block){0};
    for (uint32_t i = 0; i < r->code.count; i++) {
        if (e.decoded.items[i].block) {
            e.decoded.items[i].block = r->blocks.count;
            *array_add(r->arena, &r->blocks) = (Block){i, 0};
        }
        array_last(&r->blocks)->count++;
    }
    *array_add(r->arena, &r->blocks) = (Block){0};
    link_blocks(&e);
}
