/* Overrides as specialization constants. Code computes what it needs from them as it runs; only a size must be a
 * constant expression, and SPIR-V has those just for integers and bools. What it cannot say is fixed beforehand. */
#include "pass/passes.h"
#include "spirv/write/writer.h"

static bool has_constant_form(const Module *module, const Inst *inst)
{
    const uint32_t scalars = CLASS_WORD | CLASS_BOOL;
    if (!type_is_scalar(inst->type) || !type_in(inst->type, scalars))
        return false;
    Type operand = module_inst(module, inst_operands(inst)[0])->type;
    bool is_arithmetic = (inst->op >= OP_CONVERT && inst->op <= OP_GE) || inst->op == OP_MIN || inst->op == OP_MAX;
    return is_arithmetic && type_is_scalar(operand) && type_in(operand, scalars);
}

static Id constant_op(Writer *w, SpvOp opcode, Type type, const Id *operands, uint32_t count)
{
    uint32_t words[6] = {type_id(w, type), 0, opcode};
    words[1] = new_id(w);
    memcpy(words + 3, operands, count * sizeof(Id));
    append_instruction(w, &w->declarations, SpvOpSpecConstantOp, words, 3 + count);
    return words[1];
}

static Id constant_conversion(Writer *w, Type to, Type from, Id operand)
{
    Module *module = w->module;
    Id zero = module_id(w, constant_zero(module, to == TYPE_BOOL ? from : to));
    if (from == TYPE_BOOL)
        return constant_op(w, SpvOpSelect, to, (Id[]){operand, module_id(w, constant_integer(module, to, 1)), zero}, 3);
    return constant_op(w, to == TYPE_BOOL ? SpvOpINotEqual : SpvOpIAdd, to, (Id[]){operand, zero}, 2);
}

Id write_constant_expression(Writer *w, const Inst *inst)
{
    if (!has_constant_form(w->module, inst))
        job_fail(w->job, WEFT_UNSUPPORTED, inst->offset, "SPIR-V has no constant form of '%s'",
                 op_table[inst->op].name);
    Id ids[3] = {0};
    for (uint32_t i = 0; i < inst->count; i++)
        ids[i] = module_id(w, inst_operands(inst)[i]);
    Type operand = module_inst(w->module, inst_operands(inst)[0])->type;
    switch (inst->op) {
    case OP_CONVERT:
    case OP_BITCAST: return constant_conversion(w, inst->type, operand, ids[0]);
    case OP_MIN:
    case OP_MAX:
        ids[2] = constant_op(w, core_opcode(inst->op == OP_MIN ? OP_GT : OP_LT, operand), TYPE_BOOL, ids, 2);
        /* fall through */
    case OP_SELECT: return constant_op(w, SpvOpSelect, inst->type, (Id[]){ids[2], ids[1], ids[0]}, 3);
    default: return constant_op(w, core_opcode(inst->op, operand), inst->type, ids, inst->count);
    }
}

Id array_length_id(Writer *w, Value length)
{
    Module *module = w->module;
    const Inst *inst = module_inst(module, length);
    Value initializer = inst->op == OP_OVERRIDE ? module->overrides.items[inst->immediate].initializer : NO_VALUE;
    if (inst->op != OP_OVERRIDE || (initializer && constant_lane_integer(module, initializer, 0) > 0))
        return module_id(w, length);
    /* The module must be valid as it stands, before the host has given the length its real value. */
    Builder b = {.module = module};
    return module_id(w, build_with(&b, OP_MAX, length, 1));
}

typedef enum Verdict { UNKNOWN, EXPRESSIBLE, INEXPRESSIBLE, FROZEN } Verdict;

typedef struct Freezer {
    Module *module;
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
                              : has_constant_form(f->module, inst);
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
        freeze(f, size, "SPIR-V cannot compute the size that it decides");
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
            if (are_alike)
                require_expressible(f, entry->workgroup_size[axis]);
            else
                freeze(f, entry->workgroup_size[axis],
                       "Vulkan 1.1 can specialize only one workgroup size in a module (-e picks one entry point)");
}

void spirv_freeze_overrides(Module *module, Arena *scratch)
{
    if (!module->overrides.count)
        return;
    Freezer f = {.module = module,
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
