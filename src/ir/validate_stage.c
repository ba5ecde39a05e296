/* The rules are Vulkan's. The code is walked only if the module has something that the entry point may not use. */
#include "ir/validate_stage.h"

#include "ir/builder.h"
#include "ir/constant.h"
#include "ir/uses.h"

enum {
    VERTEX = BIT(STAGE_VERTEX),
    CONTROL = BIT(STAGE_TESS_CONTROL),
    EVALUATION = BIT(STAGE_TESS_EVALUATION),
    GEOMETRY = BIT(STAGE_GEOMETRY),
    FRAGMENT = BIT(STAGE_FRAGMENT),
    COMPUTE = BIT(STAGE_COMPUTE),
    TAKES_VERTICES = CONTROL | EVALUATION | GEOMETRY,
    GIVES_VERTICES = VERTEX | TAKES_VERTICES,
    GRAPHICS = GIVES_VERTICES | FRAGMENT,
    EVERY_STAGE = GRAPHICS | COMPUTE
};

enum { VEC2F = TYPE_F32 + 1, VEC3F, VEC4F, VEC3U = TYPE_U32 + 2, VEC4U };
enum { PLAIN, LIST, PLAIN_OR_LIST };

static const struct {
    uint8_t as_input, as_output; /* The stages that have it. */
    uint8_t type, form;          /* Integers may be signed too. */
} builtin_rules[BUILTIN_COUNT] = {
    [BUILTIN_NONE] = {GRAPHICS, GRAPHICS},
    [BUILTIN_POSITION] = {TAKES_VERTICES, GIVES_VERTICES, VEC4F},
    [BUILTIN_POINT_SIZE] = {TAKES_VERTICES, GIVES_VERTICES, TYPE_F32},
    [BUILTIN_CLIP_DISTANCES] = {TAKES_VERTICES | FRAGMENT, GIVES_VERTICES, TYPE_F32, LIST},
    [BUILTIN_CULL_DISTANCES] = {TAKES_VERTICES | FRAGMENT, GIVES_VERTICES, TYPE_F32, LIST},
    [BUILTIN_VERTEX_INDEX] = {VERTEX, 0, TYPE_U32},
    [BUILTIN_INSTANCE_INDEX] = {VERTEX, 0, TYPE_U32},
    [BUILTIN_BASE_VERTEX] = {VERTEX, 0, TYPE_U32},
    [BUILTIN_BASE_INSTANCE] = {VERTEX, 0, TYPE_U32},
    [BUILTIN_DRAW_INDEX] = {VERTEX, 0, TYPE_U32},
    [BUILTIN_VIEW_INDEX] = {GRAPHICS, 0, TYPE_U32},
    [BUILTIN_DEVICE_INDEX] = {EVERY_STAGE, 0, TYPE_U32},
    [BUILTIN_PRIMITIVE_INDEX] = {TAKES_VERTICES | FRAGMENT, GEOMETRY, TYPE_U32},
    [BUILTIN_INVOCATION_INDEX] = {CONTROL | GEOMETRY, 0, TYPE_U32},
    [BUILTIN_LAYER] = {FRAGMENT, VERTEX | EVALUATION | GEOMETRY, TYPE_U32},
    [BUILTIN_VIEWPORT_INDEX] = {FRAGMENT, VERTEX | EVALUATION | GEOMETRY, TYPE_U32},
    [BUILTIN_TESS_LEVEL_OUTER] = {EVALUATION, CONTROL, TYPE_F32, LIST},
    [BUILTIN_TESS_LEVEL_INNER] = {EVALUATION, CONTROL, TYPE_F32, LIST},
    [BUILTIN_TESS_COORD] = {EVALUATION, 0, VEC3F},
    [BUILTIN_PATCH_VERTICES] = {CONTROL | EVALUATION, 0, TYPE_U32},
    [BUILTIN_FRAG_COORD] = {FRAGMENT, 0, VEC4F},
    [BUILTIN_POINT_COORD] = {FRAGMENT, 0, VEC2F},
    [BUILTIN_FRONT_FACING] = {FRAGMENT, 0, TYPE_BOOL},
    [BUILTIN_SAMPLE_INDEX] = {FRAGMENT, 0, TYPE_U32},
    [BUILTIN_SAMPLE_POSITION] = {FRAGMENT, 0, VEC2F},
    [BUILTIN_SAMPLE_MASK] = {FRAGMENT, FRAGMENT, TYPE_U32, PLAIN_OR_LIST},
    [BUILTIN_FRAG_DEPTH] = {0, FRAGMENT, TYPE_F32},
    [BUILTIN_STENCIL_REFERENCE] = {0, FRAGMENT, TYPE_U32},
    [BUILTIN_FULLY_COVERED] = {FRAGMENT, 0, TYPE_BOOL},
    [BUILTIN_IS_HELPER] = {FRAGMENT, 0, TYPE_BOOL},
    [BUILTIN_NUM_WORKGROUPS] = {COMPUTE, 0, VEC3U},
    [BUILTIN_WORKGROUP_ID] = {COMPUTE, 0, VEC3U},
    [BUILTIN_LOCAL_INVOCATION_ID] = {COMPUTE, 0, VEC3U},
    [BUILTIN_GLOBAL_INVOCATION_ID] = {COMPUTE, 0, VEC3U},
    [BUILTIN_LOCAL_INVOCATION_INDEX] = {COMPUTE, 0, TYPE_U32},
    [BUILTIN_SUBGROUP_SIZE] = {EVERY_STAGE, 0, TYPE_U32},
    [BUILTIN_SUBGROUP_INVOCATION_ID] = {EVERY_STAGE, 0, TYPE_U32},
    [BUILTIN_NUM_SUBGROUPS] = {COMPUTE, 0, TYPE_U32},
    [BUILTIN_SUBGROUP_ID] = {COMPUTE, 0, TYPE_U32},
    [BUILTIN_SUBGROUP_EQ_MASK] = {EVERY_STAGE, 0, VEC4U},
    [BUILTIN_SUBGROUP_GE_MASK] = {EVERY_STAGE, 0, VEC4U},
    [BUILTIN_SUBGROUP_GT_MASK] = {EVERY_STAGE, 0, VEC4U},
    [BUILTIN_SUBGROUP_LE_MASK] = {EVERY_STAGE, 0, VEC4U},
    [BUILTIN_SUBGROUP_LT_MASK] = {EVERY_STAGE, 0, VEC4U},
};

static const struct {
    uint8_t op, stages;
} operation_rules[] = {
    {OP_KILL, FRAGMENT},
    {OP_DISCARD, FRAGMENT},
    {OP_IS_HELPER, FRAGMENT},
    {OP_INTERPOLATE, FRAGMENT},
    {OP_DPDX, FRAGMENT},
    {OP_DPDY, FRAGMENT},
    {OP_FWIDTH, FRAGMENT},
    {OP_SAMPLE, FRAGMENT},
    {OP_QUERY_LEVEL, FRAGMENT},
    {OP_EMIT_VERTEX, GEOMETRY},
    {OP_UNIFORM_LOAD, COMPUTE},
    {OP_END_PRIMITIVE, GEOMETRY},
    {OP_BARRIER, COMPUTE | CONTROL}, /* If it waits for the workgroup. */
};

typedef struct Checker {
    Module *module;
    Arena arena;
    const EntryPoint *entry;
    uint32_t number;  /* Of the entry point, from 1. */
    uint32_t *listed; /* By global: the number of the last entry point that has it. */
    Map components;   /* By location, and by entry point and kind of varying: those that are taken. */
    OpSet forbidden;
} Checker;

static _Noreturn COLD void refuse(const Checker *c, uint32_t offset, const char *subject, const char *problem)
{
    job_fail(c->module->job, WEFT_INVALID, offset, "in the %s shader '%s', '%s' %s", stage_names[c->entry->stage],
             module_name(c->module, c->entry->name), subject, problem);
}

static _Noreturn COLD void refuse_global(const Checker *c, uint32_t offset, const Global *global, const char *problem)
{
    Builtin builtin = global->varying.builtin;
    refuse(c, offset, builtin ? builtin_names[builtin] : module_name(c->module, global->name), problem);
}

static bool is_varying(Space space)
{
    return space == SPACE_INPUT || space == SPACE_OUTPUT;
}

static bool stage_has(const Checker *c, const Global *global)
{
    Space space = global_pointer(c->module, global)->space;
    uint32_t stages = space == SPACE_INPUT       ? builtin_rules[global->varying.builtin].as_input
                      : space == SPACE_OUTPUT    ? builtin_rules[global->varying.builtin].as_output
                      : space == SPACE_WORKGROUP ? COMPUTE
                                                 : EVERY_STAGE;
    return stages & BIT(c->entry->stage);
}

static bool is_per_vertex(const Checker *c, const Global *global, Space space)
{
    return global->varying.builtin <= BUILTIN_CULL_DISTANCES && !(global->flags & GLOBAL_PATCH) &&
           BIT(c->entry->stage) & (space == SPACE_INPUT ? TAKES_VERTICES : CONTROL);
}

static bool suits_builtin(const Module *module, Builtin builtin, Type type)
{
    bool is_list = type_kind(module, type) == KIND_ARRAY;
    type = is_list ? type_info(module, type)->element : type;
    return builtin_rules[builtin].form != (is_list ? PLAIN : LIST) &&
           builtin_rules[builtin].type == (type_in(type, CLASS_WORD) ? type_unsigned(type) : type);
}

/* Returns what is wrong, if anything. */
static const char *take_locations(Checker *c, const Global *global, Space space, Type type)
{
    uint32_t count = 1, location = global->varying.location;
    const TypeInfo *info = type_info(c->module, type);
    for (; info->kind == KIND_ARRAY || info->kind == KIND_MATRIX; info = type_info(c->module, type)) {
        count *= max_u32(info->count, 1);
        type = info->element;
    }
    if (!type_in(type, CLASS_NUMBER))
        return "has a location, and so must be made of numbers";
    uint32_t words = type_lanes(type) * (type_width(type) == 64 ? 2 : 1), first = global->varying.component;
    if (first && first + words > 4)
        return "does not fit in its location";
    if (global->varying.blend_source && (space == SPACE_INPUT || c->entry->stage != STAGE_FRAGMENT))
        return "is a blend source, which only a fragment shader's output can be";
    uint32_t kind = 8 * c->number + (space == SPACE_INPUT ? 4 : 0) + (global->varying.blend_source == 2 ? 2 : 0) +
                    (global->flags & GLOBAL_PATCH ? 1 : 0);
    for (spend_budget(c->module, count); count; count--)
        for (uint32_t mask = (BIT(words) - 1) << first; mask; mask >>= 4) {
            uint32_t *taken = map_at(&c->arena, &c->components, location++, kind);
            if (*taken & mask)
                return "shares a location with another";
            *taken |= mask & 15;
        }
    return NULL;
}

/* `builtins` has a bit for each that has been met, as an input and as an output. */
static const char *varying_fault(Checker *c, const Global *global, uint64_t builtins[2])
{
    const TypeInfo *pointer = global_pointer(c->module, global);
    Type type = pointer->element;
    Builtin builtin = global->varying.builtin;
    if (is_per_vertex(c, global, pointer->space)) {
        if (type_kind(c->module, type) != KIND_ARRAY)
            return "must be an array, with an element for each vertex";
        type = type_info(c->module, type)->element;
    }
    if (!builtin)
        return take_locations(c, global, pointer->space, type);
    uint64_t *met = &builtins[pointer->space == SPACE_INPUT];
    if (*met >> builtin & 1)
        return "is listed twice";
    *met |= (uint64_t)1 << builtin;
    return suits_builtin(c->module, builtin, type) ? NULL : "is a builtin of the wrong type";
}

static void check_interface(Checker *c, Words *interface)
{
    uint64_t builtins[2] = {0};
    uint32_t kept = 0;
    array_for (const uint32_t, index, interface) {
        const Global *global = &c->module->globals.items[*index];
        if (!stage_has(c, global))
            continue;
        const char *fault = varying_fault(c, global, builtins);
        if (fault)
            refuse_global(c, module_inst(c->module, global->value)->offset, global, fault);
        c->listed[*index] = c->number;
        interface->items[kept++] = *index;
    }
    interface->count = kept;
}

bool has_too_many_invocations(const Module *module, const EntryPoint *entry)
{
    uint64_t invocations = 1;
    for (uint32_t axis = 0; axis < 3 && invocations <= UINT32_MAX; axis++)
        if (is_constant(module, entry->workgroup_size[axis]))
            invocations *= constant_lane(module, entry->workgroup_size[axis], 0);
    return invocations > UINT32_MAX;
}

static void check_settings(const Checker *c)
{
    const EntryPoint *entry = c->entry;
    uint32_t offset = c->module->functions.items[entry->function]->offset;
    for (uint32_t modes = entry->modes & (BIT(MODE_PRESERVE_DENORMALS) - 1); modes; modes &= modes - 1)
        if (!(BIT(entry->stage) & (lowest_bit(modes) <= MODE_DEPTH_UNCHANGED ? FRAGMENT : TAKES_VERTICES)))
            refuse(c, offset, mode_names[lowest_bit(modes)], "is a mode of another stage");
    if (has_too_many_invocations(c->module, entry))
        refuse(c, offset, "workgroup_size", "makes more invocations than 32 bits can count");
}

static void check_instruction(const Checker *c, const Inst *inst)
{
    if (op_set_has(&c->forbidden, inst->op) && (inst->op != OP_BARRIER || inst->immediate & BARRIER_WAIT_WORKGROUP))
        refuse(c, inst->offset, op_table[inst->op].name, "is an operation of another stage");
    /* Only a call takes a pointer anywhere but first. */
    for (uint32_t i = 0; i < (inst->op == OP_CALL ? inst->count : min_u32(inst->count, 1)); i++) {
        const Global *global = value_global(c->module, inst_operands(inst)[i]);
        if (!global)
            continue;
        if (!stage_has(c, global))
            refuse_global(c, inst->offset, global, "is a variable of another stage");
        if (is_varying(global_pointer(c->module, global)->space) &&
            c->listed[global - c->module->globals.items] != c->number)
            refuse_global(c, inst->offset, global, "is used, but the entry point does not list it");
    }
}

static void check_code(Checker *c)
{
    Arena scratch = arena_open(c->module->job);
    Words functions = entry_point_functions(c->module, &scratch, c->entry);
    array_for (const uint32_t, index, &functions) {
        const Insts *code = &c->module->functions.items[*index]->code;
        spend_budget(c->module, code->count / 64);
        array_for (const Inst, inst, code)
            check_instruction(c, inst);
    }
    arena_release(&scratch);
}

/* Fills `forbidden` with those of `present` that are, and returns whether there are any. */
static bool forbid_operations(Checker *c, const OpSet *present)
{
    bool has_any = false;
    c->forbidden = (OpSet){{0}};
    for (uint32_t i = 0; i < COUNT_OF(operation_rules); i++)
        if (!(operation_rules[i].stages & BIT(c->entry->stage)) && op_set_has(present, operation_rules[i].op)) {
            op_set_add(&c->forbidden, operation_rules[i].op);
            has_any = true;
        }
    return has_any;
}

/* A library lists no builtins, but its functions may use them, with or without an element for each vertex. */
static void check_library(const Module *module)
{
    array_for (const Global, global, &module->globals) {
        Builtin builtin = global->varying.builtin;
        Type type = global_pointer(module, global)->element;
        if (!builtin || suits_builtin(module, builtin, type))
            continue;
        const TypeInfo *list = type_info(module, type);
        if (builtin > BUILTIN_CULL_DISTANCES || list->kind != KIND_ARRAY ||
            !suits_builtin(module, builtin, list->element))
            job_fail(module->job, WEFT_INVALID, module_inst(module, global->value)->offset,
                     "'%s' is a builtin of the wrong type", builtin_names[builtin]);
    }
}

void validate_stages(Module *module)
{
    if (!module->entry_points.count)
        check_library(module);
    Checker c = {module, arena_open(module->job), .number = 0};
    c.listed = NEW_ZEROED(&c.arena, uint32_t, module->globals.count);
    uint32_t counts[SPACE_COUNT] = {0};
    array_for (const Global, global, &module->globals)
        counts[global_pointer(module, global)->space]++;
    OpSet present = {{0}};
    array_for (Function *const, function, &module->functions)
        op_set_add_all(&present, &(*function)->ops);
    array_for (EntryPoint, entry, &module->entry_points) {
        c.entry = entry;
        c.number++;
        check_interface(&c, &entry->interface);
        check_settings(&c);
        if (forbid_operations(&c, &present) || entry->interface.count < counts[SPACE_INPUT] + counts[SPACE_OUTPUT] ||
            (counts[SPACE_WORKGROUP] && entry->stage != STAGE_COMPUTE))
            check_code(&c);
    }
    arena_release(&c.arena);
}
