/* A stage's inputs and outputs. */
#include "glsl/writer.h"

typedef struct BuiltinSpelling {
    const char *name;
    Type scalar;
    uint64_t needs;
} BuiltinSpelling;

static const BuiltinSpelling builtins[BUILTIN_COUNT] = {
    [BUILTIN_POSITION] = {"gl_Position", TYPE_F32, 0},
    [BUILTIN_POINT_SIZE] = {"gl_PointSize", TYPE_F32, 0},
    [BUILTIN_CLIP_DISTANCES] = {"gl_ClipDistance", TYPE_F32, HAS(CLIP)},
    [BUILTIN_CULL_DISTANCES] = {"gl_CullDistance", TYPE_F32, HAS(CULL)},
    [BUILTIN_VERTEX_INDEX] = {"gl_VertexIndex", TYPE_I32, 0},
    [BUILTIN_INSTANCE_INDEX] = {"gl_InstanceIndex", TYPE_I32, 0},
    [BUILTIN_BASE_VERTEX] = {"gl_BaseVertexARB", TYPE_I32, 0},
    [BUILTIN_BASE_INSTANCE] = {"gl_BaseInstanceARB", TYPE_I32, 0},
    [BUILTIN_DRAW_INDEX] = {"gl_DrawIDARB", TYPE_I32, 0},
    [BUILTIN_VIEW_INDEX] = {"gl_ViewIndex", TYPE_I32, HAS(MULTIVIEW)},
    [BUILTIN_DEVICE_INDEX] = {"gl_DeviceIndex", TYPE_I32, HAS(DEVICE_GROUP)},
    [BUILTIN_PRIMITIVE_INDEX] = {"gl_PrimitiveID", TYPE_I32, 0},
    [BUILTIN_INVOCATION_INDEX] = {"gl_InvocationID", TYPE_I32, HAS(INSTANCED_GEOMETRY)},
    [BUILTIN_LAYER] = {"gl_Layer", TYPE_I32, 0},
    [BUILTIN_VIEWPORT_INDEX] = {"gl_ViewportIndex", TYPE_I32, HAS(VIEWPORT)},
    [BUILTIN_TESS_LEVEL_OUTER] = {"gl_TessLevelOuter", TYPE_F32, 0},
    [BUILTIN_TESS_LEVEL_INNER] = {"gl_TessLevelInner", TYPE_F32, 0},
    [BUILTIN_TESS_COORD] = {"gl_TessCoord", TYPE_F32, 0},
    [BUILTIN_PATCH_VERTICES] = {"gl_PatchVerticesIn", TYPE_I32, 0},
    [BUILTIN_FRAG_COORD] = {"gl_FragCoord", TYPE_F32, 0},
    [BUILTIN_POINT_COORD] = {"gl_PointCoord", TYPE_F32, 0},
    [BUILTIN_FRONT_FACING] = {"gl_FrontFacing", TYPE_BOOL, 0},
    [BUILTIN_SAMPLE_INDEX] = {"gl_SampleID", TYPE_I32, HAS(SAMPLE_VARIABLES)},
    [BUILTIN_SAMPLE_POSITION] = {"gl_SamplePosition", TYPE_F32, HAS(SAMPLE_VARIABLES)},
    [BUILTIN_SAMPLE_MASK] = {"gl_SampleMask", TYPE_I32, HAS(SAMPLE_VARIABLES)},
    [BUILTIN_STENCIL_REFERENCE] = {"gl_FragStencilRefARB", TYPE_I32, HAS(STENCIL_EXPORT)},
    [BUILTIN_FRAG_DEPTH] = {"gl_FragDepth", TYPE_F32, 0},
    [BUILTIN_IS_HELPER] = {"gl_HelperInvocation", TYPE_BOOL, HAS(HELPER)},
    [BUILTIN_NUM_WORKGROUPS] = {"gl_NumWorkGroups", TYPE_U32, 0},
    [BUILTIN_WORKGROUP_ID] = {"gl_WorkGroupID", TYPE_U32, 0},
    [BUILTIN_LOCAL_INVOCATION_ID] = {"gl_LocalInvocationID", TYPE_U32, 0},
    [BUILTIN_GLOBAL_INVOCATION_ID] = {"gl_GlobalInvocationID", TYPE_U32, 0},
    [BUILTIN_LOCAL_INVOCATION_INDEX] = {"gl_LocalInvocationIndex", TYPE_U32, 0},
    [BUILTIN_SUBGROUP_SIZE] = {"gl_SubgroupSize", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_SUBGROUP_INVOCATION_ID] = {"gl_SubgroupInvocationID", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_NUM_SUBGROUPS] = {"gl_NumSubgroups", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_SUBGROUP_ID] = {"gl_SubgroupID", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_SUBGROUP_EQ_MASK] = {"gl_SubgroupEqMask", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_SUBGROUP_GE_MASK] = {"gl_SubgroupGeMask", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_SUBGROUP_GT_MASK] = {"gl_SubgroupGtMask", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_SUBGROUP_LE_MASK] = {"gl_SubgroupLeMask", TYPE_U32, HAS(SUBGROUPS)},
    [BUILTIN_SUBGROUP_LT_MASK] = {"gl_SubgroupLtMask", TYPE_U32, HAS(SUBGROUPS)}};

static bool is_input(const Module *module, const Global *global)
{
    return global_pointer(module, global)->space == SPACE_INPUT;
}

bool glsl_is_per_vertex(const Module *module, const Global *global)
{
    Stage stage = profile_of(module)->stage;
    bool has_vertices = stage == STAGE_TESS_CONTROL ||
                        (is_input(module, global) && (stage == STAGE_TESS_EVALUATION || stage == STAGE_GEOMETRY));
    return has_vertices && !(global->flags & GLOBAL_PATCH) && global->varying.builtin <= BUILTIN_CULL_DISTANCES &&
           type_kind(module, global_pointer(module, global)->element) == KIND_ARRAY;
}

/* What one vertex has of it. */
static Type varying_type(const Module *module, const Global *global)
{
    Type type = global_pointer(module, global)->element;
    return glsl_is_per_vertex(module, global) ? type_part(module, type, 0) : type;
}

static bool is_between_stages(const Module *module, const Global *global)
{
    return profile_of(module)->stage != (is_input(module, global) ? STAGE_VERTEX : STAGE_FRAGMENT);
}

/* A version that is left open must link with any other that is, so it does without locations. A stage with inputs and
 * outputs on both sides cannot: their names would be the same. */
static bool links_by_name(const Profile *profile)
{
    return (profile->version.is_open || is_absent(profile, HAS(LOCATIONS))) &&
           (profile->stage == STAGE_VERTEX || profile->stage == STAGE_FRAGMENT);
}

static uint64_t features_of_builtin(const Module *module, const Global *global)
{
    Stage stage = profile_of(module)->stage;
    Builtin builtin = global->varying.builtin;
    if (builtin == BUILTIN_LAYER || builtin == BUILTIN_VIEWPORT_INDEX)
        return stage == STAGE_FRAGMENT ? HAS(FRAGMENT_LAYER) : stage == STAGE_GEOMETRY ? 0 : HAS(VERTEX_LAYER);
    if (builtin == BUILTIN_POINT_SIZE && stage != STAGE_VERTEX)
        return stage == STAGE_GEOMETRY ? HAS(GEOMETRY_POINT_SIZE) : HAS(TESSELLATION_POINT_SIZE);
    return builtin == BUILTIN_PRIMITIVE_INDEX && stage == STAGE_FRAGMENT ? HAS(GEOMETRY) : 0;
}

static void name_builtin(GlslWriter *w, const Global *global)
{
    const Module *module = w->c.p.module;
    Builtin builtin = global->varying.builtin;
    BuiltinSpelling spelling = builtins[builtin];
    bool is_array = type_kind(module, global_pointer(module, global)->element) == KIND_ARRAY;
    if (!spelling.name)
        c_unsupported(&w->c, job_format(module->job, "the builtin '%s'", builtin_names[builtin]));
    if (builtin == BUILTIN_SAMPLE_MASK && is_input(module, global))
        spelling.name = is_array ? "gl_SampleMaskIn" : "gl_SampleMaskIn[0]";
    else if (builtin == BUILTIN_SAMPLE_MASK && !is_array)
        spelling.name = "gl_SampleMask[0]";
    else if (builtin == BUILTIN_PRIMITIVE_INDEX && w->profile.stage == STAGE_GEOMETRY && is_input(module, global))
        spelling.name = "gl_PrimitiveIDIn";
    else if (builtin == BUILTIN_VERTEX_INDEX && !w->profile.version.is_vulkan)
        spelling.name = "gl_VertexID";
    else if (builtin == BUILTIN_VIEW_INDEX && !w->profile.version.is_vulkan)
        spelling = (BuiltinSpelling){"gl_ViewID_OVR", TYPE_U32, HAS(OVR_MULTIVIEW)};
    if (w->c.p.global_uses[global - module->globals.items])
        require(module, spelling.needs | features_of_builtin(module, global));
    if (builtin >= BUILTIN_BASE_VERTEX && builtin <= BUILTIN_DRAW_INDEX && !module->has_registers)
        require(module, HAS(DRAW_PARAMETERS) & ~w->profile.version.forbidden);
    if (builtin >= BUILTIN_SUBGROUP_EQ_MASK && builtin <= BUILTIN_SUBGROUP_LT_MASK)
        op_set_add(&w->ops, OP_SUBGROUP_BALLOT);
    note_of(w, global)->builtin = spelling.name;
    note_of(w, global)->builtin_scalar = spelling.scalar;
}

static uint32_t slot_of(const Module *module, const Global *global)
{
    return (is_input(module, global) ? 1 : 0) + 2u * (global->varying.blend_source > 1) + 4u * global->varying.stream;
}

/* OpenGL links only equal types, where Vulkan and Direct3D let a stage read a part of what the last one wrote. Nor has
 * it components in every version. So those become parts of one vector of four. */
static bool is_widened(const GlslWriter *w, const Global *global, const Map *shared)
{
    const Module *module = w->c.p.module;
    Type type = varying_type(module, global);
    if (w->profile.version.is_vulkan || !type_is_basic(type) || type_width(type) > 32)
        return false;
    return map_get(shared, global->varying.location, slot_of(module, global)) ||
           (is_between_stages(module, global) && !module->is_webgpu &&
            (module->has_registers || links_by_name(&w->profile)));
}

static Name claim_varying_name(GlslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    Name name = global->name;
    if (is_between_stages(p->module, global) && links_by_name(&w->profile)) {
        note_of(w, global)->label = claim_name(&p->namer, SCOPE_MEMBERS, name, NULL);
        Text text = {.arena = p->arena};
        text_string(&text, "location_");
        text_unsigned(&text, global->varying.location);
        text_repeat(&text, (char)('w' + (global->varying.component + 1) % 4),
                    global->varying.component && !note_of(w, global)->lanes);
        name = name_from_bytes(p->module->arena, &p->module->names, text.data, text.size);
    }
    return claim_name(&p->namer, SCOPE_MODULE, name, is_input(p->module, global) ? "in_data" : "out_data");
}

void glsl_name_varyings(GlslWriter *w, const EntryPoint *entry)
{
    Printer *p = &w->c.p;
    Map shared = {0}, names = {0};
    array_for (const uint32_t, index, &entry->interface) {
        const Global *global = &p->module->globals.items[*index];
        if (global->varying.component)
            map_set(p->arena, &shared, global->varying.location, slot_of(p->module, global), true);
    }
    array_for (const uint32_t, index, &entry->interface) {
        const Global *global = &p->module->globals.items[*index];
        GlobalNote *note = note_of(w, global);
        Name own = NO_NAME, *name = &own;
        p->module->offset = inst_at(p, global->value)->offset;
        note->is_per_vertex = glsl_is_per_vertex(p->module, global);
        if (global->varying.builtin) {
            name_builtin(w, global);
            *value_name(p, global->value) = p->function_names[entry->function]; /* So that it claims none. */
            continue;
        }
        if (is_widened(w, global, &shared)) {
            note->lanes = (uint8_t)type_lanes(varying_type(p->module, global));
            name = map_at(p->arena, &names, global->varying.location, slot_of(p->module, global));
        }
        note->is_declared = !*name;
        *name = *name ? *name : claim_varying_name(w, global);
        *value_name(p, global->value) = *name;
    }
}

static void put_interpolation(GlslWriter *w, const Global *global, Type type)
{
    Printer *p = &w->c.p;
    const Varying *varying = &global->varying;
    while (!type_is_basic(type))
        type = type_part(p->module, type, 0);
    if (varying->interpolation == INTERPOLATE_FLAT || !type_in(type, CLASS_FLOAT) || type_width(type) == 64) {
        put(p, "flat ");
        return;
    }
    require(p->module, (varying->interpolation == INTERPOLATE_LINEAR ? HAS(LINEAR) : 0) |
                           (varying->sampling == SAMPLING_SAMPLE ? HAS(SAMPLE_INTERPOLATION) : 0));
    put(p, varying->interpolation == INTERPOLATE_LINEAR ? "noperspective " : "");
    put(p, varying->sampling == SAMPLING_SAMPLE     ? "sample "
           : varying->sampling == SAMPLING_CENTROID ? "centroid "
                                                    : "");
}

static void put_location(GlslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    const Varying *varying = &global->varying;
    put_number(p, "layout(location = ", varying->location);
    if (varying->component && !note_of(w, global)->lanes) {
        require(p->module, HAS(COMPONENTS));
        put_number(p, ", component = ", varying->component);
    }
    if (varying->stream) {
        require(p->module, HAS(STREAMS));
        put_number(p, ", stream = ", varying->stream);
    }
    if (varying->blend_source) {
        require(p->module, HAS(DUAL_SOURCE));
        put_number(p, ", index = ", varying->blend_source - 1u);
    }
    put(p, ") ");
}

static void put_varying(GlslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    const GlobalNote *note = note_of(w, global);
    Type type = varying_type(p->module, global);
    bool is_between = is_between_stages(p->module, global), has_location = !is_between || !links_by_name(&w->profile);
    bool is_read = is_input(p->module, global), is_array = type_kind(p->module, type) == KIND_ARRAY;
    require(p->module, (is_between && has_location ? HAS(LOCATIONS) : 0) |
                           (!is_between && is_read && is_array ? HAS(ATTRIBUTE_ARRAYS) : 0) |
                           (is_array && note->is_per_vertex ? HAS(NESTED_ARRAYS) : 0));
    if (has_location)
        put_location(w, global);
    put(p, global->flags & GLOBAL_INVARIANT && !is_read ? "invariant " : "");
    if (global->flags & GLOBAL_PATCH)
        put(p, "patch ");
    else if (is_between)
        put_interpolation(w, global, type);
    put(p, is_read ? "in " : "out ");
    c_put_base_type(&w->c, note->lanes ? type_vector(type, 4) : type);
    put(p, " ");
    put_name(p, *value_name(p, global->value));
    put(p, note->is_per_vertex ? "[]" : "");
    c_put_array_suffix(&w->c, type);
    put(p, ";");
    put(p, note->label ? " // " : "");
    put_name(p, note->label);
    put(p, "\n");
}

/* The arrays of distances have no length until they are given one. */
static void redeclare_builtin(GlslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    Builtin builtin = global->varying.builtin;
    const GlobalNote *note = note_of(w, global);
    if (note->is_per_vertex || !p->global_uses[global - p->module->globals.items])
        return;
    if (builtin == BUILTIN_CLIP_DISTANCES || builtin == BUILTIN_CULL_DISTANCES) {
        put(p, is_input(p->module, global) ? "in float " : "out float ");
        put(p, note->builtin);
        c_put_array_suffix(&w->c, global_pointer(p->module, global)->element);
        end_statement(p);
    } else if (builtin == BUILTIN_POSITION && global->flags & GLOBAL_INVARIANT) {
        put(p, "invariant gl_Position;\n");
    }
}

void glsl_put_varyings(GlslWriter *w, const EntryPoint *entry)
{
    Printer *p = &w->c.p;
    array_for (const uint32_t, index, &entry->interface) {
        const Global *global = &p->module->globals.items[*index];
        p->module->offset = inst_at(p, global->value)->offset;
        if (global->varying.builtin)
            redeclare_builtin(w, global);
        else if (note_of(w, global)->is_declared)
            put_varying(w, global);
    }
    for (uint32_t i = 0; i < COUNT_OF(w->draw_uniforms); i++)
        if (w->draw_uniforms[i]) {
            put(p, "uniform int ");
            put_name(p, w->draw_uniforms[i]);
            end_statement(p);
        }
}

/* Where the version has no builtin for it, the host sets a uniform, or leaves it 0. An open version rises to have
 * one only if the source needed the like. */
static void put_draw_parameter(GlslWriter *w, Builtin builtin)
{
    static const char *const names[] = {"weft_base_vertex", "weft_base_instance", "weft_draw_index"};
    Printer *p = &w->c.p;
    const Version *version = &w->profile.version;

    if (!(version->forbidden & HAS(DRAW_PARAMETERS)) &&
        (!version->is_open || w->profile.needs & HAS(DRAW_PARAMETERS))) {
        require(p->module, HAS(DRAW_PARAMETERS));
        put(p, builtins[builtin].name);
        return;
    }
    Name *name = &w->draw_uniforms[builtin - BUILTIN_BASE_VERTEX];
    *name = module_intern(p->module, names[builtin - BUILTIN_BASE_VERTEX]);
    put_name(p, *name);
}

static void put_whole_varying(GlslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    Builtin builtin = global->varying.builtin;
    if (builtin == BUILTIN_INSTANCE_INDEX && !w->profile.version.is_vulkan) {
        put(p, "(gl_InstanceID + ");
        put_draw_parameter(w, BUILTIN_BASE_INSTANCE);
        put(p, ")");
    } else if (builtin >= BUILTIN_BASE_VERTEX && builtin <= BUILTIN_DRAW_INDEX) {
        put_draw_parameter(w, builtin);
    } else if (builtin) {
        put(p, note_of(w, global)->builtin);
    } else {
        put_name(p, *value_name(p, global->value));
    }
}

static void put_components(GlslWriter *w, const Global *global, uint32_t first, uint32_t lanes)
{
    if (lanes && lanes < 4)
        put_swizzle(&w->c.p, (uint32_t)SWIZZLE_IDENTITY >> 2 * (global->varying.component + first), lanes);
}

bool put_varying_reference(GlslWriter *w, const Inst *inst)
{
    Printer *p = &w->c.p;
    bool is_part = inst->op == OP_ACCESS;
    const Global *global = is_part ? value_global(p->module, inst->few[0]) : &p->module->globals.items[inst->immediate];
    if (!global)
        return false;
    const GlobalNote *note = note_of(w, global);
    if (is_part && note->is_per_vertex) {
        if (note->builtin)
            put(p, is_input(p->module, global) ? "gl_in" : "gl_out");
        else
            put_whole_varying(w, global);
        /* A control shader may write only the vertex whose index is spelt so. */
        if (!is_input(p->module, global) && w->is_storing)
            put(p, "[gl_InvocationID]");
        else
            c_put_part(&w->c, global_pointer(p->module, global)->element, inst->few[1]);
        put(p, note->builtin ? "." : "");
        put(p, note->builtin ? note->builtin : "");
    } else if (is_part && !(note->lanes && is_constant(p->module, inst->few[1]))) {
        return false;
    } else {
        put_whole_varying(w, global);
    }
    w->is_storing = false; /* The rest of a destination is indices. */
    bool is_lane = is_part && !note->is_per_vertex;
    put_components(w, global, is_lane ? (uint32_t)constant_lane(p->module, inst->few[1], 0) : 0,
                   is_lane ? 1 : note->lanes);
    return true;
}

/* The type that GLSL has for what the pointer leads to. */
static Type declared_type(const GlslWriter *w, Value pointer, Type type)
{
    const Printer *p = &w->c.p;
    const Global *global = value_global(p->module, pointer_root(p->function, pointer));
    return global && global->varying.builtin ? type_with_scalar(type, note_of(w, global)->builtin_scalar) : type;
}

bool put_varying_load(GlslWriter *w, const Inst *load)
{
    if (!type_in(load->type, CLASS_INTEGER) || declared_type(w, load->few[0], load->type) == load->type)
        return false;
    c_put_rule(&w->c, &(Rule){.text = "$T($0)"}, NO_VALUE, load, ANYTHING);
    return true;
}

bool put_varying_store(GlslWriter *w, const Inst *store)
{
    Printer *p = &w->c.p;
    Type type = inst_at(p, store->few[1])->type;
    bool converts = type_in(type, CLASS_INTEGER) && declared_type(w, store->few[0], type) != type;
    if (!converts && w->profile.stage != STAGE_TESS_CONTROL)
        return false;
    w->is_storing = true;
    c_put_reference(p, store->few[0], ANYTHING);
    w->is_storing = false;
    c_put_rule(&w->c, &(Rule){.text = converts ? " = int($1)" : " = $1"}, NO_VALUE, store, ANYTHING);
    return true;
}

/* ES interpolates only a whole vector. */
void put_interpolation_call(GlslWriter *w, const Inst *inst)
{
    Printer *p = &w->c.p;
    const Inst *part = inst_at(p, inst->few[0]);
    bool is_lane =
        part->op == OP_ACCESS && type_is_vector(type_info(p->module, inst_at(p, part->few[0])->type)->element);
    Value whole = is_lane ? part->few[0] : inst->few[0];
    const Global *global = value_global(p->module, whole);
    bool is_at_sample = inst->count > 1 && type_is_scalar(inst_at(p, inst->few[1])->type);
    require(p->module, HAS(SAMPLE_INTERPOLATION));
    put(p, inst->count == 1 ? "interpolateAtCentroid("
           : is_at_sample   ? "interpolateAtSample("
                            : "interpolateAtOffset(");
    if (global)
        put_whole_varying(w, global);
    else
        c_put_reference(p, whole, ANYTHING);
    c_put_rule(&w->c,
               &(Rule){.text = inst->count == 1 ? ")"
                               : is_at_sample   ? ", int($1))"
                                                : ", $1)"},
               NO_VALUE, inst, ANYTHING);
    if (global)
        put_components(w, global, 0, note_of(w, global)->lanes);
    if (is_lane)
        c_put_part(&w->c, type_info(p->module, inst_at(p, whole)->type)->element, part->few[1]);
}
