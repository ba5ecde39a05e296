/* Fixes the overrides that size arrays at their defaults, for a target in which they cannot.
 *
 *     @n = override initially 4      =>
 *     @a = var private [f32; @n]           @a = var private [f32; 4]
 */
#include "ir/uses.h"
#include "pass/passes.h"

typedef struct LengthFixer {
    Module *module;
    Value *choices; /* By override. */
    uint8_t *seen;  /* By module-level value, and then by type. */
    bool spares_workgroup_arrays;
    const char *reason;
} LengthFixer;

static void fix_overrides_in(LengthFixer *f, Value value)
{
    const Module *module = f->module;
    const Inst *inst = module_inst(module, value);
    if (f->seen[value_index(value)])
        return;
    f->seen[value_index(value)] = true;
    for (uint32_t i = 0; i < inst->count; i++)
        fix_overrides_in(f, inst_operands(inst)[i]);
    if (inst->op != OP_OVERRIDE)
        return;
    const Override *override = &module->overrides.items[inst->immediate];
    const char *name = module_name(module, override->name);
    if (!override->initializer)
        job_fail(module->job, WEFT_UNSUPPORTED, inst->offset, "'%s' has no default, and %s; --override can set it",
                 name, f->reason);
    f->choices[inst->immediate] = OVERRIDE_DEFAULT;
    job_report(module->job, WEFT_WARNING, inst->offset, "'%s' is fixed at its default, as %s; --override can change it",
               name, f->reason);
    fix_overrides_in(f, override->initializer);
}

static void fix_lengths_in(LengthFixer *f, Type type)
{
    const Module *module = f->module;
    const TypeInfo *info = type_info(module, type);
    if (!(info->holds & (HOLDS_OVERRIDE_ARRAY | HOLDS_POINTER)) || f->seen[module->values.count + type])
        return;
    f->seen[module->values.count + type] = true;
    if (info->length)
        fix_overrides_in(f, info->length);
    if (f->spares_workgroup_arrays && info->kind == KIND_POINTER && info->space == SPACE_WORKGROUP &&
        type_info(module, info->element)->length)
        info = type_info(module, info->element);
    for (uint32_t i = 0; i < (info->kind == KIND_STRUCT ? info->count : 1); i++)
        fix_lengths_in(f, info->kind == KIND_STRUCT ? info->members[i].type : info->element);
}

void fix_array_lengths(Module *module, Arena *scratch, bool spares_workgroup_arrays, const char *reason)
{
    if (!module->overrides.count)
        return;
    LengthFixer f = {module, NEW_ZEROED(scratch, Value, module->overrides.count),
                     NEW_ZEROED(scratch, uint8_t, module->values.count + module->types.count), spares_workgroup_arrays,
                     reason};
    Words live = module_live_functions(module, scratch);
    const uint8_t *used = module_used_values(module, scratch, &live, false);
    for (uint32_t i = 0; i < module->values.count; i++)
        if (used[i])
            fix_lengths_in(&f, module->values.items[i].type);
    array_for (const uint32_t, index, &live) {
        array_for (const Inst, local, &module->functions.items[*index]->locals)
            fix_lengths_in(&f, local->type);
        array_for (const Inst, inst, &module->functions.items[*index]->code)
            fix_lengths_in(&f, inst->type);
    }
    for (uint32_t i = 0; i < module->overrides.count; i++)
        if (f.choices[i]) {
            substitute_overrides(module, scratch, f.choices);
            module->is_narrowed = true;
            return;
        }
}
