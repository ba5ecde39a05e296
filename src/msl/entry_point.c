/* Entry points. Inputs with a location are members of `in`, builtin ones are parameters, and outputs are members of
 * `out`. One that is not simply such a member is a variable, filled in at the start or copied out at each return. */
#include "msl/writer.h"

enum { VERTEX = BIT(STAGE_VERTEX), FRAGMENT = BIT(STAGE_FRAGMENT), KERNEL = BIT(STAGE_COMPUTE) };
enum { UINT3 = TYPE_U32 + 2, UINT4 = TYPE_U32 + 3, FLOAT2 = TYPE_F32 + 1, FLOAT4 = TYPE_F32 + 3 };

typedef struct BuiltinRow {
    const char *attribute;
    Type type;
    uint8_t readers, writers; /* Stages. */
    uint32_t needs;
    const char *derived; /* In place of an attribute. `$i`, `$l` and `$s` are the sample, the lane and the size. */
} BuiltinRow;

/* clang-format off */
#define MASK(bits) {NULL, UINT4, FRAGMENT | KERNEL, 0, NEEDS(BALLOT), "uint4(as_type<uint2>(" bits "), 0u, 0u)"}
static const BuiltinRow builtins[BUILTIN_COUNT] = {
    [BUILTIN_POSITION] = {"position", FLOAT4, .writers = VERTEX},
    [BUILTIN_POINT_SIZE] = {"point_size", TYPE_F32, .writers = VERTEX},
    [BUILTIN_CLIP_DISTANCES] = {"clip_distance", TYPE_F32, .writers = VERTEX},
    [BUILTIN_VERTEX_INDEX] = {"vertex_id", TYPE_U32, .readers = VERTEX},
    [BUILTIN_INSTANCE_INDEX] = {"instance_id", TYPE_U32, .readers = VERTEX},
    [BUILTIN_BASE_VERTEX] = {"base_vertex", TYPE_U32, .readers = VERTEX},
    [BUILTIN_BASE_INSTANCE] = {"base_instance", TYPE_U32, .readers = VERTEX},
    [BUILTIN_VIEW_INDEX] = {"amplification_id", TYPE_U32, VERTEX | FRAGMENT, .needs = NEEDS(AMPLIFICATION)},
    [BUILTIN_DEVICE_INDEX] = {NULL, TYPE_U32, VERTEX | FRAGMENT | KERNEL, .derived = "0u"},
    [BUILTIN_PRIMITIVE_INDEX] = {"primitive_id", TYPE_U32, FRAGMENT, .needs = NEEDS(PRIMITIVE_ID)},
    [BUILTIN_LAYER] = {"render_target_array_index", TYPE_U32, .readers = FRAGMENT, .writers = VERTEX},
    [BUILTIN_VIEWPORT_INDEX] = {"viewport_array_index", TYPE_U32, .readers = FRAGMENT, .writers = VERTEX},
    [BUILTIN_FRAG_COORD] = {"position", FLOAT4, .readers = FRAGMENT},
    [BUILTIN_POINT_COORD] = {"point_coord", FLOAT2, .readers = FRAGMENT},
    [BUILTIN_FRONT_FACING] = {"front_facing", TYPE_BOOL, .readers = FRAGMENT},
    [BUILTIN_SAMPLE_INDEX] = {"sample_id", TYPE_U32, .readers = FRAGMENT},
    [BUILTIN_SAMPLE_POSITION] = {NULL, FLOAT2, FRAGMENT, .derived = "get_sample_position($i)"},
    [BUILTIN_SAMPLE_MASK] = {"sample_mask", TYPE_U32, .readers = FRAGMENT, .writers = FRAGMENT},
    [BUILTIN_FRAG_DEPTH] = {"depth", TYPE_F32, .writers = FRAGMENT},
        [BUILTIN_STENCIL_REFERENCE] = {"stencil", TYPE_U32, .writers = FRAGMENT},
    [BUILTIN_IS_HELPER] = {NULL, TYPE_BOOL, FRAGMENT, 0, NEEDS(HELPER_QUERY), "simd_is_helper_thread()"},
    [BUILTIN_NUM_WORKGROUPS] = {"threadgroups_per_grid", UINT3, .readers = KERNEL},
    [BUILTIN_WORKGROUP_ID] = {"threadgroup_position_in_grid", UINT3, .readers = KERNEL},
    [BUILTIN_LOCAL_INVOCATION_ID] = {"thread_position_in_threadgroup", UINT3, .readers = KERNEL},
    [BUILTIN_GLOBAL_INVOCATION_ID] = {"thread_position_in_grid", UINT3, .readers = KERNEL},
    [BUILTIN_LOCAL_INVOCATION_INDEX] = {"thread_index_in_threadgroup", TYPE_U32, .readers = KERNEL},
    [BUILTIN_SUBGROUP_SIZE] = {"threads_per_simdgroup", TYPE_U32, FRAGMENT | KERNEL, .needs = NEEDS(SIMD_IN_KERNEL)},
    [BUILTIN_SUBGROUP_INVOCATION_ID] =
        {"thread_index_in_simdgroup", TYPE_U32, FRAGMENT | KERNEL, .needs = NEEDS(SIMD_IN_KERNEL)},
    [BUILTIN_NUM_SUBGROUPS] = {"simdgroups_per_threadgroup", TYPE_U32, KERNEL, .needs = NEEDS(SIMD_IN_KERNEL)},
    [BUILTIN_SUBGROUP_ID] = {"simdgroup_index_in_threadgroup", TYPE_U32, KERNEL, .needs = NEEDS(SIMD_IN_KERNEL)},
    [BUILTIN_SUBGROUP_EQ_MASK] = MASK("1ul << $l"),
    [BUILTIN_SUBGROUP_GE_MASK] = MASK("(~0ul << $l) & (~0ul >> (64u - $s))"),
    [BUILTIN_SUBGROUP_GT_MASK] = MASK("(~1ul << $l) & (~0ul >> (64u - $s))"),
    [BUILTIN_SUBGROUP_LE_MASK] = MASK("~(~1ul << $l)"),
    [BUILTIN_SUBGROUP_LT_MASK] = MASK("~(~0ul << $l)"),
};
/* clang-format on */

void begin_parameter(MslWriter *w)
{
    Text body = w->c.p.out;
    w->c.p.out = w->parameters;
    w->parameters = body;
    put(&w->c.p, w->c.p.out.size ? ",\n    " : "\n    ");
}

void end_parameter(MslWriter *w)
{
    Text parameters = w->c.p.out;
    w->c.p.out = w->parameters;
    w->parameters = parameters;
}

static const BuiltinRow *require_builtin(MslWriter *w, Builtin builtin, bool is_input)
{
    const BuiltinRow *row = &builtins[builtin];
    Stage stage = w->c.entry->stage;
    if (!((is_input ? row->readers : row->writers) & BIT(stage)))
        c_unsupported(&w->c, job_format(w->c.p.module->job, "the built-in %s '%s' in a %s shader",
                                        is_input ? "input" : "output", builtin_names[builtin], stage_names[stage]));
    require_features(w, row->needs == NEEDS(SIMD_IN_KERNEL) && stage == STAGE_FRAGMENT ? NEEDS(SIMD_IN_FRAGMENT)
                                                                                       : row->needs);
    return row;
}

/* Builtin inputs are no slots. Metal refuses a depth beside early tests, where Vulkan ignores it. */
static Type output_type(Printer *p, const Global *global, bool is_used)
{
    MslWriter *w = msl_writer(c_writer_of(p));
    Builtin builtin = global->varying.builtin;
    if (!is_used || global_pointer(p->module, global)->space == SPACE_INPUT ||
        ((builtin == BUILTIN_FRAG_DEPTH || builtin == BUILTIN_STENCIL_REFERENCE) &&
         w->c.entry->modes & BIT(MODE_EARLY_FRAGMENT_TESTS)))
        return TYPE_VOID;
    Type type = require_builtin(w, builtin, false)->type;
    return builtin == BUILTIN_CLIP_DISTANCES ? global_pointer(p->module, global)->element : type;
}

static void put_step(Printer *p, Type whole, uint32_t index)
{
    c_put_part(c_writer_of(p), whole, constant_u32(p->module, index));
}

static void find_interpolants(MslWriter *w, const Function *function)
{
    Printer *p = &w->c.p;
    array_for (const Inst, inst, &function->code) {
        const Global *global =
            inst->op == OP_INTERPOLATE ? value_global(p->module, pointer_root(function, inst->few[0])) : NULL;
        if (!global || global_note(w, global)->interpolant)
            continue;
        p->module->offset = inst->offset;
        if (global->varying.builtin || !type_is_basic(global_pointer(p->module, global)->element))
            c_unsupported(&w->c, "interpolation of an array, a matrix or a built-in input at a chosen place");
        if (global->varying.interpolation != INTERPOLATE_FLAT)
            global_note(w, global)->interpolant = claim_name(&p->namer, SCOPE_MODULE, NO_NAME, "varying");
    }
}

/* This comes before any function is written, as one that is passed an interpolant must know its slot. */
void gather_stages(MslWriter *w)
{
    static const SlotRules rules = {"MSL", output_type, put_step, .omits_unused_inputs = true,
                                    .links_components = true};
    Printer *p = &w->c.p;
    array_for (const uint32_t, function, &w->c.functions)
        if (op_set_has(&p->module->functions.items[*function]->ops, OP_INTERPOLATE))
            find_interpolants(w, p->module->functions.items[*function]);
    Stagework *stage = w->stages = NEW(p->arena, Stagework, p->module->entry_points.count);
    array_for (const EntryPoint, entry, &p->module->entry_points) {
        *stage = (Stagework){.entry = w->c.entry = entry, .inputs.is_input = true};
        gather_interface(p, &rules, stage);
        /* Vulkan and Direct3D let a color have fewer components than its attachment. Metal allows only more. */
        array_for (Slot, slot, &stage->outputs.slots)
            if (entry->stage == STAGE_FRAGMENT && !slot->varying.builtin && !p->module->is_webgpu)
                slot->type = type_vector(slot->type, 4);
        array_for (const Leaf, leaf, &stage->inputs.leaves) {
            GlobalNote *note = global_note(w, value_global(p->module, leaf->global));
            Slot *slot = &stage->inputs.slots.items[leaf->slot];
            note->slot_type = slot->type;
            note->component = (uint8_t)leaf->component;
            slot->is_interpolant |= note->interpolant != NO_NAME;
        }
        stage++;
    }
    w->c.entry = NULL;
}

void put_interpolant_type(MslWriter *w, Type type, const Varying *varying)
{
    require_features(w, NEEDS(INTERPOLANTS));
    put(&w->c.p, "interpolant<");
    c_put_type(&w->c, type);
    put(&w->c.p, varying->interpolation == INTERPOLATE_LINEAR ? ", interpolation::no_perspective>"
                                                              : ", interpolation::perspective>");
}

static void put_components(Printer *p, Type slot, Type leaf, uint32_t first)
{
    if (type_lanes(slot) != type_lanes(leaf))
        put_swizzle(p, SWIZZLE_IDENTITY >> 2 * first, type_lanes(leaf));
}

/* Metal measures an offset from the pixel's corner. */
void put_interpolation(MslWriter *w, const Inst *inst)
{
    Printer *p = &w->c.p;
    const Inst *pointer = inst_at(p, inst->few[0]);
    const Global *global = value_global(p->module, pointer_root(p->function, inst->few[0]));
    const GlobalNote *note = global_note(w, global);
    if (!note->interpolant) {
        c_put_reference(p, inst->few[0], BINDS_PRIMARY);
        return;
    }
    put_name(p, note->interpolant);
    if (inst->count == 1) {
        put(p, ".interpolate_at_centroid(");
    } else if (type_is_scalar(inst_at(p, inst->few[1])->type)) {
        put(p, ".interpolate_at_sample(");
        put_converted(w, TYPE_U32, inst->few[1]);
    } else {
        put(p, ".interpolate_at_offset(");
        put_value(p, inst->few[1], UP_TO_SUM);
        put(p, " + 0.5f");
    }
    put(p, ")");
    put_components(p, note->slot_type, global_pointer(p->module, global)->element, note->component);
    if (pointer->op == OP_ACCESS)
        c_put_part(&w->c, global_pointer(p->module, global)->element, pointer->few[1]);
}

static void put_builtin_attribute(Printer *p, const EntryPoint *entry, const Slot *slot)
{
    put(p, builtins[slot->varying.builtin].attribute);
    if (slot->varying.builtin == BUILTIN_FRAG_DEPTH)
        put(p, entry->modes & BIT(MODE_DEPTH_GREATER) ? "(greater)"
               : entry->modes & BIT(MODE_DEPTH_LESS)  ? "(less)"
                                                      : "(any)");
    put(p, slot->is_invariant && slot->varying.builtin == BUILTIN_POSITION ? ", invariant" : "");
}

static void put_location_attribute(MslWriter *w, const Side *side, const Slot *slot)
{
    static const char *const samplings[] = {", center_", ", centroid_", ", sample_", ", center_"};
    enum { VERTEX_ATTRIBUTES = 31, COLORS = 8 };
    Printer *p = &w->c.p;
    const Varying *varying = &slot->varying;
    bool is_linked = side->is_input == (w->c.entry->stage == STAGE_FRAGMENT);
    if (type_width(slot->type) == 64 || (type_width(slot->type) == 8 && !is_linked && !side->is_input))
        c_unsupported(&w->c, job_format(p->module->job, "an input or output of %u bits", type_width(slot->type)));
    if (!is_linked && varying->location >= (side->is_input ? VERTEX_ATTRIBUTES : COLORS))
        c_unsupported(&w->c, side->is_input ? "a vertex attribute past 30" : "a color attachment past 7");
    put_number(p, is_linked ? "user(locn" : side->is_input ? "attribute(" : "color(", varying->location);
    if (varying->component)
        put_number(p, "_", varying->component);
    if (varying->blend_source)
        put_number(p, "), index(", varying->blend_source - 1u);
    put(p, ")");
    if (!is_linked || !side->is_input || slot->is_interpolant)
        return;
    if (varying->interpolation == INTERPOLATE_FLAT || type_in(slot->type, CLASS_INTEGER)) {
        put(p, ", flat");
    } else if (varying->interpolation || varying->sampling) {
        put(p, samplings[varying->sampling]);
        put(p, varying->interpolation == INTERPOLATE_LINEAR ? "no_perspective" : "perspective");
    }
}

static void put_slot(MslWriter *w, const Side *side, const Slot *slot)
{
    Printer *p = &w->c.p;
    uint32_t distances = type_is_basic(slot->type) ? 0 : type_info(p->module, slot->type)->count;
    start_line(p);
    if (slot->is_interpolant)
        put_interpolant_type(w, slot->type, &slot->varying);
    else
        c_put_type(&w->c, distances ? TYPE_F32 : slot->type);
    put(p, " ");
    put_name(p, slot->name);
    put(p, " [[");
    if (slot->varying.builtin)
        put_builtin_attribute(p, w->c.entry, slot);
    else
        put_location_attribute(w, side, slot);
    put(p, "]]");
    if (distances)
        text_format(&p->out, " [%u]", distances);
    put(p, ";\n");
}

/* Declares the struct, and notes which globals are simply its members. Returns its name. */
static Name declare_side(MslWriter *w, Side *side)
{
    static const char *const names[2][2] = {{"VertexOut", "VertexIn"}, {"FragmentOut", "FragmentIn"}};
    Printer *p = &w->c.p;
    if (!side->slots.count)
        return NO_NAME;
    array_for (const Leaf, leaf, &side->leaves) {
        Slot *slot = &side->slots.items[leaf->slot];
        Name name = *value_name(p, leaf->global);
        bool is_member = is_direct(side, leaf) && type_is_basic(slot->type) && !slot->is_interpolant;
        global_note(w, value_global(p->module, leaf->global))->holder = !is_member       ? NO_NAME
                                                                        : side->is_input ? w->in
                                                                                         : w->out;
        if (!slot->name)
            slot->name = is_member ? name : claim_name(&p->namer, p->namer.function_scope, name, NULL);
    }
    Name name =
        claim_name(&p->namer, SCOPE_MODULE, NO_NAME, names[w->c.entry->stage == STAGE_FRAGMENT][side->is_input]);
    Aside aside = c_begin_aside(&w->c);
    put(p, "struct ");
    put_name(p, name);
    open_block(p);
    array_for (Slot, slot, &side->slots) {
        slot->name = slot->name ? slot->name : claim_name(&p->namer, p->namer.function_scope, NO_NAME, "position");
        put_slot(w, side, slot);
    }
    close_block(p, ";\n\n");
    c_end_aside(&w->c, aside, SECTION_TYPES);
    return name;
}

/* The parameter that has a builtin. `names` is by builtin, and has those that there are so far. */
static Name builtin_parameter(MslWriter *w, Name *names, Builtin builtin, Name wanted)
{
    Printer *p = &w->c.p;
    if (names[builtin])
        return names[builtin];
    const BuiltinRow *row = require_builtin(w, builtin, true);
    names[builtin] = wanted ? wanted : claim_name(&p->namer, p->namer.function_scope, NO_NAME, row->attribute);
    begin_parameter(w);
    c_put_declarator(&w->c, row->type, names[builtin]);
    put(p, " [[");
    put(p, row->attribute);
    put(p, "]]");
    end_parameter(w);
    return names[builtin];
}

static void put_derived_builtin(MslWriter *w, Name *names, const char *text)
{
    for (; *text; text++)
        if (*text != '$')
            text_char(&w->c.p.out, *text);
        else
            put_name(&w->c.p, builtin_parameter(w, names,
                                                *++text == 'i' ? BUILTIN_SAMPLE_INDEX
                                                : *text == 'l' ? BUILTIN_SUBGROUP_INVOCATION_ID
                                                               : BUILTIN_SUBGROUP_SIZE,
                                                NO_NAME));
}

/* SPIR-V may have a signed integer where Metal's is unsigned, and has the sample mask in an array. */
static void declare_builtin_input(MslWriter *w, Name *names, const Global *global)
{
    Printer *p = &w->c.p;
    Builtin builtin = global->varying.builtin;
    const BuiltinRow *row = require_builtin(w, builtin, true);
    Type type = global_pointer(p->module, global)->element,
         lanes = type_is_basic(type) ? type : type_part(p->module, type, 0);
    Name name = *value_name(p, global->value);
    if (row->attribute && builtin_parameter(w, names, builtin, type == row->type ? name : NO_NAME) == name)
        return;
    start_line(p);
    c_put_declarator(&w->c, type, name);
    put(p, type == lanes ? " = " : " = {");
    if (lanes != row->type) {
        c_put_type(&w->c, lanes);
        put(p, "(");
    }
    if (row->attribute)
        put_name(p, names[builtin]);
    else
        put_derived_builtin(w, names, row->derived);
    close_bracket(p, lanes != row->type);
    put(p, type == lanes ? ";\n" : "};\n");
}

static void put_member(Printer *p, Name holder, const Slot *slot)
{
    put_name(p, holder);
    put(p, ".");
    put_name(p, slot->name);
}

/* Opens a conversion, if the two differ in their scalars. */
static bool open_conversion(MslWriter *w, Type from, Type to)
{
    bool converts = type_scalar(from) != type_scalar(to);
    if (converts) {
        c_put_type(&w->c, type_with_scalar(from, type_scalar(to)));
        put(&w->c.p, "(");
    }
    return converts;
}

static void copy_input(MslWriter *w, Name *names, const Side *side, const Leaf *leaf)
{
    static const char *const methods[] = {".interpolate_at_center()", ".interpolate_at_centroid()",
                                          ".interpolate_at_sample($i)", ".interpolate_at_center()"};
    Printer *p = &w->c.p;
    const Slot *slot = &side->slots.items[leaf->slot];
    const Global *global = value_global(p->module, leaf->global);
    const GlobalNote *note = global_note(w, global);
    if (note->interpolant) {
        put_line(p, "thread auto &");
        put_name(p, note->interpolant);
        put(p, " = ");
        put_member(p, w->in, slot);
        put(p, ";\n");
    }
    start_line(p);
    if (leaf == side->leaves.items || leaf[-1].global != leaf->global) {
        c_put_declarator(&w->c, global_pointer(p->module, global)->element, *value_name(p, leaf->global));
        put(p, *leaf->path ? ";\n  " : "");
    }
    if (*leaf->path)
        put_global_name(p, global);
    put(p, leaf->path);
    put(p, " = ");
    bool is_open = open_conversion(w, type_with_scalar(leaf->type, type_scalar(slot->type)), leaf->type);
    put_member(p, w->in, slot);
    put_derived_builtin(w, names, slot->is_interpolant ? methods[global->varying.sampling] : "");
    put_components(p, slot->type, leaf->type, leaf->component);
    close_bracket(p, is_open);
    put(p, ";\n");
}

static void copy_output(MslWriter *w, const Slot *slot, const Leaf *leaf)
{
    Printer *p = &w->c.p;
    bool is_array = !type_is_basic(slot->type);
    for (uint32_t i = 0; i < (is_array ? type_info(p->module, slot->type)->count : 1); i++) {
        const char *element = is_array ? job_format(p->module->job, "[%u]", i) : "";
        start_line(p);
        put_member(p, w->out, slot);
        put(p, element);
        put_components(p, is_array ? TYPE_F32 : slot->type, is_array ? TYPE_F32 : leaf->type, leaf->component);
        put(p, " = ");
        bool is_open = !is_array && open_conversion(w, leaf->type, slot->type);
        put_name(p, *value_name(p, leaf->global));
        put(p, leaf->path);
        put(p, element);
        close_bracket(p, is_open);
        put(p, ";\n");
    }
}

static Stagework *current_stage(MslWriter *w)
{
    return &w->stages[w->c.entry - w->c.p.module->entry_points.items];
}

/* Whether the current entry point has a variable for it. */
static bool is_variable(MslWriter *w, const Leaf *leaf)
{
    const GlobalNote *note = global_note(w, value_global(w->c.p.module, leaf->global));
    return note->user == w->c.entry && !note->holder;
}

void msl_leave_entry_point(CWriter *c, bool ends_function)
{
    MslWriter *w = msl_writer(c);
    const Side *outputs = &current_stage(w)->outputs;
    spend_budget(c->p.module, outputs->leaves.count / 4);
    array_for (const Leaf, leaf, &outputs->leaves)
        if (is_variable(w, leaf))
            copy_output(w, &outputs->slots.items[leaf->slot], leaf);
    if (outputs->slots.count) {
        put_line(&c->p, "return ");
        put_name(&c->p, w->out);
        put(&c->p, ";\n");
    } else if (!ends_function) {
        put_line(&c->p, "return;\n");
    }
}

/* In a shader that runs for each sample, Vulkan's position is the sample's. Metal's is the centre of the pixel. */
static void move_position_to_sample(MslWriter *w, Name *names, const Side *inputs)
{
    Printer *p = &w->c.p;
    bool is_per_sample = names[BUILTIN_SAMPLE_INDEX];
    array_for (const Slot, slot, &inputs->slots)
        is_per_sample |= slot->varying.sampling == SAMPLING_SAMPLE;
    if (!is_per_sample || !names[BUILTIN_FRAG_COORD] || p->module->is_webgpu || p->module->has_registers)
        return;
    start_line(p);
    put_name(p, names[BUILTIN_FRAG_COORD]);
    put_derived_builtin(w, names, " += float4(get_sample_position($i) - 0.5f, 0.0f, 0.0f);\n");
}

static void declare_inputs(MslWriter *w, Stagework *stage)
{
    Printer *p = &w->c.p;
    Name names[BUILTIN_COUNT] = {NO_NAME}, type = declare_side(w, &stage->inputs);
    if (type) {
        begin_parameter(w);
        put_name(p, type);
        put(p, " ");
        put_name(p, w->in);
        put(p, " [[stage_in]]");
        end_parameter(w);
    }
    array_for (const Value, address, &p->passed_globals[stage->entry->function]) {
        const Global *global = value_global(p->module, *address);
        p->module->offset = inst_at(p, *address)->offset;
        if (global->varying.builtin && global_pointer(p->module, global)->space == SPACE_INPUT)
            declare_builtin_input(w, names, global);
    }
    array_for (const Leaf, leaf, &stage->inputs.leaves)
        if (is_variable(w, leaf))
            copy_input(w, names, &stage->inputs, leaf);
    move_position_to_sample(w, names, &stage->inputs);
}

static void put_qualifiers(MslWriter *w, const EntryPoint *entry)
{
    Printer *p = &w->c.p;
    if (entry->stage == STAGE_VERTEX && w->habits[entry->function] & NEEDS_SUBGROUP)
        c_unsupported(&w->c, "subgroup operations or barriers in a vertex shader");
    if (entry->stage == STAGE_COMPUTE && are_constant(p->module, entry->workgroup_size, 3)) {
        uint64_t threads = 1;
        for (uint32_t axis = 0; axis < 3; axis++)
            threads *= constant_lane(p->module, entry->workgroup_size[axis], 0);
        put_number(p, "[[max_total_threads_per_threadgroup(", threads);
        put(p, ")]]\n");
    }
    put(p, entry->modes & BIT(MODE_EARLY_FRAGMENT_TESTS) ? "[[early_fragment_tests]]\n" : "");
    put(p, entry->stage == STAGE_COMPUTE ? "kernel" : stage_names[entry->stage]);
    put(p, " ");
}

/* The first lines are written aside, as they decide what the parameters are. */
void msl_put_entry_point(CWriter *c, const EntryPoint *entry)
{
    MslWriter *w = msl_writer(c);
    Printer *p = &c->p;
    Stagework *stage = current_stage(w);
    put_qualifiers(w, entry);
    array_for (const Value, address, &p->passed_globals[entry->function]) {
        GlobalNote *note = global_note(w, value_global(p->module, *address));
        note->user = entry;
        note->holder = NO_NAME;
    }
    Aside body = c_begin_aside(c);
    p->indent = 1;
    w->parameters = (Text){.arena = p->arena};
    declare_inputs(w, stage);
    stage->output_struct = declare_side(w, &stage->outputs);
    if (stage->output_struct) {
        start_line(p);
        put_name(p, stage->output_struct);
        put(p, " ");
        put_name(p, w->out);
        put(p, " = {};\n");
    }
    declare_globals(w, entry);
    Text first_lines = p->out;
    p->out = body.out;
    p->indent = body.indent;
    if (stage->output_struct)
        put_name(p, stage->output_struct);
    put(p, stage->output_struct ? " " : "void ");
    put_name(p, p->function_names[entry->function]);
    put(p, "(");
    put(p, text_finish(&w->parameters));
    put(p, ")");
    open_block(p);
    put(p, text_finish(&first_lines));
    c_put_body(c);
    close_block(p, "\n");
}
