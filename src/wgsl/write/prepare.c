/* What WGSL cannot say, and which pass removes each. */
#include "ir/validate.h"
#include "text/chain.h"
#include "wgsl/write/resources.h"
#include "wgsl/write/writer.h"

static void check_vertex_shaders(Module *module, Arena *scratch)
{
    Words functions = {0};
    uint8_t *seen = NEW_ZEROED(scratch, uint8_t, module->functions.count);
    array_for (const EntryPoint, entry, &module->entry_points)
        if (entry->stage == STAGE_VERTEX) {
            module->offset = module->functions.items[entry->function]->offset;
            module_call_order(module, scratch, entry->function, seen, &functions);
        }
    OpSet ops = operations_in(module, &functions);
    if (op_set_has_family(&ops, OP_SUBGROUP_ELECT, op_is_subgroup))
        fail_unsupported(module, "subgroup operations in a vertex shader");
}

static void check_stages(Module *module, Arena *scratch)
{
    uint32_t stages = 0;
    array_for (const EntryPoint, entry, &module->entry_points) {
        module->offset = module->functions.items[entry->function]->offset;
        if (entry->stage != STAGE_VERTEX && entry->stage < STAGE_FRAGMENT)
            fail_unsupported(module, entry->stage == STAGE_GEOMETRY ? "a geometry shader" : "a tessellation shader");
        if (entry->modes & BIT(MODE_EARLY_FRAGMENT_TESTS))
            fail_unsupported(module, "early fragment tests");
        stages |= BIT(entry->stage);
    }
    if (stages & BIT(STAGE_VERTEX))
        check_vertex_shaders(module, scratch);
}

void wgsl_prepare(Module *module)
{
    OpSet lowered = wgsl_lowered_operations();
    Lowering lowering = {.only = &lowered, .has_defined_edges = true, .lower_first = lower_for_wgsl};
    Arena scratch = arena_open(module->job);
    op_set_add(&lowering.lacks, OP_MUL_HIGH);
    op_set_add(&lowering.lacks, OP_INVERSE);
    check_stages(module, &scratch);
    if (!module->is_webgpu)
        fix_array_lengths(module, &scratch, true, "in WGSL an override can size only a workgroup array");
    inline_override_expressions(module, &scratch);
    debug_validate(module, "inlining override expressions");
    specialize_pointer_parameters(module, &scratch);
    debug_validate(module, "specializing pointer parameters");
    wgsl_lower_resources(module, &scratch);
    debug_validate(module, "lowering resources");
    flatten_buffers(module, &scratch, wgsl_needs_flattening);
    debug_validate(module, "flattening buffers");
    lower_instructions(module, &scratch, &lowering);
    debug_validate(module, "lowering instructions");
    end_loops_after_kill(module, &scratch);
    debug_validate(module, "ending loops after a kill");
    unchain_ifs(module, &scratch);
    debug_validate(module, "unchaining ifs");
    lower_exits(module, &scratch);
    debug_validate(module, "lowering exits");
    move_fences_to_waits(module, &scratch);
    make_barriers_uniform(module, &scratch);
    debug_validate(module, "making barriers uniform");
    retype_memory(module, &scratch);
    arena_release(&scratch);
}
