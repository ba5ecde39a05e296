/* Entry points. An input or output is used in its struct if only the entry point mentions it and it needs no
 * conversion. Any other is a static variable, which is copied. */
#include "hlsl/writer.h"
#include "text/statement.h"

enum { MOST_INVOCATIONS = 1024, MOST_LAYERS = 64 };

/* `stage_in.uv.xy` */
static void put_leaf(HlslWriter *w, const Side *side, const Leaf *leaf)
{
    Printer *p = &w->c.p;
    const Slot *slot = &side->slots.items[leaf->slot];
    put_name(p, side->is_input ? w->input : w->output);
    put(p, ".");
    put_name(p, slot->name);
    if (type_lanes(leaf->type) < type_lanes(slot->type))
        put_swizzle(p, (uint32_t)SWIZZLE_IDENTITY >> 2 * leaf->component, type_lanes(leaf->type));
}

static void choose_aliases(HlslWriter *w, const Side *side, bool is_starting)
{
    Printer *p = &w->c.p;
    array_for (const Leaf, leaf, &side->leaves) {
        const Global *global = value_global(p->module, leaf->global);
        GlobalNote *note = note_on(&w->c, global);
        note->alias = NULL;
        if (!is_starting || *leaf->path || type_scalar(leaf->type) != type_scalar(side->slots.items[leaf->slot].type) ||
            hlsl_system_values[global->varying.builtin].value ||
            p->global_uses[global - p->module->globals.items] & USED_BY_CALLEE)
            continue;
        Text outer = p->out;
        p->out = (Text){.arena = p->arena};
        put_leaf(w, side, leaf);
        note->alias = text_finish(&p->out);
        p->out = outer;
    }
}

/* Exact up to the limit. */
static uint64_t invocation_count(const Module *module, const EntryPoint *entry)
{
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < 3 && count <= MOST_INVOCATIONS; axis++)
        count *= constant_lane(module, entry->workgroup_size[axis], 0);
    return count;
}

static void put_input_value(HlslWriter *w, const Leaf *leaf, const char *text)
{
    for (; *text; text++)
        if (*text == '$')
            put_leaf(w, &w->stage.inputs, leaf);
        else if (*text == '#')
            put_unsigned(&w->c.p, invocation_count(w->c.p.module, w->stage.entry));
        else
            text_char(&w->c.p.out, *text);
}

static void copy_leaves(HlslWriter *w, const Side *side)
{
    Printer *p = &w->c.p;
    array_for (const Leaf, leaf, &side->leaves) {
        const Global *global = value_global(p->module, leaf->global);
        const char *value = hlsl_system_values[global->varying.builtin].value;
        if (note_on(&w->c, global)->alias || !p->global_uses[global - p->module->globals.items])
            continue;
        start_line(p);
        if (!side->is_input) {
            put_leaf(w, side, leaf);
            put(p, " = ");
        }
        c_put_reference(p, leaf->global, BINDS_PRIMARY);
        put(p, leaf->path);
        if (side->is_input) {
            put(p, " = ");
            put_input_value(w, leaf, value ? value : "$");
        }
        end_statement(p);
    }
}

bool put_stage_variable(CWriter *w, const Global *global)
{
    Printer *p = &w->p;
    GlobalNote *note = note_on(w, global);
    const TypeInfo *pointer = global_pointer(p->module, global);
    const SystemValue *system = &hlsl_system_values[global->varying.builtin];
    if (note->alias) {
        put(p, note->alias);
        return true;
    }
    if (pointer->space != SPACE_INPUT || !global->varying.builtin || system->semantic) {
        const char *fallback = global->varying.builtin ? builtin_names[global->varying.builtin] : "value";
        if (!note->is_static)
            *value_name(p, global->value) = claim_name(&p->namer, SCOPE_MODULE, global->name, fallback);
        note->is_static = true;
        return false;
    }
    if (!system->value)
        c_unsupported(w, job_format(p->module->job, "the built-in value '%s'", builtin_names[global->varying.builtin]));
    w->needs |= system->needs;
    put(p, pointer->element == TYPE_I32 ? "int(" : "");
    put(p, system->value);
    put(p, pointer->element == TYPE_I32 ? ")" : "");
    return true;
}

void leave_hlsl_entry_point(CWriter *w, bool ends_function)
{
    HlslWriter *h = hlsl_writer_of(w);
    copy_leaves(h, &h->stage.outputs);
    if (h->stage.output_struct) {
        put_line(&w->p, "return ");
        put_name(&w->p, h->output);
        end_statement(&w->p);
    } else if (!ends_function) {
        put_line(&w->p, "return;\n");
    }
}

static void put_attributes(CWriter *w, const EntryPoint *entry)
{
    Printer *p = &w->p;
    if (entry->modes & BIT(MODE_ROUND_TO_ZERO))
        c_unsupported(w, "arithmetic that rounds towards zero");
    if (entry->modes & BIT(MODE_PRESERVE_DENORMALS) && entry->mode_numbers[MODE_PRESERVE_DENORMALS] & 32)
        w->needs |= NEEDS_DENORMALS;
    if (entry->modes & BIT(MODE_EARLY_FRAGMENT_TESTS))
        put(p, "[earlydepthstencil]\n");
    if (entry->stage != STAGE_COMPUTE)
        return;
    if (entry->subgroup_size) {
        w->needs |= NEEDS_WAVE_SIZE;
        put_number(p, "[WaveSize(", constant_lane(p->module, entry->subgroup_size, 0));
        put(p, ")]\n");
    }
    if (invocation_count(p->module, entry) > MOST_INVOCATIONS ||
        constant_lane(p->module, entry->workgroup_size[2], 0) > MOST_LAYERS)
        c_unsupported(w, "a workgroup of more than 1024 invocations, or more than 64 deep");
    for (uint32_t axis = 0; axis < 3; axis++)
        put_number(p, axis ? ", " : "[numthreads(", constant_lane(p->module, entry->workgroup_size[axis], 0));
    put(p, ")]\n");
}

static void put_heading(HlslWriter *w, const EntryPoint *entry)
{
    Printer *p = &w->c.p;
    Name input_struct = w->input_struct, output_struct = w->stage.output_struct;
    put_attributes(&w->c, entry);
    put_name(p, output_struct);
    put(p, output_struct ? " " : "void ");
    put_name(p, entry->name);
    put(p, "(");
    if (input_struct) {
        put_name(p, input_struct);
        put(p, " ");
        put_name(p, w->input);
    }
    put(p, ")");
    open_block(p);
    if (!output_struct)
        return;
    start_line(p);
    put_name(p, output_struct);
    put(p, " ");
    put_name(p, w->output);
    put(p, " = (");
    put_name(p, output_struct);
    put(p, ")0;\n");
}

void put_hlsl_entry_point(CWriter *w, const EntryPoint *entry)
{
    HlslWriter *h = hlsl_writer_of(w);
    Stagework *stage = &h->stage;
    declare_signatures(h, entry);
    put_heading(h, entry);
    choose_aliases(h, &stage->inputs, true);
    choose_aliases(h, &stage->outputs, true);
    copy_leaves(h, &stage->inputs);
    c_put_body(w);
    close_block(&w->p, "\n");
    choose_aliases(h, &stage->inputs, false);
    choose_aliases(h, &stage->outputs, false);
}
