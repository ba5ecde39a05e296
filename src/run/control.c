/* Structured control flow under a mask of active lanes. A construct runs each block for the lanes that go there, and
 * the lanes that exit it wait at its end for the others. Nothing recurses, so a subgroup can stop at any barrier. */
#include "run/machine.h"

static const Inst *code_at(const Machine *m, uint32_t at)
{
    return &m->function->code.items[at];
}

static Lanes matching_lanes(Machine *m, const Inst *control, const Inst *block, Lanes lanes)
{
    Lanes matching = 0;
    for_each_lane (lane, lanes)
        for (uint32_t i = 1; i < block->count; i++)
            if (scalar_operand(m, control->few[0], lane) == constant_lane(m->module, inst_operands(block)[i], 0))
                matching |= (Lanes)1 << lane;
    return matching;
}

/* Which of the waiting lanes take a block of an `if`, a switch or a scope. */
static Lanes lanes_for_block(Machine *m, const Region *region, uint32_t block)
{
    const Inst *control = code_at(m, region->control);
    Lanes lanes = region->waiting;
    if (control->op == OP_IF && block == region->control + 1)
        for_each_lane (lane, region->waiting)
            lanes &= ~((Lanes)!scalar_operand(m, control->few[0], lane) << lane);
    if (control->op != OP_SWITCH)
        return lanes;
    if (!(code_at(m, block)->flags & INST_DEFAULT))
        return matching_lanes(m, control, code_at(m, block), lanes);
    for (block = next_block(m->function, block); block < control->immediate; block = next_block(m->function, block))
        lanes &= ~matching_lanes(m, control, code_at(m, block), lanes);
    return lanes;
}

/* Moves the region on to its next block that has lanes, and returns them, or 0 if it has ended. */
static Lanes next_lanes(Machine *m, Region *region)
{
    const Inst *control = code_at(m, region->control);
    Lanes lanes = 0;
    if (control->op == OP_LOOP) {
        uint32_t body = next_block(m->function, region->control + 1);
        lanes = region->continuing ? region->continuing : region->waiting;
        region->block = region->continuing ? next_block(m->function, body) : region->block ? body : region->control + 1;
        region->continuing = region->waiting = 0;
        return lanes;
    }
    while (!lanes && region->waiting) {
        region->block = region->block ? next_block(m->function, region->block) : region->control + 1;
        lanes = lanes_for_block(m, region, region->block);
        region->waiting &= ~lanes;
    }
    return lanes;
}

/* No lane is active. Finds some that can go on, ending the regions that have none. */
static void reconverge(Machine *m)
{
    Subgroup *subgroup = m->subgroup;
    for (subgroup->active = 0; !subgroup->active && subgroup->regions.count;) {
        Region *region = array_last(&subgroup->regions);
        subgroup->active = region->control ? next_lanes(m, region) : 0;
        subgroup->at = region->block;
        if (subgroup->active)
            return;
        subgroup->regions.count--;
        subgroup->active = subgroup->regions.count ? region->exited : 0;
        if (region->control)
            subgroup->at = code_at(m, region->control)->immediate;
        else if (subgroup->regions.count)
            select_function(m, array_last(&subgroup->regions)->function);
    }
}

static void open_region(Machine *m, Value control, Value block, uint32_t function)
{
    Subgroup *subgroup = m->subgroup;
    *array_add(m->workgroup_arena, &subgroup->regions) = (Region){control, block, function, subgroup->active, 0, 0};
}

static Region *enclosing_region(const Machine *m, Value control)
{
    Region *region = array_last(&m->subgroup->regions);
    while (region->control != control)
        region--;
    return region;
}

/* No value that a jump carries can be one that it sets, so the order of the copies is free. */
static void carry(Machine *m, Transfer transfer, Lanes lanes)
{
    for_each_lane (lane, lanes)
        for (uint32_t i = 0; i < transfer.count; i++)
            copy_operand(m, cells_of(m, transfer.before + 1 + i, lane), transfer.values[i], lane);
}

static void jump(Machine *m, const Inst *inst)
{
    Region *target = enclosing_region(m, inst_operands(inst)[0]);
    Lanes active = m->subgroup->active, leaving = inst->op == OP_EXIT ? active : 0;
    for_each_lane (lane, inst->op == OP_BREAK_IF ? active : 0)
        leaving |= scalar_operand(m, inst_operands(inst)[1], lane) << lane;
    carry(m, transfer_to_results(m->function, inst), leaving);
    carry(m, transfer_to_parameters(m->function, inst), active & ~leaving);
    target->exited |= leaving;
    *(inst->op == OP_CONTINUE ? &target->continuing : &target->waiting) |= active & ~leaving;
}

/* The cells of a value of another function that is in use. */
static Cell *foreign_cells(const Machine *m, uint32_t function, uint32_t place, uint64_t lane)
{
    return m->subgroup->frames[function] + lane * m->layouts[function].cell_count + place;
}

static void leave_function(Machine *m, const Inst *inst)
{
    Region *body = enclosing_region(m, NO_VALUE);
    body->exited |= m->subgroup->active;
    for_each_lane (lane, inst->count && body > m->subgroup->regions.items ? m->subgroup->active : 0)
        copy_operand(m, foreign_cells(m, body[-1].function, m->layouts[body[-1].function].code[body->block], lane),
                     inst->few[0], lane);
}

static void call(Machine *m, const Inst *inst)
{
    Subgroup *subgroup = m->subgroup;
    uint32_t caller = subgroup->function, callee = inst->immediate;
    select_function(m, callee); /* So that it has a frame. */
    select_function(m, caller);
    for_each_lane (lane, subgroup->active)
        for (uint32_t i = 0; i < inst->count; i++)
            copy_operand(m, foreign_cells(m, callee, m->layouts[callee].locals[i], lane), inst_operands(inst)[i], lane);
    open_region(m, NO_VALUE, subgroup->at, callee);
    select_function(m, callee);
    subgroup->at = 0;
}

static void execute_control_flow(Machine *m, const Inst *inst)
{
    if (inst->op == OP_BLOCK_PARAMETER || inst->op == OP_RESULT)
        return;
    if (inst->op == OP_CALL) {
        call(m, inst);
        return;
    }
    if (op_has(inst->op, OP_CONTROL))
        open_region(m, m->subgroup->at, NO_VALUE, m->subgroup->function);
    else if (op_has_target(inst->op))
        jump(m, inst);
    else if (inst->op == OP_RETURN)
        leave_function(m, inst);
    else if (inst->op == OP_UNREACHABLE)
        job_fail(m->module->job, WEFT_INVALID, inst->offset,
                 "an invocation has reached code that was said to be unreachable");
    else
        fail_to_interpret(m, inst);
    reconverge(m);
}

static void execute_in_lanes(Machine *m, Value value, const Inst *inst)
{
    if (op_is_subgroup(inst->op)) {
        execute_subgroup(m, value, inst);
    } else if (op_has(inst->op, OP_PURE)) {
        for_each_lane (lane, m->subgroup->active)
            execute_pure(m, value, inst, lane);
    } else if (inst->op < OP_CONSTRUCT && inst->count) {
        for_each_lane (lane, inst->op == OP_KEEP ? 0 : m->subgroup->active)
            execute_memory(m, value, inst, lane);
    } else if (inst->op != OP_BARRIER) {
        fail_to_interpret(m, inst);
    }
}

void start_subgroup(Machine *m)
{
    open_region(m, NO_VALUE, NO_VALUE, m->entry->function);
    m->subgroup->function = m->entry->function;
}

/* Copying a large value is many steps. */
static void spend_steps(Machine *m, const Inst *inst)
{
    uint64_t steps = 1 + cell_count(m, inst->op == OP_STORE ? machine_type(m, inst->few[1]) : inst->type) / 16;
    if (steps > m->steps_left)
        job_fail(m->module->job, WEFT_LIMIT, inst->offset,
                 "the shader is still running at its step limit, and may never end");
    m->steps_left -= steps;
}

void resume_subgroup(Machine *m)
{
    Subgroup *subgroup = m->subgroup;
    select_function(m, subgroup->function);
    while (subgroup->regions.count) {
        const Inst *inst = code_at(m, ++subgroup->at);
        m->module->offset = inst->offset;
        spend_steps(m, inst);
        if (inst->op < OP_ACCESS)
            execute_control_flow(m, inst);
        else
            execute_in_lanes(m, subgroup->at, inst);
        if (inst->op == OP_BARRIER && inst->immediate & BARRIER_WAIT_WORKGROUP)
            return;
    }
}
