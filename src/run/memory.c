/* Globals, addresses, loads, stores and atomics. Memory is little-endian, and a bool takes four bytes. */
#include "run/machine.h"

static Address part_address(const Module *module, Address address, Type type, uint64_t index)
{
    const TypeInfo *info = type_info(module, type);
    uint64_t step;
    if (info->kind == KIND_STRUCT) {
        const Member *member = &info->members[index];
        step = member->offset;
        address.matrix_stride = member->matrix_stride;
        address.is_row_major = member->is_row_major;
    } else {
        step =
            (index > UINT32_MAX ? UINT32_MAX : index) * part_stride(info, address.matrix_stride, address.is_row_major);
    }
    /* An address that has left its memory stays outside it. */
    address.offset = step > address.end - address.offset ? address.end : address.offset + step;
    return address;
}

/* Moves a value between cells and memory, and returns the cells after it. Padding is not touched. */
static Cell *transfer(Machine *m, Address address, Type type, Cell *cells, bool is_store)
{
    const TypeInfo *info = type_info(m->module, type);
    if (info->kind != KIND_SCALAR) {
        for (uint32_t i = 0; i < info->count && cell_count(m, type); i++)
            cells =
                transfer(m, part_address(m->module, address, type, i), type_part(m->module, type, i), cells, is_store);
        return cells;
    }
    uint32_t size = address.end - address.offset < info->size ? 0 : info->size;
    if (!is_store)
        *cells = 0;
    for (uint32_t byte = 0; byte < size; byte++)
        if (is_store)
            address.memory[address.offset + byte] = (uint8_t)(*cells >> 8 * byte);
        else
            *cells |= (Cell)address.memory[address.offset + byte] << 8 * byte;
    return cells + 1;
}

static void builtin_value(const Machine *m, Builtin builtin, uint32_t lane, Cell value[4])
{
    uint32_t index = m->subgroup->index * m->subgroup_size + lane, rest = index;
    for (uint32_t axis = 0; axis < 3; rest /= m->workgroup_size[axis++]) {
        uint32_t local = rest % m->workgroup_size[axis];
        switch (builtin) {
        case BUILTIN_NUM_WORKGROUPS: value[axis] = max_u32(m->dispatch->workgroup_count[axis], 1); break;
        case BUILTIN_WORKGROUP_ID: value[axis] = m->workgroup_id[axis]; break;
        case BUILTIN_LOCAL_INVOCATION_ID: value[axis] = local; break;
        case BUILTIN_GLOBAL_INVOCATION_ID: value[axis] = m->workgroup_id[axis] * m->workgroup_size[axis] + local; break;
        case BUILTIN_LOCAL_INVOCATION_INDEX: value[axis] = index; break;
        case BUILTIN_SUBGROUP_SIZE: value[axis] = m->subgroup_size; break;
        case BUILTIN_SUBGROUP_INVOCATION_ID: value[axis] = lane; break;
        case BUILTIN_NUM_SUBGROUPS: value[axis] = (m->invocations - 1) / m->subgroup_size + 1; break;
        case BUILTIN_SUBGROUP_ID: value[axis] = m->subgroup->index; break;
        default:
            job_fail(m->module->job, WEFT_UNSUPPORTED, m->module->offset, "the interpreter has no input '%s'",
                     builtin_names[builtin]);
        }
    }
}

static uint8_t *allocate_private(Machine *m, const Global *global, const TypeInfo *pointer)
{
    uint32_t size = type_info(m->module, pointer->element)->size;
    uint8_t *memory = machine_allocate(m, m->workgroup_arena, (uint64_t)size * m->subgroup_size);
    for (uint32_t lane = 0; lane < m->subgroup_size; lane++) {
        Address address = {.memory = memory + (size_t)lane * size, .end = size};
        Cell value[ADDRESS_CELLS + 4] = {0};
        if (pointer->space == SPACE_INPUT && type_is_basic(pointer->element)) {
            builtin_value(m, global->varying.builtin, lane, value);
            transfer(m, address, pointer->element, value, true);
        } else if (global->initializer) {
            transfer(m, address, pointer->element, (Cell *)module_cells(m, global->initializer, lane, value), true);
        }
    }
    return memory;
}

static Address bind_buffer(const Machine *m, const Global *global, const TypeInfo *pointer)
{
    const weft_dispatch *dispatch = m->dispatch;
    Job *job = m->module->job;
    const char *name = module_name(m->module, global->name);
    if (global->flags & GLOBAL_ARRAYED)
        job_fail(job, WEFT_UNSUPPORTED, m->module->offset, "the interpreter has no arrays of buffers");
    if (pointer->space == SPACE_IMMEDIATE && dispatch->push_constants)
        return (Address){.memory = (uint8_t *)dispatch->push_constants, .end = dispatch->push_constant_size};
    if (pointer->space == SPACE_IMMEDIATE)
        job_fail(job, WEFT_BAD_OPTION, m->module->offset,
                 "the shader uses the push constants '%s', and none were given", name);
    for (weft_buffer *buffer = dispatch->buffers; buffer && buffer < dispatch->buffers + dispatch->buffer_count;
         buffer++)
        if (buffer->slot.group == global->group && buffer->slot.binding == global->binding && buffer->data)
            return (Address){.memory = buffer->data, .end = buffer->size};
    job_fail(job, WEFT_BAD_OPTION, m->module->offset, "the shader uses '%s' at %u:%u, and no buffer was given there",
             name, global->group, global->binding);
}

Address global_address(Machine *m, uint32_t index, uint64_t lane)
{
    const Global *global = &m->module->globals.items[index];
    const TypeInfo *pointer = global_pointer(m->module, global);
    uint32_t size = type_info(m->module, pointer->element)->size;
    Address *shared = &m->shared[index];
    if (!shared->memory && space_has_layout(pointer->space)) {
        *shared = bind_buffer(m, global, pointer);
        if (!type_holds(m->module, pointer->element, HOLDS_RUNTIME_ARRAY) && global->flags & GLOBAL_OPAQUE &&
            size < shared->end)
            shared->end = size;
    } else if (!shared->memory && pointer->space == SPACE_WORKGROUP) {
        *shared = (Address){.memory = machine_allocate(m, m->workgroup_arena, size), .end = size};
    }
    if (shared->memory)
        return *shared;
    uint8_t **memory = &m->subgroup->memories[index];
    if (!*memory)
        *memory = allocate_private(m, global, pointer);
    return (Address){.memory = *memory + lane * size, .end = size};
}

static uint64_t length_at(const Module *module, Address address, Type type)
{
    const TypeInfo *info = type_info(module, type);
    return info->count ? info->count : (address.end - address.offset) / max_u32(info->stride, 1);
}

static Address accessed(Machine *m, const Inst *inst, Address base, Type pointee, uint64_t lane)
{
    const Value *operands = inst_operands(inst);
    Cell index = scalar_operand(m, operands[1], lane);
    if (inst->op == OP_ACCESS) {
        uint64_t length = length_at(m->module, base, pointee);
        return part_address(m->module, base, pointee,
                            inst->flags & INST_DEFINED && length && index >= length ? length - 1 : index);
    }
    Address view =
        part_address(m->module, base, pointee, index & ~(Cell)(pointee_info(m->module, inst->type)->align - 1));
    if (inst->count == 3 && scalar_operand(m, operands[2], lane) < view.end - view.offset)
        view.end = view.offset + scalar_operand(m, operands[2], lane);
    return view;
}

static void execute_atomic(Machine *m, Value value, const Inst *inst, Address address, uint64_t lane)
{
    static const Op arithmetic[] = {OP_ADD, OP_SUB, OP_MIN, OP_MAX, OP_AND, OP_OR, OP_XOR};
    const Value *operands = inst_operands(inst);
    Type type = type_info(m->module, machine_type(m, operands[0]))->element;
    Cell old = 0, stored = scalar_operand(m, operands[inst->count - 1], lane);
    transfer(m, address, type, &old, false);
    bool is_exchanged = inst->count < 3 || old == scalar_operand(m, operands[1], lane);
    if (inst->op >= OP_ATOMIC_ADD && inst->op <= OP_ATOMIC_XOR) {
        Cell operand = stored;
        stored = old;
        combine(arithmetic[inst->op - OP_ATOMIC_ADD], type, &stored, &operand);
    }
    if (is_exchanged)
        transfer(m, address, type, &stored, true);
    if (inst->op == OP_ATOMIC_TRY_EXCHANGE)
        *cells_of(m, value + 2, lane) = is_exchanged;
    if (inst->op != OP_ATOMIC_STORE)
        *cells_of(m, value + (inst->op == OP_ATOMIC_TRY_EXCHANGE), lane) = old;
}

void execute_memory(Machine *m, Value value, const Inst *inst, uint64_t lane)
{
    Cell scratch[ADDRESS_CELLS];
    Value pointer = inst_operands(inst)[0];
    Type pointee = type_info(m->module, machine_type(m, pointer))->element;
    Address address;
    memcpy(&address, operand_cells(m, pointer, lane, scratch), sizeof address);
    switch (inst->op) {
    case OP_ACCESS:
    case OP_VIEW:
        address = accessed(m, inst, address, pointee, lane);
        memcpy(cells_of(m, value, lane), &address, sizeof address);
        break;
    case OP_ARRAY_LENGTH: *cells_of(m, value, lane) = (uint32_t)length_at(m->module, address, pointee); break;
    case OP_LOAD:
    case OP_ATOMIC_LOAD:
    case OP_UNIFORM_LOAD: transfer(m, address, pointee, cells_of(m, value, lane), false); break;
    case OP_STORE: transfer(m, address, pointee, (Cell *)operand_cells(m, inst->few[1], lane, scratch), true); break;
    default:
        if (!op_is_atomic(inst->op))
            fail_to_interpret(m, inst);
        execute_atomic(m, value, inst, address, lane);
    }
}
