/* What WGSL cannot say, and which pass removes each. */
#include "ir/validate.h"
#include "text/chain.h"
#include "wgsl/write/resources.h"
#include "wgsl/write/writer.h"

static void check_stages(Module *module, Arena *scratch)
{
    array_for (const EntryPoint, entry, &module->entry_points) {
        module->offset = module->functions.items[entry->function]->offset;
        if (entry->stage != STAGE_VERTEX && entry->stage < STAGE_FRAGMENT)
            fail_unsupported(module, entry->stage == STAGE_GEOMETRY ? "a geometry shader" : "a tessellation shader");
        if (entry->modes & BIT(MODE_EARLY_FRAGMENT_TESTS))
            fail_unsupported(module, "early fragment tests");
    }
    Words functions = module_stage_functions(module, scratch, BIT(STAGE_VERTEX));
    OpSet ops = operations_in(module, &functions);
    if (functions.count && op_set_has_family(&ops, OP_SUBGROUP_ELECT, op_is_subgroup)) {
        module->offset = module->functions.items[*array_last(&functions)]->offset;
        fail_unsupported(module, "subgroup operations in a vertex shader");
    }
}

void wgsl_prepare(Module *module)
{
    OpSet lowered = wgsl_lowered_operations();
    Lowering lowering = {.only = &lowered, .has_defined_edges = true, .lower_first = lower_for_wgsl};
    Arena scratch = arena_open(module->job);
    op_set_add(&lowering.lacks, OP_IS_NAN); /* For lower_for_text to know. lower_for_wgsl expands it. */
    check_stages(module, &scratch);
    if (!module->is_webgpu)
        fix_array_lengths(module, &scratch, true, "in WGSL an override can size only a workgroup array");
    RUN_PASS(inline_override_expressions, module, &scratch);
    RUN_PASS(specialize_pointer_parameters, module, &scratch);
    RUN_PASS(wgsl_lower_resources, module, &scratch);
    RUN_PASS(flatten_buffers, module, &scratch, wgsl_needs_flattening);
    RUN_PASS(lower_instructions, module, &scratch, &lowering);
    RUN_PASS(end_loops_after_kill, module, &scratch);
    RUN_PASS(unchain_ifs, module, &scratch);
    RUN_PASS(lower_exits, module, &scratch);
    move_fences_to_waits(module, &scratch);
    RUN_PASS(make_barriers_uniform, module, &scratch);
    retype_memory(module, &scratch);
    arena_release(&scratch);
}
