#include "pass/places.h"

void change_global_type(PlaceRewriter *r, uint32_t global, Access access, Type type)
{
    Module *module = r->w.module;
    TypeInfo pointer = *global_pointer(module, &module->globals.items[global]);
    if (!r->original_types)
        r->original_types = NEW_ZEROED(r->w.scratch, Type, module->globals.count);
    r->original_types[global] = pointer.element;
    Type changed = type_pointer(module, pointer.space, access, type);
    module->values.items[value_index(module->globals.items[global].value)].type = changed;
}

static bool find_place(const PlaceRewriter *r, Value old_pointer, Place *place)
{
    if (value_is_code(old_pointer) && r->indices.items[old_pointer])
        *place = r->places.items[r->indices.items[old_pointer] - 1];
    else if (r->original_types && value_global(r->w.module, old_pointer) && original_type(r, old_pointer))
        *place = (Place){.type = original_type(r, old_pointer), .pointer = old_pointer, .alignment = UINT32_MAX};
    else
        return false;
    return true;
}

static void rewrite_address(PlaceRewriter *r)
{
    Rewriter *w = &r->w;
    TypeInfo pointer = *type_info(w->module, w->inst.type);
    w->inst.type = type_pointer(w->module, pointer.space, pointer.access, r->addressed_type(r, pointer.element));
    Place place = {.type = pointer.element, .pointer = rewrite_copy(w)};
    *array_add(w->scratch, &r->places) = place;
    r->indices.items[w->at] = r->places.count;
}

static void rewrite_instruction(PlaceRewriter *r)
{
    Rewriter *w = &r->w;
    Place place;
    if (w->inst.op == OP_TO_POINTER && r->addressed_type) {
        rewrite_address(r);
    } else if (!w->inst.count || !find_place(r, old_operands(w)[0], &place)) {
        rewrite_copy(w);
    } else if (w->inst.op == OP_LOAD) {
        rewrite_as(w, split_load(&r->splitter, &place));
    } else if (w->inst.op == OP_STORE) {
        split_store(&r->splitter, &place, w->inst.few[1]);
    } else {
        r->rewrite_use(r, &place);
        *array_add(w->scratch, &r->places) = place;
        r->indices.items[w->at] = w->inst.op == OP_ACCESS || w->inst.op == OP_VIEW ? r->places.count : 0;
    }
}

static ALWAYS_INLINE bool may_use_place(const Rewriter *w, const Inst *old, const Inst *inst)
{
    (void)inst;
    if (old->op < OP_CALL || old->op > OP_ATOMIC_TRY_EXCHANGE || !old->count)
        return false;
    Value pointer = inst_operands(old)[0];
    return old->op == OP_TO_POINTER || value_is_module(pointer) ||
           (value_is_code(pointer) && ((const PlaceRewriter *)w)->indices.items[pointer]);
}

void rewrite_places(PlaceRewriter *r, const Words *functions)
{
    Rewriter *w = &r->w;
    for (uint32_t i = 0; i < functions->count; i++) {
        if (!r->original_types &&
            !(r->addressed_type && op_set_has(&w->module->functions.items[functions->items[i]]->ops, OP_TO_POINTER)))
            continue;
        rewrite_begin(w, functions->items[i]);
        array_reserve(w->scratch, &r->indices, w->old->code.count);
        memset(r->indices.items, 0, w->old->code.count * sizeof(uint32_t));
        r->places.count = 0;
        while (rewrite_next_if(w, may_use_place))
            rewrite_instruction(r);
        rewrite_finish(w);
    }
}
