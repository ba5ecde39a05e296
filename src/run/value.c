/* Where values live, and the pure operations on them. */
#include "base/limits.h"
#include "run/machine.h"

void fail_to_interpret(const Machine *m, const Inst *inst)
{
    job_fail(m->module->job, WEFT_UNSUPPORTED, inst->offset, "the interpreter cannot do '%s'", op_table[inst->op].name);
}

static void require_room(const Machine *m, uint64_t size)
{
    if (size > m->bytes_left)
        job_fail(m->module->job, WEFT_LIMIT, m->module->offset, "running this needs more than %d MiB",
                 LIMIT_RUN_MEMORY >> 20);
}

void *machine_allocate(Machine *m, Arena *arena, uint64_t size)
{
    require_room(m, size);
    m->bytes_left -= size;
    return arena_zeroed(arena, (size_t)size);
}

static uint64_t count_cells(Machine *m, Type type)
{
    const TypeInfo *info = type_info(m->module, type);
    if (info->kind == KIND_POINTER && info->space != SPACE_DEVICE)
        return ADDRESS_CELLS;
    if (info->kind > KIND_STRUCT)
        job_fail(m->module->job, WEFT_UNSUPPORTED, m->module->offset,
                 "the interpreter has no images, samplers or buffer addresses");
    if (info->kind != KIND_STRUCT)
        return (uint64_t)info->count * cell_count(m, info->element);
    uint64_t count = 0;
    m->part_cells[type] = NEW(m->arena, uint32_t, info->count);
    for (uint32_t i = 0; i < info->count; i++) {
        m->part_cells[type][i] = (uint32_t)count;
        count += cell_count(m, info->members[i].type);
    }
    return count;
}

uint32_t cell_count(Machine *m, Type type)
{
    if (type < FIXED_TYPE_COUNT)
        return type ? type_lanes(type) : 0;
    if (!m->cell_counts[type]) {
        uint64_t count = count_cells(m, type);
        require_room(m, count * sizeof(Cell));
        m->cell_counts[type] = (uint32_t)count;
    }
    return m->cell_counts[type];
}

static uint32_t part_cell(Machine *m, Type type, uint32_t index)
{
    const TypeInfo *info = type_info(m->module, type);
    if (info->kind != KIND_STRUCT)
        return index * cell_count(m, info->element);
    cell_count(m, type);
    return m->part_cells[type][index];
}

static uint32_t *place_values(Machine *m, const Insts *insts, uint64_t *count)
{
    uint32_t *places = NEW(m->arena, uint32_t, insts->count);
    for (uint32_t i = 0; i < insts->count; i++) {
        m->module->offset = insts->items[i].offset;
        places[i] = (uint32_t)*count;
        *count += cell_count(m, insts->items[i].type);
        require_room(m, *count * sizeof(Cell));
    }
    return places;
}

static void allocate_variables(Machine *m)
{
    for (uint32_t i = m->function->parameter_count; i < m->function->locals.count; i++) {
        uint32_t size = pointee_info(m->module, m->function->locals.items[i].type)->size;
        uint8_t *memory = machine_allocate(m, m->workgroup_arena, (uint64_t)size * m->subgroup_size);
        for (uint32_t lane = 0; lane < m->subgroup_size; lane++) {
            Address address = {.memory = memory + (size_t)lane * size, .end = size};
            memcpy(cells_of(m, VALUE_LOCAL | i, lane), &address, sizeof address);
        }
    }
}

void select_function(Machine *m, uint32_t function)
{
    FrameLayout *layout = &m->layouts[function];
    Cell **frame = &m->subgroup->frames[function];
    m->subgroup->function = function;
    m->function = m->module->functions.items[function];
    m->layout = layout;
    if (!layout->code) {
        uint64_t count = 0;
        layout->locals = place_values(m, &m->function->locals, &count);
        layout->code = place_values(m, &m->function->code, &count);
        layout->cell_count = (uint32_t)count;
    }
    bool is_new = !*frame;
    if (is_new)
        *frame =
            machine_allocate(m, m->workgroup_arena, (uint64_t)layout->cell_count * m->subgroup_size * sizeof(Cell));
    m->frame = *frame;
    if (is_new)
        allocate_variables(m);
}

/* The cells start as zeros, which is also what an undefined value is here. */
static void spell_constant(Machine *m, Value value, Cell *cells)
{
    const Inst *inst = module_inst(m->module, value);
    if (inst->op == OP_CONSTANT)
        *cells = inst->bits;
    else if (inst->op > OP_UNDEF)
        fail_to_interpret(m, inst);
    for (uint32_t i = 0; i < inst->count; i++)
        spell_constant(m, inst_operands(inst)[i], cells + part_cell(m, inst->type, i));
}

const Cell *module_cells(Machine *m, Value value, uint64_t lane, Cell scratch[ADDRESS_CELLS])
{
    const Inst *inst = module_inst(m->module, value);
    if (inst->op == OP_GLOBAL) {
        Address address = global_address(m, inst->immediate, lane);
        return memcpy(scratch, &address, sizeof address);
    }
    Cell **cells = &m->constants[value_index(value)];
    if (!*cells) {
        *cells = machine_allocate(m, m->arena, cell_count(m, inst->type) * sizeof(Cell));
        spell_constant(m, value, *cells);
    }
    return *cells;
}

static Datum shaped_datum(const Module *module, Type type)
{
    const TypeInfo *info = type_info(module, type);
    return type_is_basic(type) ? (Datum){.column = type, .columns = 1}
                               : (Datum){.column = info->element, .columns = info->count};
}

void combine(Op op, Type type, Cell *accumulated, const Cell *operand)
{
    Datum pair[2] = {{.column = type, .columns = 1}, {.column = type, .columns = 1}}, result = pair[0];
    memcpy(pair[0].lanes, accumulated, type_lanes(type) * sizeof(Cell));
    memcpy(pair[1].lanes, operand, type_lanes(type) * sizeof(Cell));
    evaluate(op, 0, pair, 2, &result);
    memcpy(accumulated, result.lanes, type_lanes(type) * sizeof(Cell));
}

static void copy_part(Machine *m, Cell *result, const Inst *inst, uint64_t index, uint64_t lane)
{
    Cell scratch[ADDRESS_CELLS];
    Type whole = machine_type(m, inst->few[0]);
    uint32_t last = type_info(m->module, whole)->count - 1;
    const Cell *cells = operand_cells(m, inst->few[0], lane, scratch);
    memcpy(result, cells + part_cell(m, whole, index > last ? last : (uint32_t)index),
           cell_count(m, inst->type) * sizeof(Cell));
}

void execute_pure(Machine *m, Value value, const Inst *inst, uint64_t lane)
{
    const Value *operands = inst_operands(inst);
    Cell *result = cells_of(m, value, lane);
    switch (inst->op) {
    case OP_CONSTRUCT:
        for (uint32_t i = 0; i < inst->count; result += cell_count(m, machine_type(m, operands[i++])))
            copy_operand(m, result, operands[i], lane);
        return;
    case OP_INSERT:
        copy_operand(m, result, operands[0], lane);
        copy_operand(m, result + part_cell(m, inst->type, inst->immediate), operands[1], lane);
        return;
    case OP_EXTRACT: copy_part(m, result, inst, inst->immediate, lane); return;
    case OP_INDEX: copy_part(m, result, inst, scalar_operand(m, operands[1], lane), lane); return;
    default: break;
    }
    Datum in[4], out = shaped_datum(m->module, inst->type);
    for (uint32_t i = 0; i < inst->count; i++) {
        in[i] = shaped_datum(m->module, machine_type(m, operands[i]));
        copy_operand(m, in[i].lanes, operands[i], lane);
    }
    evaluate(inst->op, inst->immediate, in, inst->count, &out);
    memcpy(result, out.lanes, cell_count(m, inst->type) * sizeof(Cell));
}
