/* The order of the work, and which file translates each instruction. */
#include "dxbc/reader.h"
#include "dxbc/read.h"
#include "ir/validate_stage.h"

void refuse(Reader *r, weft_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job_fail_with(r->module->job, status, r->module->offset, format, arguments);
}

Name compose_name(Reader *r, const char *prefix, Name name, uint32_t number, const char *suffix)
{
    Spelling spelling = name_spelling(&r->module->names, name);
    Text text = {.arena = r->arena};
    text_string(&text, prefix);
    if (spelling.length)
        text_bytes(&text, spelling.text, spelling.length);
    if (number != NO_NUMBER)
        text_unsigned(&text, number);
    text_string(&text, suffix);
    return name_from_bytes(r->module->arena, &r->module->names, text.data, text.size);
}

Value host_setting(Reader *r, Name name, uint32_t id, uint32_t initial)
{
    uint32_t *known = map_at(r->arena, &r->declared, DECLARED_SETTING, id);
    if (!*known) {
        Override *override = module_add_override(r->module, name, TYPE_U32, u32_of(r, initial));
        override->id = id;
        *known = override->value;
    }
    return *known;
}

/* Every tile reads as mapped. */
static void translate_with_status(Reader *r, const Instruction *instruction)
{
    Operand operands[MOST_OPERANDS] = {instruction->operands[0]};
    Instruction plain = *instruction;
    plain.opcode = dxbc_opcodes[instruction->opcode].op;
    plain.operands = operands;
    plain.operand_count--;
    memcpy(operands + 1, instruction->operands + 2, (plain.operand_count - 1u) * sizeof *operands);
    translate_operation(r, &plain);
    visit(r, instruction);
    Piece mapped = literal_piece(UINT32_MAX);
    write_pieces(r, &instruction->operands[1], (Piece[]){mapped, mapped, mapped, mapped});
}

void translate_operation(Reader *r, const Instruction *instruction)
{
    visit(r, instruction);
    r->flags = instruction->token & TOKEN_PRECISE || !r->allows_refactoring ? INST_PRECISE : 0;
    Family family = dxbc_opcodes[instruction->opcode].family;
    if (family >= FAMILY_DECLARATION || (r->has_interfaces && translate_with_chosen_register(r)))
        return;
    switch (family) {
    case FAMILY_DOT: translate_dot(r); break;
    case FAMILY_DOUBLE: translate_double(r); break;
    case FAMILY_TEXTURE: translate_texture(r); break;
    case FAMILY_MEMORY: translate_memory(r); break;
    case FAMILY_ATOMIC: translate_atomic(r); break;
    case FAMILY_STATUS: translate_with_status(r, instruction); break;
    case FAMILY_EVALUATE: translate_evaluation(r); break;
    default: translate_lanes(r); break;
    }
}

static void translate_main(Reader *r)
{
    if (r->program.type == PROGRAM_HULL) {
        translate_hull(r);
    } else {
        translate_block(r, 0, r->first_section);
        if (!is_terminated(&r->b) && r->program.type != PROGRAM_GEOMETRY)
            flush_outputs(r);
    }
    if (!is_terminated(&r->b))
        emit(&r->b, OP_RETURN, 0, TYPE_VOID, 0, NULL, 0);
}

void dxbc_read(Module *module)
{
    static const Stage stages[PROGRAM_COUNT] = {STAGE_FRAGMENT,     STAGE_VERTEX,          STAGE_GEOMETRY,
                                                STAGE_TESS_CONTROL, STAGE_TESS_EVALUATION, STAGE_COMPUTE};
    Arena scratch = arena_open(module->job);
    Reader *r = NEW_ZEROED(&scratch, Reader, 1);
    r->module = r->b.module = module;
    r->arena = &scratch;
    r->program = dxbc_decode(&scratch);
    module->source.describe = module->job->source.describe;
    module->offset = r->program.chunks[CHUNK_CODE].offset;
    module->points_have_unit_size = true;
    r->first_section = dxbc_link_regions(&r->program, &scratch);
    r->entry = (EntryPoint){.name = module_intern(module, "main"), .stage = stages[r->program.type]};
    r->entry.function = module_add_function(module, r->entry.name, TYPE_VOID);
    reserve_code(module, 4 * r->program.code.count + 64);
    builder_begin(&r->b, module->functions.items[r->entry.function]);
    read_signatures(r);
    index_rdef(r);
    gather_declarations(r);
    create_varyings(r);
    note_resource_uses(r);
    create_resources(r);
    r->registers = registers_new(&r->b, &scratch, PLACE_TEMPS + 4 * r->temp_count);
    translate_main(r);
    builder_finish(&r->b);
    *array_add(module->arena, &module->entry_points) = r->entry;
    registers_finish(&r->registers, r->entry.function);
    arena_release(&scratch);
    validate_stages(module);
}
