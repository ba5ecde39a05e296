/* The first walk: declarations, wherever they stand, and the labels of subroutines. */
#include "dxbc/reader.h"

enum { ALLOWS_REFACTORING = BIT(0), EARLY_TESTS = BIT(2) };
enum { MOST_THREADS = 1024, MOST_POINTS = 32, MOST_INSTANCES = 32, MOST_OUTPUT_VERTICES = 1024, FIRST_PATCH = 8 };

#define MODE(name) BIT(MODE_##name)

/* The modes that each value of a declaration's field stands for. */
static const struct {
    Opcode opcode;
    uint32_t modes[8];
} mode_fields[] = {
    {DX_DCL_INPUT_PRIMITIVE,
     {0, MODE(INPUT_POINTS), MODE(INPUT_LINES), MODE(TRIANGLES), 0, 0, MODE(INPUT_LINES_ADJACENCY),
      MODE(INPUT_TRIANGLES_ADJACENCY)}},
    {DX_DCL_OUTPUT_TOPOLOGY, {0, MODE(OUTPUT_POINTS), 0, MODE(OUTPUT_LINE_STRIP), 0, MODE(OUTPUT_TRIANGLE_STRIP)}},
    {DX_DCL_DOMAIN, {0, MODE(ISOLINES), MODE(TRIANGLES), MODE(QUADS)}},
    {DX_DCL_PARTITIONING,
     {0, MODE(SPACING_EQUAL), MODE(SPACING_EQUAL), MODE(SPACING_FRACTIONAL_ODD), MODE(SPACING_FRACTIONAL_EVEN)}},
    {DX_DCL_OUTPUT_PRIMITIVE, {0, MODE(POINT_MODE), MODE(CLOCKWISE), MODE(CLOCKWISE), MODE(COUNTERCLOCKWISE)}},
};

enum { GEOMETRY = BIT(PROGRAM_GEOMETRY), HULL = BIT(PROGRAM_HULL), DOMAIN = BIT(PROGRAM_DOMAIN) };

/* The declarations that only some kinds of shader have. */
static const struct {
    Opcode opcode;
    uint8_t programs;
    bool is_required;
} stage_declarations[] = {{DX_DCL_INPUT_PRIMITIVE, GEOMETRY, true},
                          {DX_DCL_OUTPUT_TOPOLOGY, GEOMETRY, false},
                          {DX_DCL_MAX_OUTPUT, GEOMETRY, true},
                          {DX_DCL_GS_INSTANCES, GEOMETRY, false},
                          {DX_DCL_DOMAIN, HULL | DOMAIN, true},
                          {DX_DCL_PARTITIONING, HULL, true},
                          {DX_DCL_OUTPUT_PRIMITIVE, HULL, true},
                          {DX_DCL_INPUT_POINTS, HULL | DOMAIN, true},
                          {DX_DCL_OUTPUT_POINTS, HULL, true},
                          {DX_DCL_MAX_TESS_FACTOR, HULL, false},
                          {DX_HS_CONTROL_POINT_PHASE, HULL, false},
                          {DX_HS_FORK_PHASE, HULL, false},
                          {DX_HS_JOIN_PHASE, HULL, false},
                          {DX_DCL_THREAD_GROUP, BIT(PROGRAM_COMPUTE), true},
                          {DX_DCL_TGSM_RAW, BIT(PROGRAM_COMPUTE), false},
                          {DX_DCL_TGSM_STRUCTURED, BIT(PROGRAM_COMPUTE), false}};

static void set_number(Reader *r, Mode mode, uint32_t number)
{
    r->entry.modes |= BIT(mode);
    r->entry.mode_numbers[mode] = max_u32(number, 1);
}

static uint32_t at_most(Reader *r, uint32_t number, uint32_t most)
{
    if (number > most)
        refuse(r, WEFT_INVALID, "it declares %u, and Direct3D allows at most %u", number, most);
    return number;
}

static void declare_mode(Reader *r, const Instruction *declaration)
{
    static const uint8_t primitive_vertices[FIRST_PATCH] = {0, 1, 2, 3, 0, 0, 4, 6};
    uint32_t value = instruction_controls(declaration, 6);
    if (declaration->opcode == DX_DCL_INPUT_PRIMITIVE && value >= FIRST_PATCH)
        refuse(r, WEFT_UNSUPPORTED, "no target has geometry shaders that take patches");
    for (uint32_t i = 0; i < COUNT_OF(mode_fields); i++) {
        if (mode_fields[i].opcode != declaration->opcode)
            continue;
        const uint32_t *modes = mode_fields[i].modes;
        require(r, value < COUNT_OF(mode_fields[i].modes) && modes[value], "it declares an unknown value");
        for (uint32_t other = 0; other < COUNT_OF(mode_fields[i].modes); other++)
            r->entry.modes &= ~modes[other];
        r->entry.modes |= modes[value];
    }
    if (declaration->opcode == DX_DCL_INPUT_PRIMITIVE)
        r->inputs.vertices = primitive_vertices[value];
}

static void declare_thread_group(Reader *r, const Instruction *declaration)
{
    uint32_t threads = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t size = at_most(r, instruction_word(declaration, axis), MOST_THREADS);
        threads *= size;
        r->entry.workgroup_size[axis] = u32_of(r, size);
    }
    require(r, at_most(r, threads, MOST_THREADS), "a group needs at least one thread");
}

static void declare_once(Reader *r, OperandKind kind, uint32_t number, uint32_t index)
{
    uint32_t *known = map_at(r->arena, &r->declared, kind, number);
    if (*known)
        refuse(r, WEFT_INVALID, "%s%u is already defined", operand_names[kind], number);
    *known = index + 1;
}

static void declare_output(Reader *r, const Instruction *declaration, Signature *signature)
{
    OperandKind kind = declaration->operands[0].kind;
    bool is_depth = kind == OPERAND_DEPTH || kind == OPERAND_DEPTH_GE || kind == OPERAND_DEPTH_LE;
    require(r, kind == OPERAND_OUTPUT ? r->program.type != PROGRAM_COMPUTE : r->program.type == PROGRAM_PIXEL,
            "this kind of shader has no such output");
    if (kind == OPERAND_OUTPUT)
        declare_varying(r, declaration, signature);
    else if (is_depth)
        r->depth = entry_point_builtin(r->module, &r->entry, SPACE_OUTPUT, BUILTIN_FRAG_DEPTH, TYPE_F32);
    else if (kind == OPERAND_OUTPUT_MASK)
        r->mask = entry_point_builtin(r->module, &r->entry, SPACE_OUTPUT, BUILTIN_SAMPLE_MASK, TYPE_U32);
    else if (kind == OPERAND_STENCIL)
        r->stencil = entry_point_builtin(r->module, &r->entry, SPACE_OUTPUT, BUILTIN_STENCIL_REFERENCE, TYPE_U32);
    if (is_depth && kind != OPERAND_DEPTH)
        r->entry.modes |= kind == OPERAND_DEPTH_GE ? MODE(DEPTH_GREATER) : MODE(DEPTH_LESS);
}

static void declare_flags(Reader *r, uint32_t flags)
{
    r->allows_refactoring = flags & ALLOWS_REFACTORING;
    if (flags & EARLY_TESTS && r->program.type == PROGRAM_PIXEL)
        r->entry.modes |= MODE(EARLY_FRAGMENT_TESTS);
}

static void declare_other(Reader *r, const Instruction *declaration, uint32_t index)
{
    uint32_t word = instruction_word(declaration, 0), points = instruction_controls(declaration, 6);
    switch (declaration->opcode) {
    case DX_LABEL:
        declare_once(r, declaration->operands[0].kind == OPERAND_BODY ? OPERAND_BODY : OPERAND_LABEL,
                     declaration->operands[0].index[0], index);
        break;
    case DX_DCL_FUNCTION_TABLE: declare_once(r, OPERAND_TABLE, word, index); break;
    case DX_DCL_INTERFACE:
        declare_once(r, OPERAND_INTERFACE, word, index);
        r->has_interfaces = true;
        break;
    case DX_DCL_GLOBAL_FLAGS: declare_flags(r, instruction_controls(declaration, 13)); break;
    case DX_DCL_TEMPS: r->temp_count = max_u32(r->temp_count, at_most(r, word, MOST_REGISTERS)); break;
    case DX_DCL_INDEX_RANGE: *array_add(r->arena, &r->index_ranges) = declaration; break;
    case DX_DCL_THREAD_GROUP: declare_thread_group(r, declaration); break;
    case DX_DCL_MAX_OUTPUT: set_number(r, MODE_OUTPUT_VERTICES, at_most(r, word, MOST_OUTPUT_VERTICES)); break;
    case DX_DCL_GS_INSTANCES: set_number(r, MODE_INVOCATIONS, at_most(r, word, MOST_INSTANCES)); break;
    case DX_DCL_MAX_TESS_FACTOR: r->max_tess_factor = declaration; break;
    case DX_DCL_INPUT_POINTS: r->inputs.vertices = max_u32(at_most(r, points, MOST_POINTS), 1); break;
    case DX_DCL_OUTPUT_POINTS:
        r->outputs.vertices = max_u32(at_most(r, points, MOST_POINTS), 1);
        set_number(r, MODE_OUTPUT_VERTICES, points);
        break;
    case DX_DCL_INPUT_PRIMITIVE:
    case DX_DCL_OUTPUT_TOPOLOGY:
    case DX_DCL_DOMAIN:
    case DX_DCL_PARTITIONING:
    case DX_DCL_OUTPUT_PRIMITIVE: declare_mode(r, declaration); break;
    case DX_CUSTOM_DATA:
        if (declaration->token >> TOKEN_CONTROLS == CUSTOM_IMMEDIATES)
            r->immediates = declaration;
        break;
    default: break;
    }
}

static bool declares_resource(Opcode opcode)
{
    return (opcode >= DX_DCL_RESOURCE && opcode <= DX_DCL_SAMPLER) || opcode == DX_DCL_INDEXABLE_TEMP ||
           (opcode >= DX_DCL_UAV_TYPED && opcode <= DX_DCL_RESOURCE_STRUCTURED);
}

static void check_stage(Reader *r, const Instruction *const *seen)
{
    for (uint32_t i = 0; i < COUNT_OF(stage_declarations); i++) {
        const Instruction *declaration = seen[stage_declarations[i].opcode];
        bool belongs = stage_declarations[i].programs & BIT(r->program.type);
        if (declaration && !belongs) {
            visit(r, declaration);
            refuse(r, WEFT_INVALID, "it does not belong in this kind of shader");
        }
        if (!declaration && belongs && stage_declarations[i].is_required)
            job_fail(r->module->job, WEFT_INVALID, NOWHERE, "the shader has no %s",
                     dxbc_opcodes[stage_declarations[i].opcode].name);
    }
}

void gather_declarations(Reader *r)
{
    const Instruction *seen[DX_COUNT] = {0};
    Signature *outputs = &r->outputs;
    if (r->program.type == PROGRAM_GEOMETRY) {
        set_number(r, MODE_INVOCATIONS, 1);
        r->entry.modes |= MODE(OUTPUT_POINTS);
    }
    for (uint32_t index = 0; index < r->program.code.count; index++) {
        const Instruction *declaration = &r->program.code.items[index];
        Opcode opcode = declaration->opcode;
        if (dxbc_opcodes[opcode].family < FAMILY_SECTION)
            continue;
        visit(r, declaration);
        seen[opcode] = declaration;
        if (opcode >= DX_HS_CONTROL_POINT_PHASE && opcode <= DX_HS_JOIN_PHASE)
            outputs = opcode == DX_HS_CONTROL_POINT_PHASE ? &r->outputs : &r->patch;
        else if (opcode == DX_DCL_STREAM)
            outputs = stream_outputs(r, declaration->operands[0].index[0]);
        else if (declares_resource(opcode))
            declare_resource(r, declaration);
        else if (opcode >= DX_DCL_INPUT && opcode <= DX_DCL_INPUT_PS_SIV)
            declare_varying(r, declaration, signature_of(r, declaration->operands));
        else if (opcode >= DX_DCL_OUTPUT && opcode <= DX_DCL_OUTPUT_SIV)
            declare_output(r, declaration, outputs);
        else
            declare_other(r, declaration, index);
    }
    check_stage(r, seen);
}
