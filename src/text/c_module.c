/* Functions, local declarations, and the sections of the output. */
#include "text/c_writer.h"

/* Clang's limit on brackets of all kinds is 256, and an expression may use 32 and more. */
enum { DEEPEST_BLOCK = 200 };

void c_unsupported(const CWriter *w, const char *feature)
{
    job_fail(w->p.module->job, WEFT_UNSUPPORTED, w->p.module->offset, "%s cannot express %s", w->dialect->name,
             feature);
}

static void declare_local(Printer *p, Value value, Type type, bool is_mutable, bool is_initialized)
{
    (void)is_mutable;
    CWriter *w = c_writer_of(p);
    if (w->dialect->qualifiers)
        w->dialect->qualifiers(w, value);
    c_put_base_type(w, type);
    put(p, " ");
    put_value_name(p, value);
    c_put_array_suffix(w, type);
    if (!is_initialized && w->dialect->initializes_variables) {
        put(p, " = ");
        c_put_zero(w, type, ANYTHING);
    }
}

/* Code that cannot be reached returns, as no compiler can be told to trust that. */
static void put_ending(Printer *p, const Inst *inst, bool ends_function)
{
    CWriter *w = c_writer_of(p);
    Type result = p->function->result;
    if (inst->op == OP_KILL) {
        put_line(p, w->dialect->kill);
        end_statement(p);
    }
    if (w->entry && w->dialect->leave_entry_point) {
        w->dialect->leave_entry_point(w, ends_function);
    } else if (result) {
        put_line(p, "return ");
        put_value(p, inst->count ? inst->few[0] : undef_value(p->module, result), ANYTHING);
        end_statement(p);
    } else if (!ends_function) {
        put_line(p, "return;\n");
    }
    w->last_return = p->out.size;
}

static bool put_statement(Printer *p, Value value, const Inst *inst)
{
    CWriter *w = c_writer_of(p);
    if (w->dialect->statement && w->dialect->statement(w, value, inst))
        return true;
    const Rule *rule = op_set_has(&p->plan.style.statements, inst->op) ? c_find_rule(w, inst) : NULL;
    if (!rule || !(rule->flags & RULE_RESULT))
        return false;
    put_declaration(p, value, NO_VALUE, true);
    end_statement(p);
    start_line(p);
    c_put_rule(w, rule, value, inst, ANYTHING);
    return true;
}

static void mark_loop(Printer *p, Value loop, bool is_inside)
{
    c_writer_of(p)->dialect->loop(c_writer_of(p), loop, is_inside);
}

static const uint8_t *find_used_values(CWriter *w)
{
    const Module *module = w->p.module;
    if (module->overrides.count)
        return module_used_values(module, w->p.arena, &w->functions, false);
    uint8_t *used = NEW_ZEROED(w->p.arena, uint8_t, module->values.count);
    for (uint32_t i = 0; i < module->globals.count; i++)
        used[value_index(module->globals.items[i].value)] = w->p.global_uses[i];
    array_for (const EntryPoint, entry, &module->entry_points)
        array_for (const uint32_t, global, &entry->interface)
            used[value_index(module->globals.items[*global].value)] = true;
    return used;
}

void c_open(CWriter *w, Module *module, Arena *arena, const CDialect *dialect, const ReservedWords *reserved)
{
    Printer *p = &w->p;
    w->dialect = dialect;
    w->syntax = (Dialect){.name = dialect->name,
                          .declaration = declare_local,
                          .module_value = c_put_module_value,
                          .operation = c_put_operation,
                          .reference = c_put_reference,
                          .ending = put_ending,
                          .compound_operator = c_compound_operator,
                          .statement = put_statement,
                          .loop = dialect->loop ? mark_loop : NULL,
                          .deepest_block = DEEPEST_BLOCK,
                          .has_c_syntax = true};
    start_printer(p, module, arena, &w->syntax);
    p->namer.judge = judge_reserved_word;
    p->namer.language = reserved;
    p->plan.style = (Style){.is_set = true,
                            .names_aggregates = dialect->aggregates == AGGREGATES_INITIALIZED,
                            .evaluates_both_sides = dialect->evaluates_both_sides};
    op_set_add(&p->plan.style.lazy, OP_SELECT);
    op_set_add_range(&p->plan.style.lazy, OP_AND, OP_OR);
    w->section = SECTION_FUNCTIONS;
    for (Section section = 0; section < SECTION_FUNCTIONS; section++)
        w->sections[section].arena = arena;
    c_index_rules(w);
    w->functions = module_live_functions(module, arena);
    survey_functions(p, &w->functions, dialect->passed_spaces);
    w->used = find_used_values(w);
}

void c_name_declarations(CWriter *w)
{
    name_declarations(&w->p, &w->functions, w->used);
}

void c_put_body(CWriter *w)
{
    Printer *p = &w->p;
    put_function_body(p);
    /* A compiler may not see that every path has returned. */
    if (w->last_return != p->out.size)
        put_ending(p, &(Inst){.op = OP_UNREACHABLE}, true);
}

static void put_parameter(CWriter *w, uint32_t index)
{
    Printer *p = &w->p;
    Type type = p->function->locals.items[index].type;
    const TypeInfo *info = type_info(p->module, type);
    bool is_pointer = info->kind == KIND_POINTER && info->space == SPACE_FUNCTION;
    type = is_pointer ? info->element : type;
    put_comma(p, index);
    put(p, is_pointer ? w->dialect->pointer_prefix : "");
    c_put_base_type(w, type);
    put(p, is_pointer && w->dialect->pointer_suffix ? w->dialect->pointer_suffix : "");
    put(p, " ");
    put_value_name(p, VALUE_LOCAL | index);
    c_put_array_suffix(w, type);
}

static void put_function(CWriter *w, uint32_t index)
{
    Printer *p = &w->p;
    c_put_result_type(w, p->function->result);
    put(p, " ");
    put_name(p, p->function_names[index]);
    put(p, "(");
    for (uint32_t i = 0; i < p->function->parameter_count; i++)
        put_parameter(w, i);
    if (w->dialect->more_parameters)
        w->dialect->more_parameters(w, index, p->function->parameter_count, false);
    put(p, ")");
    open_block(p);
    c_put_body(w);
    close_block(p, "\n");
}

void c_put_functions(CWriter *w)
{
    Printer *p = &w->p;
    EntryPoint **entries = entry_points_by_function(p->module, p->arena);
    c_section(w, SECTION_FUNCTIONS);
    array_for (const uint32_t, index, &w->functions) {
        put(p, p->out.size ? "\n" : "");
        start_function(p, p->module->functions.items[*index]);
        w->entry = entries[*index];
        if (w->entry)
            w->dialect->entry_point(w, w->entry);
        else
            put_function(w, *index);
    }
    w->entry = NULL;
    p->function = NULL;
    p->namer.function_scope++;
}

void c_section(CWriter *w, Section section)
{
    Text *current = &w->sections[w->section];
    if (w->section == SECTION_FUNCTIONS)
        *current = w->p.out;
    else if (w->p.out.size) /* After the asides that it has called for. */
        text_bytes(current, w->p.out.data, w->p.out.size);
    w->p.out = section == SECTION_FUNCTIONS ? w->sections[section] : (Text){.arena = w->p.arena};
    w->section = section;
}

Aside c_begin_aside(CWriter *w)
{
    Aside aside = {w->p.out, w->p.indent};
    w->p.out = (Text){.arena = w->p.arena};
    w->p.indent = 0;
    return aside;
}

void c_end_aside(CWriter *w, Aside aside, Section section)
{
    if (w->p.out.size)
        text_bytes(&w->sections[section], w->p.out.data, w->p.out.size);
    w->p.out = aside.out;
    w->p.indent = aside.indent;
}

Text c_finish(CWriter *w)
{
    c_section(w, SECTION_FUNCTIONS);
    for (Text *part = w->sections; part < w->sections + SECTION_FUNCTIONS; part++)
        if (part->size > 1 && part->data[part->size - 2] != '\n')
            text_char(part, '\n');
    return join_parts(w->p.out, w->sections, SECTION_FUNCTIONS);
}
