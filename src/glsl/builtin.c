/* Built-in inputs and outputs: their names, what they need, and those that OpenGL has only as uniforms. */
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
    [BUILTIN_FULLY_COVERED] = {"gl_FragFullyCoveredNV", TYPE_BOOL, HAS(FULL_COVERAGE)},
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

static const char *const draw_uniforms[] = {"weft_base_vertex", "weft_base_instance", "weft_draw_index"};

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

void glsl_name_builtin(GlslWriter *w, const Global *global)
{
    const Module *module = w->c.p.module;
    Builtin builtin = global->varying.builtin;
    BuiltinSpelling spelling = builtins[builtin];
    bool is_array = type_kind(module, global_type(module, global)) == KIND_ARRAY;
    if (builtin == BUILTIN_SAMPLE_MASK && is_stage_input(module, global))
        spelling.name = is_array ? "gl_SampleMaskIn" : "gl_SampleMaskIn[0]";
    else if (builtin == BUILTIN_SAMPLE_MASK && !is_array)
        spelling.name = "gl_SampleMask[0]";
    else if (builtin == BUILTIN_PRIMITIVE_INDEX && w->profile.stage == STAGE_GEOMETRY && is_stage_input(module, global))
        spelling.name = "gl_PrimitiveIDIn";
    else if (builtin == BUILTIN_VERTEX_INDEX && !w->profile.version.is_vulkan)
        spelling.name = "gl_VertexID";
    else if (builtin == BUILTIN_VIEW_INDEX && !w->profile.version.is_vulkan)
        spelling = (BuiltinSpelling){"gl_ViewID_OVR", TYPE_U32, HAS(OVR_MULTIVIEW)};
    if (w->c.p.global_uses[global - module->globals.items]) {
        if (spelling.needs & HAS(OVR_MULTIVIEW) && w->profile.stage != STAGE_VERTEX &&
            w->profile.stage != STAGE_FRAGMENT)
            c_unsupported(&w->c, "the view index in a geometry or tessellation shader, except for Vulkan");
        require(module, spelling.needs | features_of_builtin(module, global));
    }
    if (builtin >= BUILTIN_BASE_VERTEX && builtin <= BUILTIN_DRAW_INDEX && !module->has_registers)
        require(module, HAS(DRAW_PARAMETERS) & ~w->profile.version.forbidden);
    if (builtin >= BUILTIN_SUBGROUP_EQ_MASK && builtin <= BUILTIN_SUBGROUP_LT_MASK)
        op_set_add(&w->ops, OP_SUBGROUP_BALLOT);
    note_of(w, global)->builtin = spelling.name;
    note_of(w, global)->builtin_scalar = spelling.scalar;
}

/* The arrays of distances have no length until they are given one. */
void glsl_redeclare_builtin(GlslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    Builtin builtin = global->varying.builtin;
    const GlobalNote *note = note_of(w, global);
    if (note->is_per_vertex || !p->global_uses[global - p->module->globals.items])
        return;
    if (builtin == BUILTIN_CLIP_DISTANCES || builtin == BUILTIN_CULL_DISTANCES) {
        c_print(p, "%s float %s", is_stage_input(p->module, global) ? "in" : "out", note->builtin);
        c_put_array_suffix(&w->c, global_type(p->module, global));
        end_statement(p);
    } else if (builtin == BUILTIN_POSITION && global->flags & GLOBAL_INVARIANT) {
        put(p, "invariant gl_Position;\n");
    }
}

void glsl_put_draw_uniforms(GlslWriter *w)
{
    for (uint32_t i = 0; i < COUNT_OF(draw_uniforms); i++)
        if (w->has_draw_uniforms[i])
            c_print(&w->c.p, "uniform int %s;\n", draw_uniforms[i]);
}

/* Where the version has no builtin for it, the host sets a uniform, or leaves it 0. An open version rises to have
 * one only if the source needed the like. */
static const char *use_draw_parameter(GlslWriter *w, Builtin builtin)
{
    const Version *version = &w->profile.version;
    if (!(version->forbidden & HAS(DRAW_PARAMETERS)) &&
        (!version->is_open || w->profile.needs & HAS(DRAW_PARAMETERS))) {
        require(w->c.p.module, HAS(DRAW_PARAMETERS));
        return builtins[builtin].name;
    }
    w->has_draw_uniforms[builtin - BUILTIN_BASE_VERTEX] = true;
    return draw_uniforms[builtin - BUILTIN_BASE_VERTEX];
}

/* In ES these are lowp or mediump, and so would be an expression of one and literals. A function's result is highp. */
static const char *high_precision_helper(Builtin builtin)
{
    switch (builtin) {
    case BUILTIN_VIEW_INDEX: return "view_index{return gl_ViewID_OVR;}";
    case BUILTIN_POINT_COORD: return "point_coord{return gl_PointCoord;}";
    case BUILTIN_SAMPLE_INDEX: return "sample_index{return gl_SampleID;}";
    case BUILTIN_SAMPLE_POSITION: return "sample_position{return gl_SamplePosition;}";
    case BUILTIN_SUBGROUP_SIZE: return "lane_count{return gl_SubgroupSize;}";
    case BUILTIN_SUBGROUP_INVOCATION_ID: return "lane_index{return gl_SubgroupInvocationID;}";
    default: return NULL;
    }
}

void glsl_put_builtin(GlslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    Builtin builtin = global->varying.builtin;
    const char *helper = w->profile.version.is_es ? high_precision_helper(builtin) : NULL;
    const GlobalNote *note = note_of(w, global);
    if (helper)
        c_put_as(&w->c, helper,
                 &(Inst){.type = type_with_scalar(global_type(p->module, global), note->builtin_scalar)});
    else if (builtin == BUILTIN_INSTANCE_INDEX && !w->profile.version.is_vulkan)
        c_print(p, "(gl_InstanceID + %s)", use_draw_parameter(w, BUILTIN_BASE_INSTANCE));
    else if (builtin >= BUILTIN_BASE_VERTEX && builtin <= BUILTIN_DRAW_INDEX)
        put(p, use_draw_parameter(w, builtin));
    else
        put(p, note->builtin);
}
