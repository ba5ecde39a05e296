/* Matches each `if`, `loop` and `switch` with its parts and its end, before any code is built. */
#include "base/hash.h"
#include "base/limits.h"
#include "dxbc/program.h"

typedef struct OpenRegion {
    uint32_t opener, last_part;
    bool has_default; /* Or an `else`. */
} OpenRegion;

typedef struct Linker {
    Program *program;
    Arena *arena;
    ARRAY(OpenRegion) open;
    uint32_t loops, switches;
    Map cases;
} Linker;

static const char *opener_name(const Linker *l, const OpenRegion *region)
{
    return dxbc_opcodes[l->program->code.items[region->opener].opcode].name;
}

static OpenRegion *add_part(Linker *l, uint32_t at, Opcode opener)
{
    if (!l->open.count)
        fail_instruction(l->program, at, WEFT_INVALID, "no '%s' is open", dxbc_opcodes[opener].name);
    OpenRegion *region = array_last(&l->open);
    if (l->program->code.items[region->opener].opcode != opener)
        fail_instruction(l->program, at, WEFT_INVALID, "the '%s' at instruction %u is still open",
                         opener_name(l, region), region->opener);
    l->program->code.items[region->last_part].next = at;
    region->last_part = at;
    return region;
}

static void add_default(Linker *l, uint32_t at, Opcode opener)
{
    OpenRegion *region = add_part(l, at, opener);
    if (region->has_default)
        fail_instruction(l->program, at, WEFT_INVALID, "the '%s' at instruction %u already has one",
                         opener_name(l, region), region->opener);
    region->has_default = true;
}

static void add_case(Linker *l, uint32_t at, const Operand *value)
{
    const OpenRegion *region = add_part(l, at, DX_SWITCH);
    if (value->kind != OPERAND_LITERAL)
        fail_instruction(l->program, at, WEFT_INVALID, "its value must be a literal");
    if ((*map_at(l->arena, &l->cases, region->opener, value->index[0]))++)
        fail_instruction(l->program, at, WEFT_INVALID, "the 'switch' at instruction %u already has the case %u",
                         region->opener, value->index[0]);
}

static void open_region(Linker *l, uint32_t at, Opcode opener)
{
    if (l->open.count == LIMIT_SYNTAX_DEPTH)
        fail_instruction(l->program, at, WEFT_LIMIT, "control flow nests more than %d deep", LIMIT_SYNTAX_DEPTH);
    *array_add(l->arena, &l->open) = (OpenRegion){at, at, false};
    l->loops += opener == DX_LOOP;
    l->switches += opener == DX_SWITCH;
}

static void close_region(Linker *l, uint32_t at, Opcode opener)
{
    add_part(l, at, opener);
    l->open.count--;
    l->loops -= opener == DX_LOOP;
    l->switches -= opener == DX_SWITCH;
}

static void link_control(Linker *l, uint32_t at, const Instruction *instruction)
{
    switch (instruction->opcode) {
    case DX_IF:
    case DX_LOOP:
    case DX_SWITCH: open_region(l, at, instruction->opcode); break;
    case DX_ELSE: add_default(l, at, DX_IF); break;
    case DX_DEFAULT: add_default(l, at, DX_SWITCH); break;
    case DX_CASE: add_case(l, at, instruction->operands); break;
    case DX_ENDIF: close_region(l, at, DX_IF); break;
    case DX_ENDLOOP: close_region(l, at, DX_LOOP); break;
    case DX_ENDSWITCH: close_region(l, at, DX_SWITCH); break;
    case DX_BREAK:
    case DX_BREAKC:
        if (!l->loops && !l->switches)
            fail_instruction(l->program, at, WEFT_INVALID, "it is in no loop or switch");
        break;
    case DX_CONTINUE:
    case DX_CONTINUEC:
        if (!l->loops)
            fail_instruction(l->program, at, WEFT_INVALID, "it is in no loop");
        break;
    default: break;
    }
}

uint32_t dxbc_link_regions(Program *program, Arena *arena)
{
    Linker l = {.program = program, .arena = arena};
    uint32_t first_section = 0, *section_end = &first_section;
    for (uint32_t at = 0; at <= program->code.count; at++) {
        Instruction *instruction = at < program->code.count ? &program->code.items[at] : NULL;
        Family family = instruction ? dxbc_opcodes[instruction->opcode].family : FAMILY_SECTION;
        if (family == FAMILY_CONTROL)
            link_control(&l, at, instruction);
        if (family != FAMILY_SECTION)
            continue;
        if (l.open.count)
            fail_instruction(program, array_last(&l.open)->opener, WEFT_INVALID, "it is never ended");
        *section_end = at;
        section_end = instruction ? &instruction->next : section_end;
    }
    return first_section;
}
