/* What WGSL cannot say, and which pass removes each. */
#include "ir/validate.h"
#include "wgsl/write/resources.h"
#include "wgsl/write/writer.h"

static void check_stages(Module *module)
{
    array_for (const EntryPoint, entry, &module->entry_points) {
        module->offset = module->functions.items[entry->function]->offset;
        if (entry->stage != STAGE_VERTEX && entry->stage < STAGE_FRAGMENT)
            fail_unsupported(module, entry->stage == STAGE_GEOMETRY ? "a geometry shader" : "a tessellation shader");
        if (entry->modes & BIT(MODE_EARLY_FRAGMENT_TESTS))
            fail_unsupported(module, "early fragment tests");
    }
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
    Lowering lowering = {.has_defined_edges = true, .lower_first = lower_for_wgsl};
    Arena scratch = arena_open(module->job);
    op_set_add(&lowering.lacks, OP_MUL_HIGH);
    op_set_add(&lowering.lacks, OP_INVERSE);
    check_stages(module);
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
    lower_exits(module, &scratch);
    debug_validate(module, "lowering exits");
    make_barriers_uniform(module, &scratch);
    debug_validate(module, "making barriers uniform");
    retype_memory(module, &scratch);
    arena_release(&scratch);
}
