/* The structs of a stage's inputs and outputs, and the inputs that the code interpolates where it chooses. */
#include "msl/writer.h"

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
    static const SlotRules rules = {"MSL", builtin_slot_type, put_step, .omits_unused_inputs = true,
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
        c_put_converted(&w->c, inst->few[1], TYPE_U32);
    } else {
        put(p, ".interpolate_at_offset(");
        put_value(p, inst->few[1], UP_TO_SUM);
        put(p, " + 0.5f");
    }
    put(p, ")");
    put_slot_components(p, note->slot_type, global_pointer(p->module, global)->element, note->component);
    if (pointer->op == OP_ACCESS)
        c_put_part(&w->c, global_pointer(p->module, global)->element, pointer->few[1]);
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

Name msl_declare_side(MslWriter *w, Side *side)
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
