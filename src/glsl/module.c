/* GLSL as a dialect, and the order in which its parts are written. The functions come first, since they decide the
 * version, and the version decides how the rest is declared. */
#include "glsl/writer.h"

/* Rules and types note what they need without asking whether the version has it, so each statement asks. */
static bool put_statement(Printer *p, Value value, const Inst *inst)
{
    (void)value;
    require(p->module, c_writer_of(p)->needs);
    return inst->op == OP_STORE && type_info(p->module, inst_at(p, inst->few[0])->type)->space == SPACE_OUTPUT &&
           put_varying_store(glsl_of(c_writer_of(p)), inst);
}

static bool put_reference(CWriter *c, Value pointer, const Inst *inst)
{
    (void)pointer;
    Space space = type_info(c->p.module, inst->type)->space;
    if (is_stage_space(space))
        return put_varying_reference(glsl_of(c), inst);
    return space >= SPACE_UNIFORM && put_resource_reference(glsl_of(c), inst);
}

static void put_main(CWriter *c, const EntryPoint *entry)
{
    (void)entry;
    put(&c->p, "void main()");
    open_block(&c->p);
    c_put_body(c);
}

static void put_override(CWriter *c, const Override *override)
{
    Printer *p = &c->p;
    Type type = inst_at(p, override->value)->type;
    Value value =
        override->initializer ? override->initializer : constant_integer(p->module, type, glsl_of(c)->is_sizing);
    SharedId *shared = shared_id_of(p, override);
    if (!shared) {
        c_print(p, "layout(constant_id = %u) const %t %g = %i;\n", override->id, type, override->value, value);
        return;
    }
    if (!type_in(shared->type, CLASS_WORD)) /* Only these can be compared in a specialization constant. */
        c_unsupported(c, "specialization constants that share an id, other than bools and 32-bit integers");
    Value unset = unset_value(p->module, shared);
    if (name_shared_id(p, shared, override->id))
        c_print(p, "layout(constant_id = %u) const %d = %v;\n", override->id, shared->type, shared->name, unset);
    c_print(p, "const %t %g = %n == %v ? %v : %t(%n);\n", type, override->value, shared->name, unset, value, type,
            shared->name);
}

#define SIZED HAS(SIZED_TYPES)

static const CDialect glsl_dialect = {
    .name = "GLSL",
    .scalars = {[TYPE_BOOL / 4] = {"bool", "bvec"},
                [TYPE_I8 / 4] = {"int8_t", "i8vec", .needs = SIZED},
                [TYPE_U8 / 4] = {"uint8_t", "u8vec", .needs = SIZED},
                [TYPE_I16 / 4] = {"int16_t", "i16vec", .needs = SIZED},
                [TYPE_U16 / 4] = {"uint16_t", "u16vec", .needs = SIZED},
                [TYPE_I32 / 4] = {"int", "ivec", NULL, ""},
                [TYPE_U32 / 4] = {"uint", "uvec", NULL, "u"},
                [TYPE_I64 / 4] = {"int64_t", "i64vec", NULL, "l", .needs = SIZED | HAS(WIDE_TYPES)},
                [TYPE_U64 / 4] = {"uint64_t", "u64vec", NULL, "ul", .needs = SIZED | HAS(WIDE_TYPES)},
                [TYPE_F16 / 4] = {"float16_t", "f16vec", "f16mat", "hf", "unpackFloat2x16($0).x", SIZED},
                [TYPE_F32 / 4] = {"float", "vec", "mat", "", "uintBitsToFloat($0)"},
                [TYPE_F64 / 4] = {"double", "dvec", "dmat", "lf", "packDouble2x32(uvec2($W))", HAS(WIDE_TYPES)}},
    .rules = glsl_rules,
    .folds_only_single_bits = true,
    .aggregates = AGGREGATES_CALLED,
    .constant = "const ",
    .kill = "discard",
    .pointer_prefix = "inout ",
    .has_array_declarators = true,
    .shortens_square_matrices = true,
    .nested_array_needs = HAS(NESTED_ARRAYS),
    .precise_needs = HAS(SHADER_5),
    .type = glsl_put_handle_type,
    .entry_point = put_main,
    .operation = put_glsl_operation,
    .statement = put_statement,
    .reference = put_reference,
    .members = glsl_put_struct_members,
    .part = glsl_put_struct_part,
    .override = put_override,
};

static void start_profile(Profile *profile, Module *module, Arena *arena)
{
    static const uint64_t stage_needs[STAGE_COUNT] = {0, HAS(TESSELLATION), HAS(TESSELLATION), HAS(GEOMETRY),
                                                      0, HAS(COMPUTE)};
    const EntryPoint *entry = module->entry_points.count == 1 ? module->entry_points.items : NULL;
    Stage stage = entry ? entry->stage : STAGE_VERTEX;
    *profile = (Profile){*module->target, choose_version(module, stage_needs[stage]), arena, .stage = stage};
    module->target = &profile->options;
    module->offset = entry ? module->functions.items[entry->function]->offset : NOWHERE;
    require(module, stage_needs[stage]);
}

/* An array must be valid before the host has given its length a value, so an override in one starts as 1, not 0. */
static void declare_lengths(GlslWriter *w)
{
    Printer *p = &w->c.p;
    w->is_sizing = true;
    for (uint32_t i = 0; p->module->overrides.count && i < p->module->globals.count; i++) {
        const Global *global = &p->module->globals.items[i];
        if (c_is_used(&w->c, global->value))
            c_put_array_suffix(&w->c, global_type(p->module, global));
    }
    w->is_sizing = false;
    p->out.size = 0;
}

static void put_variables(GlslWriter *w, const EntryPoint *entry)
{
    Module *module = w->c.p.module;
    glsl_put_modes(w, entry);
    glsl_put_varyings(w, entry);
    array_for (Global, global, &module->globals)
        if (c_is_used(&w->c, global->value) && !is_stage_space(global_space(module, global)))
            glsl_put_global(w, global);
}

static void settle_version(GlslWriter *w)
{
    require(w->c.p.module, w->c.needs);
    raise_version(&w->profile.version, w->profile.needs);
}

/* A declaration may itself raise the version to one that has bindings, and then all are written again. */
static void put_declarations(GlslWriter *w, const EntryPoint *entry)
{
    settle_version(w);
    bool lacked_bindings = is_absent(&w->profile, HAS(BINDINGS));
    c_section(&w->c, SECTION_VARIABLES);
    put_variables(w, entry);
    settle_version(w);
    if (lacked_bindings == is_absent(&w->profile, HAS(BINDINGS)))
        return;
    w->c.p.out.size = 0;
    put_variables(w, entry);
}

static void put_directives(GlslWriter *w)
{
    Printer *p = &w->c.p;
    c_section(&w->c, SECTION_DIRECTIVES);
    glsl_put_version(p, &w->profile.version, w->profile.needs);
    if (w->profile.needs & HAS(ADDRESSES))
        put(p, "#extension GL_EXT_buffer_reference : require\n");
    if (w->profile.needs & HAS(SUBGROUPS))
        put_subgroup_extensions(w);
    if (w->profile.version.is_es)
        put(p, "precision highp float;\nprecision highp int;\n");
}

Text glsl_write(Module *module, const ReservedWords *reserved)
{
    const weft_target *target = module->target;
    Arena arena = arena_open(module->job);
    GlslWriter *w = NEW_ZEROED(&arena, GlslWriter, 1);
    start_profile(&w->profile, module, &arena);
    CDialect dialect = glsl_dialect;
    dialect.has_precise = !(w->profile.version.forbidden & HAS(SHADER_5));
    glsl_prepare(module);
    const EntryPoint *entry = module->entry_points.items;
    c_open(&w->c, module, &arena, &dialect, reserved);
    /* glslang makes a branch of one, and then uses its result in a specialization constant, which is invalid. */
    w->c.p.plan.style.names_early_logic = w->profile.version.is_vulkan;
    w->c.lacks = w->profile.version.absent & (HAS(BIT_FUNCTIONS) | HAS(INTEGER_MIX) | HAS(SHADER_5));
    w->c.p.function_names[entry->function] = module_intern(module, "main");
    w->globals = NEW_ZEROED(&arena, GlobalNote, module->globals.count);
    w->ops = operations_in(module, &w->c.functions);
    glsl_name_varyings(w, entry);
    glsl_name_resources(w);
    name_declarations(&w->c.p, &w->c.functions, w->c.used);
    declare_lengths(w);
    c_put_functions(&w->c);
    if (!w->profile.version.is_vulkan)
        assign_units(w);
    put_declarations(w, entry);
    put_directives(w);
    module->target_version = version_name(&w->profile.version);
    module->target = target;
    return c_finish(&w->c);
}
