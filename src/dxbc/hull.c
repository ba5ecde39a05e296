/* A hull shader's phases as one function. Each invocation runs the control-point phase; after a barrier, the first
 * runs every instance of the fork and join phases in turn. */
#include "dxbc/reader.h"

enum { MOST_PHASE_INSTANCES = 128 };

static void pass_control_points_on(Reader *r)
{
    Value point = read_builtin(r, BUILTIN_INVOCATION_INDEX, TYPE_U32);
    array_for (const Element, element, &r->outputs.elements)
        for (uint32_t lane = element->first; lane < element->first + element->lanes; lane++)
            register_set(&r->registers, PLACE_OUTPUTS + 4u * element->row + lane,
                         read_element(r, &r->inputs, element->row, lane, point));
}

static uint32_t instance_count(Reader *r, uint32_t phase)
{
    const Instruction *code = r->program.code.items;
    for (const Instruction *at = &code[phase]; at < &code[code[phase].next]; at++)
        if (at->opcode == DX_DCL_FORK_INSTANCES || at->opcode == DX_DCL_JOIN_INSTANCES) {
            visit(r, at);
            require(r, instruction_word(at, 0) <= MOST_PHASE_INSTANCES,
                    "a phase has more instances than there are outputs");
            return instruction_word(at, 0);
        }
    return 1;
}

/* Returns whether there are any. */
static bool translate_phases(Reader *r, Opcode kind)
{
    bool found = false;
    for (uint32_t at = r->first_section; at < r->program.code.count; at = r->program.code.items[at].next) {
        if (r->program.code.items[at].opcode != kind)
            continue;
        found = true;
        uint32_t count = instance_count(r, at);
        for (r->instance = 0; r->instance < count && !is_terminated(&r->b); r->instance++)
            translate_section(r, at);
    }
    return found;
}

void translate_hull(Reader *r)
{
    Builder *b = &r->b;
    if (!translate_phases(r, DX_HS_CONTROL_POINT_PHASE))
        pass_control_points_on(r);
    if (is_terminated(b))
        return;
    flush_outputs(r);
    for (uint32_t place = PLACE_OUTPUTS; place < PLACE_DEPTH; place++)
        register_set(&r->registers, place, literal_piece(0));
    r->written = &r->patch;
    emit(b, OP_BARRIER, 0, TYPE_VOID, BARRIER_WAIT_WORKGROUP, NULL, 0);
    Value is_first = build_with(b, OP_EQ, read_builtin(r, BUILTIN_INVOCATION_INDEX, TYPE_U32), 0);
    Region once = region_open(&r->registers, OP_IF, is_first);
    translate_phases(r, DX_HS_FORK_PHASE);
    translate_phases(r, DX_HS_JOIN_PHASE);
    if (!is_terminated(b))
        flush_outputs(r);
    region_close(&r->registers, once);
}
