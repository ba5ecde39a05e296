/* What WGSL cannot say, and which pass removes each. */
#include "ir/validate.h"
#include "text/chain.h"
#include "wgsl/write/resources.h"
#include "wgsl/write/writer.h"

static void check_operations(Module *module, Arena *scratch, Stage stage)
{
    Words functions = {0};
    uint8_t *seen = NEW_ZEROED(scratch, uint8_t, module->functions.count);
    array_for (const EntryPoint, entry, &module->entry_points)
        if (entry->stage == stage) {
            module->offset = module->functions.items[entry->function]->offset;
            module_call_order(module, scratch, entry->function, seen, &functions);
        }
    OpSet ops = operations_in(module, &functions);
    if (op_set_has(&ops, OP_DISCARD) || op_set_has(&ops, OP_KILL))
        fail_unsupported(module, "a discard outside a fragment shader");
    if (op_set_has_family(&ops, OP_DPDX, op_is_derivative))
        fail_unsupported(module, "derivatives outside a fragment shader");
    if (stage == STAGE_VERTEX && op_set_has_family(&ops, OP_SUBGROUP_ELECT, op_is_subgroup))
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
    for (uint32_t rest = stages & ~BIT(STAGE_FRAGMENT); rest; rest &= rest - 1)
        check_operations(module, scratch, lowest_bit(rest));
}

static void fix_overrides_in(Module *module, Value value, Value *choices, uint8_t *seen)
{
    const Inst *inst = module_inst(module, value);
    if (seen[value_index(value)])
        return;
    seen[value_index(value)] = true;
    for (uint32_t i = 0; i < inst->count; i++)
        fix_overrides_in(module, inst_operands(inst)[i], choices, seen);
    if (inst->op != OP_OVERRIDE)
        return;
    const Override *override = &module->overrides.items[inst->immediate];
    choices[inst->immediate] = OVERRIDE_DEFAULT;
    job_report(module->job, WEFT_WARNING, inst->offset,
               "'%s' is fixed at its default, as in WGSL an override can size only a workgroup array; --override can "
               "change it",
               module_name(module, override->name));
    if (override->initializer)
        fix_overrides_in(module, override->initializer, choices, seen);
}

/* Counts a use of a type that is not as a whole workgroup variable. */
static void fix_lengths_in(Module *module, Type type, Value *choices, uint8_t *seen)
{
    const TypeInfo *info = type_info(module, type);
    if (!(info->holds & (HOLDS_OVERRIDE_ARRAY | HOLDS_POINTER)) || seen[module->values.count + type])
        return;
    seen[module->values.count + type] = true;
    if (info->length)
        fix_overrides_in(module, info->length, choices, seen);
    if (info->kind == KIND_POINTER && info->space == SPACE_WORKGROUP && type_info(module, info->element)->length)
        info = type_info(module, info->element);
    for (uint32_t i = 0; i < (info->kind == KIND_STRUCT ? info->count : 1); i++)
        fix_lengths_in(module, info->kind == KIND_STRUCT ? info->members[i].type : info->element, choices, seen);
}

static void fix_array_lengths(Module *module, Arena *scratch)
{
    if (!module->overrides.count || module->is_webgpu)
        return;
    Value *choices = NEW_ZEROED(scratch, Value, module->overrides.count);
    uint8_t *seen = NEW_ZEROED(scratch, uint8_t, module->values.count + module->types.count);
    Words live = module_live_functions(module, scratch);
    const uint8_t *used = module_used_values(module, scratch, &live, false);
    for (uint32_t i = 0; i < module->values.count; i++)
        if (used[i])
            fix_lengths_in(module, module->values.items[i].type, choices, seen);
    array_for (const uint32_t, index, &live) {
        array_for (const Inst, local, &module->functions.items[*index]->locals)
            fix_lengths_in(module, local->type, choices, seen);
        array_for (const Inst, inst, &module->functions.items[*index]->code)
            fix_lengths_in(module, inst->type, choices, seen);
    }
    for (uint32_t i = 0; i < module->overrides.count; i++)
        if (choices[i]) {
            substitute_overrides(module, scratch, choices);
            module->is_narrowed = true;
            return;
        }
}

void wgsl_prepare(Module *module)
{
    OpSet lowered = wgsl_lowered_operations();
    Lowering lowering = {.only = &lowered, .has_defined_edges = true, .lower_first = lower_for_wgsl};
    Arena scratch = arena_open(module->job);
    op_set_add(&lowering.lacks, OP_MUL_HIGH);
    op_set_add(&lowering.lacks, OP_INVERSE);
    check_stages(module, &scratch);
    fix_array_lengths(module, &scratch);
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
