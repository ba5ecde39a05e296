
#include "pass/freeze.h"

#include "ir/constant.h"
#include "ir/uses.h"
#include "pass/passes.h"

typedef enum Verdict { UNKNOWN, EXPRESSIBLE, INEXPRESSIBLE, FROZEN } Verdict;

typedef struct Freezer {
    Module *module;
    const FreezingRules *rules;
    Value *choices;
    uint8_t *verdicts; /* By module-level value. */
    bool has_choice;
} Freezer;

static const Override *as_override(const Module *module, const Inst *inst)
{
    return inst->op == OP_OVERRIDE ? &module->overrides.items[inst->immediate] : NULL;
}

static bool is_expressible(Freezer *f, Value value)
{
    const Inst *inst = module_inst(f->module, value);
    const Override *override = as_override(f->module, inst);
    uint8_t *verdict = &f->verdicts[value_index(value)];
    if (inst->op <= OP_UNDEF)
        return true;
    if (*verdict == UNKNOWN) {
        bool is_so = override ? !override->initializer || is_expressible(f, override->initializer)
                              : f->rules->has_constant_form(f->module, inst);
        for (uint32_t i = 0; is_so && i < inst->count; i++)
            is_so = is_expressible(f, inst_operands(inst)[i]);
        *verdict = is_so ? EXPRESSIBLE : INEXPRESSIBLE;
    }
    return *verdict != INEXPRESSIBLE;
}

static void freeze(Freezer *f, Value value, const char *reason)
{
    Module *module = f->module;
    const Inst *inst = module_inst(module, value);
    const Override *override = as_override(module, inst);
    if (inst->op <= OP_UNDEF || f->verdicts[value_index(value)] == FROZEN)
        return;
    f->verdicts[value_index(value)] = FROZEN;
    for (uint32_t i = 0; i < inst->count; i++)
        freeze(f, inst_operands(inst)[i], reason);
    if (!override)
        return;
    const char *name = module_name(module, override->name);
    if (!override->initializer)
        job_fail(module->job, WEFT_UNSUPPORTED, inst->offset, "'%s' needs a value from --override, as %s", name,
                 reason);
    if (is_constant(module, override->initializer))
        job_report(module->job, WEFT_WARNING, inst->offset, "'%s' is fixed at its default, as %s", name, reason);
    f->has_choice = true;
    f->choices[inst->immediate] = OVERRIDE_DEFAULT;
    freeze(f, override->initializer, reason);
}

static void require_expressible(Freezer *f, Value size)
{
    if (!is_expressible(f, size))
        freeze(f, size, job_format(f->module->job, "%s cannot compute the size that it decides", f->rules->language));
}

/* A specialization constant's default is a number, so an override whose default is computed simply follows it. */
static void follow_computed_default(Freezer *f, const Override *override)
{
    Module *module = f->module;
    if (!override->initializer || is_constant(module, override->initializer))
        return;
    f->has_choice = true;
    f->choices[override - module->overrides.items] = OVERRIDE_DEFAULT;
    if (override->is_id_explicit)
        job_report(module->job, WEFT_WARNING, module_inst(module, override->value)->offset,
                   "'%s' follows the overrides in its default, so only --override can set it",
                   module_name(module, override->name));
}

const Override *plain_override(const Module *module, Value value)
{
    const Inst *inst = module_inst(module, value);
    bool is_conversion = inst->op == OP_BITCAST ||
                         (inst->op == OP_CONVERT && type_in(module_inst(module, inst->few[0])->type, CLASS_WORD));
    const Override *override = as_override(module, is_conversion ? module_inst(module, inst->few[0]) : inst);
    return override && (!override->initializer || is_constant(module, override->initializer)) ? override : NULL;
}

static void settle_workgroup_sizes(Freezer *f)
{
    const EntryPoint *first = NULL;
    bool are_alike = true;
    array_for (const EntryPoint, entry, &f->module->entry_points) {
        if (entry->stage != STAGE_COMPUTE)
            continue;
        first = first ? first : entry;
        are_alike &= memcmp(first->workgroup_size, entry->workgroup_size, sizeof entry->workgroup_size) == 0;
    }
    array_for (const EntryPoint, entry, &f->module->entry_points)
        for (uint32_t axis = 0; entry->stage == STAGE_COMPUTE && axis < 3; axis++)
            if (f->rules->needs_plain_workgroup_size && !plain_override(f->module, entry->workgroup_size[axis]))
                freeze(f, entry->workgroup_size[axis], "the target cannot compute a workgroup's size");
            else if (are_alike)
                require_expressible(f, entry->workgroup_size[axis]);
            else
                freeze(f, entry->workgroup_size[axis],
                       "Vulkan 1.1 can specialize only one workgroup size in a module (-e picks one entry point)");
}

void freeze_overrides(Module *module, Arena *scratch, const FreezingRules *rules)
{
    if (!module->overrides.count)
        return;
    Freezer f = {.module = module,
                 .rules = rules,
                 .choices = NEW_ZEROED(scratch, Value, module->overrides.count),
                 .verdicts = NEW_ZEROED(scratch, uint8_t, module->values.count)};
    Words live = module_live_functions(module, scratch);
    const uint8_t *used = module_used_values(module, scratch, &live, false);
    array_for (const Override, override, &module->overrides)
        if (used[value_index(override->value)])
            follow_computed_default(&f, override);
    for (Type type = FIXED_TYPE_COUNT; type < module->types.count; type++)
        if (type_info(module, type)->length && used[module->values.count + type])
            require_expressible(&f, type_info(module, type)->length);
    settle_workgroup_sizes(&f);
    if (f.has_choice)
        substitute_overrides(module, scratch, f.choices);
}
