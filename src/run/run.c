/* Runs the workgroups one after another. Within one, each subgroup runs to its next barrier in turn. */
#include "base/limits.h"
#include "ir/uses.h"
#include "pass/lower.h"
#include "run/machine.h"

enum { DEFAULT_SUBGROUP_SIZE = 32, LARGEST_SUBGROUP = 64, DEFAULT_STEP_LIMIT = 10000000 };

static void run_workgroup(Machine *m)
{
    Module *module = m->module;
    uint32_t count = (m->invocations - 1) / m->subgroup_size + 1;
    uint64_t bytes_before = m->bytes_left;
    m->shared = NEW_ZEROED(m->workgroup_arena, Address, module->globals.count);
    Subgroup *subgroups = NEW(m->workgroup_arena, Subgroup, count);
    for (uint32_t i = 0; i < count; i++) {
        m->subgroup = &subgroups[i];
        subgroups[i] = (Subgroup){.index = i,
                                  .active = low_bits(min_u32(m->subgroup_size, m->invocations - i * m->subgroup_size))};
        subgroups[i].frames = machine_allocate(m, m->workgroup_arena, module->functions.count * sizeof(Cell *));
        subgroups[i].memories = machine_allocate(m, m->workgroup_arena, module->globals.count * sizeof(uint8_t *));
        start_subgroup(m);
    }
    for (bool is_running = true; is_running;) {
        is_running = false;
        for (m->subgroup = subgroups; m->subgroup < subgroups + count; m->subgroup++) {
            resume_subgroup(m);
            is_running |= m->subgroup->regions.count != 0;
        }
    }
    m->bytes_left = bytes_before;
    m->subgroup = subgroups;
}

static void measure_workgroup(Machine *m)
{
    Module *module = m->module;
    uint64_t invocations = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        Value size = m->entry->workgroup_size[axis];
        m->workgroup_size[axis] = is_constant(module, size) ? (uint32_t)constant_lane(module, size, 0) : 0;
        invocations *= m->workgroup_size[axis];
        if (!invocations || invocations > LIMIT_RUN_INVOCATIONS)
            job_fail(module->job, WEFT_LIMIT, module->offset, "the interpreter runs workgroups of 1 to %d invocations",
                     LIMIT_RUN_INVOCATIONS);
    }
    m->invocations = (uint32_t)invocations;
    m->subgroup_size = m->dispatch->subgroup_size ? m->dispatch->subgroup_size
                       : is_constant(module, m->entry->subgroup_size)
                           ? (uint32_t)constant_lane(module, m->entry->subgroup_size, 0)
                           : DEFAULT_SUBGROUP_SIZE;
    if (!m->subgroup_size || m->subgroup_size > LARGEST_SUBGROUP)
        job_fail(module->job, WEFT_BAD_OPTION, NOWHERE, "a subgroup has from 1 to %d invocations", LARGEST_SUBGROUP);
}

/* Tells the caller what the shader may do to each buffer. */
static void report_accesses(const Machine *m)
{
    Words globals = entry_point_globals(m->module, m->arena, m->entry);
    for (size_t i = 0; m->dispatch->buffers && i < m->dispatch->buffer_count; i++) {
        weft_buffer *buffer = &m->dispatch->buffers[i];
        buffer->is_used = buffer->is_writable = false;
        array_for (const uint32_t, index, &globals) {
            const Global *global = &m->module->globals.items[*index];
            const TypeInfo *pointer = global_pointer(m->module, global);
            bool is_here = space_has_bindings(pointer->space) && global->group == buffer->slot.group &&
                           global->binding == buffer->slot.binding;
            buffer->is_used |= is_here;
            buffer->is_writable |= is_here && pointer->access & ACCESS_WRITE;
        }
    }
}

static Machine start_machine(Module *module, const weft_dispatch *dispatch, Arena *arena, Arena *workgroup_arena)
{
    Lowering lowering = {.has_defined_edges = true, .expand = expand_instruction};
    op_set_add(&lowering.lacks, OP_UNIFORM_LOAD);
    lower_instructions(module, arena, &lowering);
    Machine m = {.module = module,
                 .dispatch = dispatch,
                 .entry = module->entry_points.items,
                 .arena = arena,
                 .workgroup_arena = workgroup_arena,
                 .steps_left = dispatch->step_limit ? dispatch->step_limit : DEFAULT_STEP_LIMIT,
                 .bytes_left = LIMIT_RUN_MEMORY};
    m.cell_counts = NEW_ZEROED(arena, uint32_t, module->types.count);
    m.part_cells = NEW_ZEROED(arena, uint32_t *, module->types.count);
    m.constants = NEW_ZEROED(arena, Cell *, module->values.count);
    m.layouts = NEW_ZEROED(arena, FrameLayout, module->functions.count);
    module->offset = module->functions.items[m.entry->function]->offset;
    measure_workgroup(&m);
    return m;
}

void run_dispatch(Module *module, const weft_dispatch *dispatch)
{
    Arena arena = arena_open(module->job), workgroup_arena = arena_open(module->job);
    Machine m = start_machine(module, dispatch, &arena, &workgroup_arena);
    report_accesses(&m);
    const uint32_t *count = dispatch->workgroup_count;
    uint32_t *id = m.workgroup_id;
    for (id[2] = 0; id[2] < max_u32(count[2], 1); id[2]++)
        for (id[1] = 0; id[1] < max_u32(count[1], 1); id[1]++)
            for (id[0] = 0; id[0] < max_u32(count[0], 1); id[0]++) {
                run_workgroup(&m);
                arena_release(&workgroup_arena);
            }
    arena_release(&arena);
}

uint8_t *const *run_alone(Module *module, Arena *arena, uint64_t step_limit)
{
    const weft_dispatch dispatch = {.step_limit = step_limit, .subgroup_size = 1};
    Machine m = start_machine(module, &dispatch, arena, arena);
    run_workgroup(&m);
    return m.subgroup->memories;
}
