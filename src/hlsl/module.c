/* A whole module: the dialect, the variables, and the shader model. */
#include "hlsl/writer.h"
#include "text/statement.h"

/* In the order of the NEEDS_ bits, which is that of the models. */
static const struct {
    uint32_t model;
    const char *what;
} features[] = {{51, "arrays of descriptors with no fixed length"},
                {60, "wave operations"},
                {60, "64-bit integers"},
                {61, "the view index"},
                {62, "16-bit types"},
                {62, "subnormal 32-bit floats"},
                {66, "64-bit atomics"},
                {66, "the test for a helper invocation"},
                {66, "derivatives in a compute shader"},
                {66, "a required subgroup size"},
                {67, "depth comparison at a level other than 0"},
                {67, "sampling of integer textures"},
                {67, "sample offsets that vary"},
                {67, "multisampled storage images"},
                {68, "depth comparison with a bias or gradients"}};

static void put_precision(CWriter *w, Value value)
{
    const Function *function = w->p.function;
    if (function->flags & INST_PRECISE && value_is_code(value) && function->code.items[value].flags & INST_PRECISE)
        put(&w->p, "precise ");
}

static bool is_fixed_before(const Printer *p, Value loop, Value condition)
{
    const Inst *inst = inst_at(p, condition);
    condition = inst->op == OP_NOT ? inst->few[0] : condition;
    return !value_is_code(condition) || condition < loop;
}

/* Whether every way out of the loop hangs on a condition that its turns cannot change. */
static bool seems_endless(const Printer *p, Value loop)
{
    for (uint32_t at = loop; at < inst_at(p, loop)->immediate; at++) {
        const Inst *inst = inst_at(p, at);
        bool leaves = inst->op == OP_RETURN || inst->op == OP_KILL ||
                      ((inst->op == OP_EXIT || inst->op == OP_BREAK_IF) && inst_operands(inst)[0] == loop);
        if (!leaves || step_of(&p->plan, at)->form == FORM_ABSENT)
            continue;
        const Inst *parent = inst_at(p, inst_operands(inst_at(p, step_of(&p->plan, at)->block))[0]);
        if (inst->op == OP_BREAK_IF
                ? !is_fixed_before(p, loop, inst_operands(inst)[1])
                : parent->op == OP_LOOP || !parent->count || !is_fixed_before(p, loop, parent->few[0]))
            return false;
    }
    return true;
}

/* Both compilers refuse an endless loop, so it stops after 2^32 turns, long after the device has given up on it.
 * Without [loop], FXC unrolls a loop that samples, and fails if it cannot. */
static void mark_loop(CWriter *w, Value loop, bool is_inside)
{
    Printer *p = &w->p;
    if (seems_endless(p, loop)) {
        start_line(p);
        put_number(p, is_inside ? "if (++_" : "uint _", loop);
        put(p, is_inside ? "_turns == 0u) break;\n" : "_turns = 0u;\n");
    }
    if (!is_inside && may_go_to_fxc(p->module))
        put_line(p, "[loop]\n");
}

static CDialect hlsl_dialect(void)
{
    return (CDialect){
        .name = "HLSL",
        .scalars = {[TYPE_BOOL / 4] = {"bool", "bool", .suffix = ""},
                    [TYPE_I16 / 4] = {"int16_t", "int16_t", .needs = NEEDS_16_BIT_TYPES},
                    [TYPE_U16 / 4] = {"uint16_t", "uint16_t", .needs = NEEDS_16_BIT_TYPES},
                    [TYPE_I32 / 4] = {"int", "int", .suffix = ""},
                    [TYPE_U32 / 4] = {"uint", "uint", .suffix = "u"},
                    [TYPE_I64 / 4] = {"int64_t", "int64_t", .suffix = "ll", .needs = NEEDS_64_BIT_INTEGERS},
                    [TYPE_U64 / 4] = {"uint64_t", "uint64_t", .suffix = "ull", .needs = NEEDS_64_BIT_INTEGERS},
                    [TYPE_F16 / 4] = {"float16_t", "float16_t", "float16_t", "h", "asfloat16(uint16_t($0))",
                                      NEEDS_16_BIT_TYPES},
                    [TYPE_F32 / 4] = {"float", "float", "float", "f", .from_bits = "asfloat($0)"},
                    [TYPE_F64 / 4] = {"double", "double", "double", "L", .from_bits = "asdouble($W)"}},
        .rules = hlsl_rules,
        .rule_count = hlsl_rule_count,
        .aggregates = AGGREGATES_INITIALIZED,
        .constant = "static const ",
        .kill = "discard",
        .pointer_prefix = "inout ",
        .has_array_declarators = true,
        .spells_out_splats = true,
        .evaluates_both_sides = true,
        .initializes_variables = true,
        .type = hlsl_put_handle_type,
        .entry_point = put_hlsl_entry_point,
        .operation = put_hlsl_operation,
        .statement = put_hlsl_statement,
        .reference = put_hlsl_reference,
        .qualifiers = put_precision,
        .members = hlsl_put_struct_members,
        .leave_entry_point = leave_hlsl_entry_point,
        .loop = mark_loop};
}

void put_register(CWriter *w, const Global *global)
{
    Printer *p = &w->p;
    const TypeInfo *info = type_info(p->module, global_pointer(p->module, global)->element);
    for (; info != descriptor_info(p->module, global); info = type_info(p->module, info->element)) {
        w->needs |= info->count ? 0 : NEEDS_UNBOUNDED_ARRAYS;
        put(p, "[");
        if (info->count)
            text_unsigned(&p->out, info->count);
        put(p, "]");
    }
    put(p, " : register(");
    text_char(&p->out, global->origin.target_class);
    text_unsigned(&p->out, global->binding);
    put_number(p, ", space", global->group);
    put(p, ")");
}

static void put_resource(CWriter *w, const Global *global)
{
    Printer *p = &w->p;
    if (global->origin.target_class == 'u' && global->flags & (GLOBAL_COHERENT | GLOBAL_VOLATILE))
        put(p, "globallycoherent ");
    if (global->flags & GLOBAL_OPAQUE && global_pointer(p->module, global)->space == SPACE_STORAGE)
        put(p, byte_buffer_type(global->origin.target_class == 'u'));
    else
        c_put_base_type(w, global_pointer(p->module, global)->element);
    put(p, " ");
    put_name(p, *value_name(p, global->value));
    put_register(w, global);
    end_statement(p);
}

static void put_variable(CWriter *w, const Global *global)
{
    Printer *p = &w->p;
    TypeInfo pointer = *global_pointer(p->module, global);
    put(p, pointer.space == SPACE_WORKGROUP ? "groupshared " : "static ");
    c_put_declarator(w, pointer.element, *value_name(p, global->value));
    if (global->initializer) {
        put(p, " = ");
        c_put_initializer(w, global->initializer);
    }
    end_statement(p);
}

static void put_globals(CWriter *w)
{
    Module *module = w->p.module;
    c_section(w, SECTION_VARIABLES);
    array_for (const Global, global, &module->globals) {
        module->offset = module_inst(module, global->value)->offset;
        if (is_stage_variable(module, global) ? !note_on(w, global)->is_static : !c_is_used(w, global->value))
            continue;
        if (global->origin.target_class == 'b')
            put_constant_buffer(w, global);
        else if (global->origin.target_class)
            put_resource(w, global);
        else
            put_variable(w, global);
    }
}

static void note_compute_derivatives(CWriter *w)
{
    const Module *module = w->p.module;
    Words functions = {0};
    uint8_t *seen = NEW_ZEROED(w->p.arena, uint8_t, module->functions.count);
    array_for (const EntryPoint, entry, &module->entry_points)
        if (entry->stage == STAGE_COMPUTE)
            module_call_order(module, w->p.arena, entry->function, seen, &functions);
    array_for (const uint32_t, index, &functions)
        if (op_set_has_family(&module->functions.items[*index]->ops, OP_DPDX, op_is_derivative))
            w->needs |= NEEDS_COMPUTE_DERIVATIVES;
}

static uint32_t choose_model(CWriter *w)
{
    Module *module = w->p.module;
    uint32_t asked = module->target->shader_model, model = asked ? asked : OLDEST_MODEL;
    note_compute_derivatives(w);
    for (uint32_t i = COUNT_OF(features); i-- > 0;) {
        if (!(w->needs & BIT(i)) || features[i].model <= model)
            continue;
        if (asked)
            job_fail(module->job, WEFT_UNSUPPORTED, NOWHERE,
                     "shader model %u.%u lacks %s; --shader-model %u.%u will do", asked / 10, asked % 10,
                     features[i].what, features[i].model / 10, features[i].model % 10);
        model = features[i].model;
    }
    return model;
}

/* HLSL has no way to name its version, so a comment gives the compiler's arguments. */
static void put_arguments(CWriter *w, uint32_t model)
{
    static const char *const profiles[STAGE_COUNT] = {
        [STAGE_VERTEX] = "vs_", [STAGE_FRAGMENT] = "ps_", [STAGE_COMPUTE] = "cs_"};
    Printer *p = &w->p;
    c_section(w, SECTION_DIRECTIVES);
    array_for (const EntryPoint, entry, &p->module->entry_points) {
        put(p, "// Compile with -T ");
        put_number(p, profiles[entry->stage], model / 10);
        put_number(p, "_", model % 10);
        put(p, " -E ");
        put_name(p, entry->name);
        put(p, w->needs & NEEDS_16_BIT_TYPES ? " -enable-16bit-types" : "");
        put(p, w->needs & NEEDS_DENORMALS ? " -denorm preserve" : "");
        put(p, entry->modes & BIT(MODE_PRESERVE_SPECIALS) ? " -Gis" : "");
        put(p, w->needs & NEEDS_UNBOUNDED_ARRAYS && model == OLDEST_MODEL ? " -enable_unbounded_descriptor_tables\n"
                                                                          : "\n");
    }
}

/* An atomic gives its result through a parameter, and so does a read whose residency is wanted. A copy that is made
 * to be indexed must stay one. */
static void choose_statements(CWriter *w)
{
    OpSet *statements = &w->p.plan.style.statements;
    op_set_add_range(statements, OP_ATOMIC_LOAD, OP_ATOMIC_COMPARE_EXCHANGE);
    array_for (const uint32_t, index, &w->functions)
        if (op_set_has(&w->p.module->functions.items[*index]->ops, OP_RESIDENCY))
            op_set_add_range(statements, OP_SAMPLE, OP_IMAGE_LOAD);
    array_for (const Global, global, &w->p.module->globals)
        if (picks_only_from_copies(w->p.module, global))
            op_set_add(&w->p.plan.style.names_operands, OP_INDEX);
}

/* Few inputs and outputs need a variable, so each borrows its struct's name until put_stage_variable finds that it
 * does. */
static void name_globals(HlslWriter *w)
{
    Printer *p = &w->c.p;
    w->input = claim_name(&p->namer, SCOPE_MODULE, NO_NAME, "stage_in");
    w->output = claim_name(&p->namer, SCOPE_MODULE, NO_NAME, "stage_out");
    array_for (const Global, global, &p->module->globals)
        if (is_stage_variable(p->module, global))
            *value_name(p, global->value) = w->input;
    c_name_declarations(&w->c);
}

Text hlsl_write(Module *module, const ReservedWords *reserved)
{
    Arena arena = arena_open(module->job);
    HlslWriter *h = NEW_ZEROED(&arena, HlslWriter, 1);
    CWriter *w = &h->c;
    CDialect dialect = hlsl_dialect();
    c_open(w, module, &arena, &dialect, reserved);
    h->globals = NEW_ZEROED(&arena, GlobalNote, module->globals.count);
    name_globals(h);
    choose_statements(w);
    plan_constant_buffers(w);
    c_put_functions(w);
    put_globals(w);
    uint32_t model = choose_model(w);
    char version[] = {(char)('0' + model / 10), '.', (char)('0' + model % 10)};
    module->target_version = arena_string(&module->job->arena, version, sizeof version);
    put_arguments(w, model);
    Text text = c_finish(w);
    arena_release(&arena);
    return text;
}
