/* Entry points. Inputs with a location are members of `in`, builtin ones are parameters, and outputs are members of
 * `out`. One that is not simply such a member is a variable, filled in at the start or copied out at each return. */
#include "msl/writer.h"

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

static void copy_input(MslWriter *w, const Side *side, const Leaf *leaf)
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
    put_with_builtins(w, slot->is_interpolant ? methods[global->varying.sampling] : "");
    put_slot_components(p, slot->type, leaf->type, leaf->component);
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
        put_slot_components(p, is_array ? TYPE_F32 : slot->type, is_array ? TYPE_F32 : leaf->type, leaf->component);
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

static void declare_inputs(MslWriter *w, Stagework *stage)
{
    Printer *p = &w->c.p;
    Name type = msl_declare_side(w, &stage->inputs);
    if (type) {
        begin_parameter(w);
        put_name(p, type);
        put(p, " ");
        put_name(p, w->in);
        put(p, " [[stage_in]]");
        end_parameter(w);
    }
    declare_builtin_inputs(w, stage->entry);
    array_for (const Leaf, leaf, &stage->inputs.leaves)
        if (is_variable(w, leaf))
            copy_input(w, &stage->inputs, leaf);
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
    stage->output_struct = msl_declare_side(w, &stage->outputs);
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
