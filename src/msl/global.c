/* Module variables: as parameters of the functions that use them, and where an entry point gets each from. */
#include "msl/writer.h"

static uint32_t array_length_of(const Module *module, const Global *global)
{
    return type_info(module, global_pointer(module, global)->element)->count;
}

static bool is_handle_global(const Module *module, const Global *global)
{
    return global_pointer(module, global)->space == SPACE_HANDLE;
}

/* `device T &` or `device T *`. A buffer that is one runtime array is always a pointer, to its first element. */
static bool put_buffer_type(MslWriter *w, const Global *global, bool wants_pointer)
{
    Printer *p = &w->c.p;
    Type layout = buffer_layout(w, global);
    bool is_endless = type_kind(p->module, layout) == KIND_ARRAY && !type_info(p->module, layout)->count;
    put_address_space(p, global_pointer(p->module, global));
    c_put_type(&w->c, is_endless ? type_part(p->module, layout, 0) : layout);
    put(p, wants_pointer || is_endless ? " *" : " &");
    return is_endless;
}

/* An element of an array that `array` cannot hold. */
static void put_descriptor_type(MslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    Type element = type_part(p->module, global_pointer(p->module, global)->element, 0);
    put_template_name(w, TEMPLATE_DESCRIPTOR);
    put(p, "<");
    if (is_handle_global(p->module, global))
        c_put_type(&w->c, element);
    else
        put_buffer_type(w, global, true);
    put(p, ">");
}

/* Declares the name by which a function knows a global. Returns whether that stands for a pointer. */
static bool put_binding(MslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    TypeInfo pointer = *global_pointer(p->module, global);
    Route route = global_note(w, global)->route;
    bool is_array = is_resource_array(p->module, global), is_pointer = true;
    const char *space = route == ROUTE_ALONE ? "const device " : route == ROUTE_GROUPED ? "constant " : "const thread ";
    if (route == ROUTE_ALONE || global->flags & GLOBAL_ARRAYED) {
        put(p, space);
        put_descriptor_type(w, global);
        put(p, " *");
    } else if (space_has_layout(pointer.space)) {
        is_pointer = put_buffer_type(w, global, false);
    } else {
        bool is_copied =
            pointer.space == SPACE_HANDLE ? !is_array : pointer.space == SPACE_INPUT && type_is_basic(pointer.element);
        if (is_array)
            put(p, space);
        else if (!is_copied)
            put_address_space(p, &pointer);
        c_put_type(&w->c, pointer.element);
        put(p, is_copied ? " " : " &");
    }
    put_global_name(p, global);
    return is_pointer;
}

static void pass_interpolant(MslWriter *w, const Global *global, bool is_call)
{
    Printer *p = &w->c.p;
    put(p, is_call ? ", " : ", thread ");
    if (!is_call) {
        put_interpolant_type(w, global_note(w, global)->slot_type, &global->varying);
        put(p, " &");
    }
    put_name(p, global_note(w, global)->interpolant);
}

void msl_pass_globals(CWriter *c, uint32_t function, uint32_t count, bool is_call)
{
    MslWriter *w = msl_writer(c);
    Printer *p = &c->p;
    spend_budget(p->module, p->passed_globals[function].count / 4);
    array_for (const Value, address, &p->passed_globals[function]) {
        const Global *global = value_global(p->module, *address);
        put(p, count++ ? ", " : "");
        if (!is_call)
            put_binding(w, global);
        else if (global_note(w, global)->holder)
            c_put_reference(p, *address, ANYTHING);
        else
            put_global_name(p, global);
        if (global_note(w, global)->interpolant)
            pass_interpolant(w, global, is_call);
    }
    if (w->habits[function] & READS_SIZES) {
        put(p, count ? ", " : "");
        put(p, is_call ? "" : "constant uint *");
        put_name(p, w->sizes);
    }
}

static void end_resource(MslWriter *w, const char *attribute, uint32_t index)
{
    put(&w->c.p, " [[");
    put(&w->c.p, attribute);
    put_number(&w->c.p, "(", index);
    put(&w->c.p, ")]]");
    end_parameter(w);
}

/* Each buffer is a parameter, and a local array gathers them. */
static void declare_buffer_array(MslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    put_line(p, "const ");
    put_descriptor_type(w, global);
    put(p, " ");
    put_global_name(p, global);
    put(p, "[] = {");
    for (uint32_t i = 0; i < array_length_of(p->module, global); i++) {
        Name name = claim_name(&p->namer, p->namer.function_scope, *value_name(p, global->value), NULL);
        begin_parameter(w);
        put_buffer_type(w, global, true);
        put_name(p, name);
        end_resource(w, "buffer", global->binding + i);
        put(p, i ? "}, {" : "{");
        put_name(p, name);
    }
    put(p, "}};\n");
}

/* `shared` has the name of the parameter at each index, once there is one. */
static void declare_alias(MslWriter *w, const Global *global, Name *shared)
{
    Printer *p = &w->c.p;
    Name *name = &shared[global->binding];
    if (!*name) {
        *name = claim_name(&p->namer, p->namer.function_scope, NO_NAME, "bytes");
        begin_parameter(w);
        put(p, "device char *");
        put_name(p, *name);
        end_resource(w, "buffer", global->binding);
    }
    start_line(p);
    put(p, put_binding(w, global) ? " = (" : " = *(");
    put_buffer_type(w, global, true);
    put(p, ")");
    put_name(p, *name);
    put(p, ";\n");
}

/* Returns how many ids it takes. */
static uint32_t put_argument(MslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    start_line(p);
    if (global->flags & GLOBAL_ARRAYED)
        put_descriptor_type(w, global);
    else if (is_handle_global(p->module, global))
        c_put_type(&w->c, global_pointer(p->module, global)->element);
    else
        put_buffer_type(w, global, true);
    put(p, is_resource_array(p->module, global) || is_handle_global(p->module, global) ? " " : "");
    put_global_name(p, global);
    put_number(p, " [[id(", global->binding);
    put(p, ")]]");
    if (global->flags & GLOBAL_ARRAYED)
        text_format(&p->out, " [%u]", array_length_of(p->module, global));
    put(p, ";\n");
    return is_resource_array(p->module, global) ? array_length_of(p->module, global) : 1;
}

/* Gaps are filled, so that id n is 8 n bytes in, whichever members a stage uses. */
static void declare_group_type(MslWriter *w, uint32_t group)
{
    Printer *p = &w->c.p;
    Map members = {0};
    for (uint32_t i = 0; i < p->module->globals.count; i++)
        if (w->globals[i].route == ROUTE_GROUPED && p->module->globals.items[i].group == group)
            map_set(p->arena, &members, p->module->globals.items[i].binding, 0, i + 1);
    Aside aside = c_begin_aside(&w->c);
    put(p, "struct ");
    put_name(p, w->group_types[group]);
    open_block(p);
    for (uint32_t id = 0, end = 0, left = members.entries.count; left; id++) {
        uint32_t member = map_get(&members, id, 0);
        if (!member)
            continue;
        if (id > end)
            text_format(&p->out, "  constant char *_%u_padding [[id(%u)]] [%u];\n", end, end, id - end);
        end = id + put_argument(w, &p->module->globals.items[member - 1]);
        left--;
    }
    close_block(p, ";\n\n");
    c_end_aside(&w->c, aside, SECTION_TYPES);
}

/* `has_group` is by group: whether it is a parameter yet. */
static void declare_grouped(MslWriter *w, const Global *global, bool *has_group)
{
    Printer *p = &w->c.p;
    uint32_t group = global->group;
    if (!w->group_types[group]) {
        w->group_types[group] =
            claim_name(&p->namer, SCOPE_MODULE, NO_NAME, job_format(p->module->job, "Group%u", group));
        w->group_names[group] =
            claim_name(&p->namer, SCOPE_MODULE, NO_NAME, job_format(p->module->job, "group%u", group));
        declare_group_type(w, group);
    }
    if (!has_group[group]) {
        has_group[group] = true;
        begin_parameter(w);
        put(p, "constant ");
        put_name(p, w->group_types[group]);
        put(p, " &");
        put_name(p, w->group_names[group]);
        end_resource(w, "buffer", group);
    }
    start_line(p);
    put(p, put_binding(w, global) ? " = " : " = *");
    put_name(p, w->group_names[group]);
    put(p, ".");
    put_global_name(p, global);
    put(p, ";\n");
}

static void declare_resource(MslWriter *w, const Global *global)
{
    Printer *p = &w->c.p;
    bool is_alone = global_note(w, global)->route == ROUTE_ALONE;
    begin_parameter(w);
    if (is_handle_global(p->module, global) && !is_alone)
        c_put_declarator(&w->c, global_pointer(p->module, global)->element, *value_name(p, global->value));
    else
        put_binding(w, global);
    end_resource(w, is_alone ? "buffer" : global->origin.attribute, is_alone ? global->group : global->binding);
}

/* Before Metal 3, a matrix has no constructor for threadgroup memory. */
static void declare_workgroup_variable(MslWriter *w, const Global *global, Type type)
{
    Printer *p = &w->c.p;
    if (!type_holds(p->module, type, HOLDS_MATRIX)) {
        put_line(p, "threadgroup ");
        c_put_declarator(&w->c, type, *value_name(p, global->value));
        put(p, ";\n");
        return;
    }
    Name memory = claim_name(&p->namer, p->namer.function_scope, NO_NAME, "memory");
    put_line(p, "threadgroup array<uint4, (sizeof(");
    c_put_type(&w->c, type);
    put(p, ") + 15) / 16> ");
    put_name(p, memory);
    put(p, ";\n");
    start_line(p);
    put_binding(w, global);
    put(p, " = *(threadgroup ");
    c_put_type(&w->c, type);
    put(p, " *)&");
    put_name(p, memory);
    put(p, ";\n");
}

static void declare_private_variable(MslWriter *w, const Global *global, Type type)
{
    Printer *p = &w->c.p;
    start_line(p);
    c_put_declarator(&w->c, type, *value_name(p, global->value));
    put(p, " = ");
    put_value(p, global->initializer ? global->initializer : constant_zero(p->module, type), ANYTHING);
    put(p, ";\n");
}

void declare_globals(MslWriter *w, const EntryPoint *entry)
{
    Printer *p = &w->c.p;
    Name shared[ARGUMENT_BUFFERS + 1] = {NO_NAME};
    bool has_group[ARGUMENT_BUFFERS] = {false};
    array_for (const Value, address, &p->passed_globals[entry->function]) {
        const Global *global = value_global(p->module, *address);
        TypeInfo pointer = *global_pointer(p->module, global);
        const GlobalNote *note = global_note(w, global);
        p->module->offset = inst_at(p, *address)->offset;
        if (pointer.space == SPACE_INPUT || note->holder)
            continue;
        if (pointer.space == SPACE_WORKGROUP)
            declare_workgroup_variable(w, global, pointer.element);
        else if (!space_has_bindings(pointer.space))
            declare_private_variable(w, global, pointer.element);
        else if (note->route == ROUTE_GROUPED)
            declare_grouped(w, global, has_group);
        else if (note->route == ROUTE_ALIASED)
            declare_alias(w, global, shared);
        else if (note->route == ROUTE_DIRECT && global->flags & GLOBAL_ARRAYED)
            declare_buffer_array(w, global);
        else
            declare_resource(w, global);
    }
    if (w->habits[entry->function] & READS_SIZES) {
        begin_parameter(w);
        put(p, "constant uint *");
        put_name(p, w->sizes);
        end_resource(w, "buffer", w->sizes_index);
    }
}
