/* Finds the user registers that the output depends on, for an emulator's cache key. */
#include "ir/uses.h"
#include "rdna/memory.h"

typedef struct Uses {
    const Reader *r;
    const uint8_t *values;
    bool is_read[SCALAR_REGISTERS];
    Map push_words;
} Uses;

static bool is_used(const Uses *uses, Value global)
{
    return global && uses->values[value_index(global)];
}

static bool is_set_used(const Uses *uses, uint32_t set)
{
    for (uint32_t i = 0; i < uses->r->program->descriptors.count; i++) {
        const Binding *binding = &uses->r->memory->bindings[i];
        if (binding->descriptor->set == set && binding->descriptor->stride && is_used(uses, binding->global))
            return true;
    }
    return false;
}

static bool depends_on(const Uses *uses, const Held *held)
{
    const Reader *r = uses->r;
    switch (held->holds) {
    case WEFT_HOLDS_DESCRIPTOR:
    case WEFT_HOLDS_BUFFER_ADDRESS:
        return is_used(uses, r->memory->bindings[held->descriptor - r->program->descriptors.items].global);
    case WEFT_HOLDS_DESCRIPTOR_SET: return is_set_used(uses, held->set);
    case WEFT_HOLDS_PUSH_CONSTANT: return map_get(&uses->push_words, held->offset / 4, 0);
    /* These are folded away, so any instruction that names them counts. */
    case WEFT_HOLDS_CONSTANT:
    case WEFT_HOLDS_KERNEL_ARGUMENTS:
    case WEFT_HOLDS_PUSH_CONSTANT_POINTER:
    case WEFT_HOLDS_VERTEX_BUFFER_TABLE: return uses->is_read[held->reg];
    default: return false;
    }
}

static void note_sources(Uses *uses, const Instruction *inst)
{
    bool is_relative =
        inst->opcode == S_MOVRELS_B32 || inst->opcode == S_MOVRELS_B64 || inst->opcode == S_MOVRELSD_2_B32;
    for (const Operand *source = inst->src; source < inst->src + MAX_SOURCES; source++)
        for (uint32_t reg = source->reg;
             source->kind == OPERAND_SCALAR && reg < (is_relative ? SCALAR_REGISTERS : source->reg + source->words);
             reg++)
            uses->is_read[reg] = true;
}

void find_user_registers(Reader *r)
{
    Module *module = r->module;
    EntryPoint *entry = array_last(&module->entry_points);
    Words functions = {&entry->function, 1, 1};
    Uses uses = {r, module_used_values(module, r->arena, &functions, false), {0}, {{0}, {0}, 0}};
    array_for (const Instruction, inst, &r->code)
        note_sources(&uses, inst);
    array_for (const Inst, inst, &module->functions.items[entry->function]->code)
        if (inst->op == OP_ACCESS && inst->few[0] == r->memory->push_constants)
            map_set(r->arena, &uses.push_words, (uint32_t)constant_lane(module, inst->few[1], 0), 0, true);
    array_for (const Held, held, &r->program->sgprs)
        if (depends_on(&uses, held))
            words_add(module->arena, &entry->user_registers, held->reg);
}
