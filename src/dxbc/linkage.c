/* Interfaces. What the host binds to a slot is five overrides: the class's function table, and the four numbers of
 * `this`. A call, or a register that `this` chooses, becomes a switch over what is declared. */
#include "dxbc/reader.h"

enum { MOST_SLOTS = 253, SETTINGS_PER_SLOT = 5, TABLE_SETTING = 4 };
enum { INTERFACE_COUNTS = 2, INTERFACE_TABLES = 3, TABLE_BODIES = 2 };

static Value slot_setting(Reader *r, uint32_t slot, uint32_t which, uint32_t initial)
{
    static const char *const suffixes[SETTINGS_PER_SLOT] = {"_buffer", "_offset", "_texture", "_sampler", "_table"};
    require(r, slot < MOST_SLOTS, "there are only 253 interface slots");
    return host_setting(r, compose_name(r, "fp", NO_NAME, slot, suffixes[which]),
                        SETTING_SLOTS + SETTINGS_PER_SLOT * slot + which, initial);
}

/* The declaration whose array includes a slot. */
static const Instruction *interface_of(Reader *r, uint32_t slot)
{
    for (uint32_t first = min_u32(slot, MOST_SLOTS) + 1; first--;) {
        uint32_t index = map_get(&r->declared, OPERAND_INTERFACE, first);
        const Instruction *declaration = index ? &r->program.code.items[index - 1] : NULL;
        if (declaration && slot - first < instruction_word(declaration, INTERFACE_COUNTS) >> 16)
            return declaration;
    }
    refuse(r, WEFT_INVALID, "fp%u is not declared", slot);
}

/* A setting of the slot that an index picks, within the array that its constant part is in. */
static Value indexed_setting(Reader *r, Index slot, uint32_t which)
{
    const Instruction *interface = interface_of(r, slot.constant);
    uint32_t initial = which == TABLE_SETTING ? instruction_word(interface, INTERFACE_TABLES) : 0;
    Value value = slot_setting(r, slot.constant, which, initial);
    if (!slot.value)
        return value;
    Value index = index_value(r, slot);
    uint32_t first = instruction_word(interface, 0), count = instruction_word(interface, INTERFACE_COUNTS) >> 16;
    for (uint32_t other = first; other < first + count; other++) {
        Value setting = slot_setting(r, other, which, initial);
        value = other == slot.constant ? value
                                       : build_select(&r->b, build_with(&r->b, OP_EQ, index, other), setting, value);
    }
    return value;
}

void read_instance(Reader *r, const Operand *operand, uint32_t mask, Piece pieces[4])
{
    Index slot = operand_index(r, operand, 0);
    for (; mask; mask &= mask - 1)
        pieces[lowest_bit(mask)] = piece_of(&r->b, indexed_setting(r, slot, lowest_bit(mask)), 0);
}

void translate_interface_call(Reader *r)
{
    const Instruction *call = r->instruction;
    require(r, call->operands[0].kind == OPERAND_INTERFACE, "it needs an interface");
    Index slot = operand_index(r, call->operands, 1);
    slot.constant += call->operands[0].index[0];
    const Instruction *interface = interface_of(r, slot.constant);
    Region choice = region_open(&r->registers, OP_SWITCH, indexed_setting(r, slot, TABLE_SETTING));
    uint32_t count = instruction_word(interface, INTERFACE_COUNTS) & UINT16_MAX, site = instruction_word(call, 0);
    Map seen = {0};
    registers_spend(&r->registers, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = instruction_word(interface, INTERFACE_TABLES + i);
        uint32_t index = map_get(&r->declared, OPERAND_TABLE, number);
        visit(r, call);
        require(r, index && site < instruction_word(&r->program.code.items[index - 1], 1),
                "a function table lacks its body");
        if ((*map_at(r->arena, &seen, number, 0))++)
            continue;
        region_block(&r->registers, choice, (Value[]){u32_of(r, number)}, 1, false);
        translate_call(r, OPERAND_BODY, instruction_word(&r->program.code.items[index - 1], TABLE_BODIES + site));
    }
    region_block(&r->registers, choice, NULL, 0, true);
    region_close(&r->registers, choice);
}

static bool could_be(const Reader *r, const Operand *operand, const Resource *resource)
{
    uint32_t extension = r->instruction->extensions[EXTENSION_SHAPE];
    return resource->kind == operand->kind &&
           (operand->kind != OPERAND_RESOURCE || !extension || resource->shape == bit_field(extension, 6, 5));
}

bool translate_with_chosen_register(Reader *r)
{
    const Instruction *instruction = r->instruction;
    const Operand *operand = instruction->operands, *end = operand + instruction->operand_count;
    while (operand < end &&
           !(operand->relative[0] && operand->kind >= OPERAND_SAMPLER && operand->kind <= OPERAND_CONSTANTS))
        operand++;
    if (operand == end)
        return false;
    Operand *operands = NEW_COPY(r->arena, Operand, instruction->operands, instruction->operand_count);
    Operand *chosen = operands + (operand - instruction->operands);
    Instruction copy = *instruction;
    copy.operands = operands;
    chosen->relative[0] = NULL;
    Region choice = region_open(&r->registers, OP_SWITCH, index_value(r, operand_index(r, operand, 0)));
    registers_spend(&r->registers, r->resources.count + (uint64_t)4 * instruction->operand_count);
    array_for (const Resource, resource, &r->resources) {
        if (!could_be(r, operand, resource))
            continue;
        chosen->index[0] = resource->id;
        region_block(&r->registers, choice, (Value[]){u32_of(r, resource->id)}, 1, false);
        translate_operation(r, &copy);
        visit(r, instruction);
        builder_check_budget(&r->b);
    }
    region_block(&r->registers, choice, NULL, 0, true);
    region_close(&r->registers, choice);
    return true;
}
