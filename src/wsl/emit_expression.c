/* Builds expressions, from left to right. */
#include "wsl/emitter.h"

/* What an expression stands for, before it is read or written: an address, a value, or an access to a value. */
typedef struct Place {
    const Node *node;
    Value address;
    Value value; /* Of an access, its base's. */
    Value index;
    const struct Place *base; /* Set for an access that has no address. */
} Place;

static const Callee *callee_of(const Emitter *e, const Callee *site)
{
    return site->site ? e->frame->instance->callees[site->site - 1] : site;
}

static Value call_at(Emitter *e, const Node *node, const Callee *site, Value *arguments)
{
    e->module->offset = node->offset;
    return wsl_emit_call(e, callee_of(e, site), arguments);
}

/* A literal index takes the type that each accessor wants. */
static Value call_accessor(Emitter *e, const Place *place, const Callee *accessor, Value base, Value value)
{
    const Accessors *accessors = place->node->accessors;
    Value arguments[3] = {base, place->index ? place->index : value, value};
    if (accessors->has_literal_index)
        arguments[1] = wsl_lower_constant(e, concrete(e, accessor->parameters[1]), accessors->index);
    return call_at(e, place->node, accessor, arguments);
}

/* `base` is an array reference, or else the address of the base. Its type counts as it was checked, not as it is in
 * this instance. */
static Value call_ander(Emitter *e, const Place *place, Value base)
{
    const Callee *ander = place->node->accessors->ander;
    WslType *type = place->node->first->type;
    if (type->form == FORM_ARRAY)
        base = wsl_make_slice(e, base, wsl_component_count(concrete(e, type)));
    Value pointer = call_accessor(e, place, ander, base, NO_VALUE);
    e->module->offset = place->node->offset;
    return ander->native ? pointer : wsl_dereference(e, pointer);
}

static Value copy_base(Emitter *e, const Place *place)
{
    Slot *copy = &e->frame->instance->slots[place->node->accessors->copy];
    Value address = wsl_slot_address(e, copy);
    wsl_store(e, address, copy->type, WSL_THREAD, place->value);
    return address;
}

static Value read_place(Emitter *e, const Place *place)
{
    const Node *node = place->node;
    e->module->offset = node->offset;
    if (place->address)
        return wsl_load(e, place->address, concrete(e, node->type), node->space);
    if (!place->base)
        return place->value;
    if (node->kind == NODE_FIELD)
        return build_extract(&e->b, place->value, node->index);
    if (node->accessors->getter)
        return call_accessor(e, place, node->accessors->getter, place->value, NO_VALUE);
    Value address = call_ander(e, place, copy_base(e, place));
    return wsl_load(e, address, concrete(e, node->type), node->accessors->ander->result->space);
}

/* The base of an access that has no address, with the value in it. */
static Value changed_base(Emitter *e, const Place *place, Value value)
{
    const Node *node = place->node;
    WslType *type = concrete(e, node->type);
    if (node->kind == NODE_FIELD) {
        Value operands[2] = {place->value, wsl_as_data(e, value, type)};
        return build(&e->b, OP_INSERT, 0, type_of(&e->b, place->value), node->index, operands, 2);
    }
    if (node->accessors->setter)
        return call_accessor(e, place, node->accessors->setter, place->value, value);
    Value copy = copy_base(e, place);
    wsl_store(e, call_ander(e, place, copy), type, node->accessors->ander->result->space, value);
    return build_load(&e->b, copy);
}

/* A setter on an array reference has done its work even if there is nowhere to put the reference that it returns. */
static void write_place(Emitter *e, const Place *place, Value value)
{
    for (; !place->address; place = place->base) {
        if (!(place->node->flags & NODE_IS_ASSIGNABLE))
            return;
        value = changed_base(e, place, value);
    }
    wsl_store(e, place->address, concrete(e, place->node->type), place->node->space, value);
}

static Place locate(Emitter *e, const Node *node);

static NOINLINE Place locate_access(Emitter *e, const Node *node)
{
    Place place = {.node = node}, base = locate(e, node->first);
    e->module->offset = node->offset;
    if (node->kind == NODE_FIELD && base.address) {
        Value field = constant_u32(e->module, node->index);
        place.address = wsl_component_address(e, base.address, concrete(e, base.node->type), field);
        return place;
    }
    bool is_by_ander = node->kind == NODE_ACCESS && node->flags & NODE_IS_ADDRESSABLE;
    bool is_array_length = node->kind == NODE_ACCESS && !is_by_ander && !(node->flags & NODE_IS_ASSIGNABLE) &&
                           node->accessors->getter && node->accessors->getter->native == NATIVE_LENGTH;
    if (base.address && base.node->type->form != FORM_SLICE && (is_by_ander || is_array_length))
        place.value = base.address;
    else
        place.value = read_place(e, &base);
    if (node->second)
        place.index = wsl_emit_expression(e, node->second);
    if (is_by_ander)
        place.address = call_ander(e, &place, place.value);
    else
        place.base = NEW_COPY(e->arena, Place, &base, 1);
    return place;
}

static Place locate(Emitter *e, const Node *node)
{
    if (node->kind == NODE_ACCESS || node->kind == NODE_FIELD)
        return locate_access(e, node);
    if (node->kind == NODE_VARIABLE) {
        const Instance *instance = e->frame->instance;
        Value value = instance->slots[node->index].value;
        return instance->function->variables.items[node->index].is_in_memory ? (Place){.node = node, .address = value}
                                                                             : (Place){.node = node, .value = value};
    }
    if (node->kind != NODE_DEREFERENCE)
        return (Place){.node = node, .value = wsl_emit_expression(e, node)};
    Value pointer = wsl_emit_expression(e, node->first);
    e->module->offset = node->offset;
    return (Place){.node = node, .address = wsl_dereference(e, pointer)};
}

static NOINLINE Value emit_read(Emitter *e, const Node *node)
{
    Place place = locate(e, node);
    return read_place(e, &place);
}

static NOINLINE Value emit_assignment(Emitter *e, const Node *node)
{
    Place place = locate(e, node->first);
    Value old = node->name == WORD_ASSIGN ? NO_VALUE : read_place(e, &place);
    Value value = node->second ? wsl_emit_expression(e, node->second) : NO_VALUE;
    if (old)
        value = call_at(e, node, node->callee, (Value[]){old, value});
    e->module->offset = node->offset;
    write_place(e, &place, value);
    return node->flags & NODE_IS_POSTFIX ? old : value;
}

static NOINLINE Value emit_reference(Emitter *e, const Node *node)
{
    WslType *operand = node->first->type;
    if (node->kind == NODE_SLICE && operand->form == FORM_POINTER)
        return wsl_pointer_to_slice(e, wsl_emit_expression(e, node->first));
    Value address = locate(e, node->first).address;
    if (node->kind == NODE_ADDRESS)
        return address;
    return wsl_make_slice(e, address, operand->form == FORM_ARRAY ? wsl_component_count(concrete(e, operand)) : 1);
}

static NOINLINE Value emit_call(Emitter *e, const Node *node)
{
    Value *arguments = NEW(e->arena, Value, node->callee->count), *next = arguments;
    for_each_node (argument, node->first)
        *next++ = wsl_emit_expression(e, argument);
    return call_at(e, node, node->callee, arguments);
}

static Value short_circuit(Emitter *e, const Node *link, Value left)
{
    Builder *b = &e->b;
    bool is_or = link->name == WORD_LOGICAL_OR;
    Value decided = constant_bool(e->module, is_or);
    if (link->callee)
        left = call_at(e, link, link->callee, &left);
    if (is_constant(e->module, left))
        return left == decided ? left : wsl_emit_expression(e, link->first);
    Value branch = build_if(b, left), outcome = is_or ? decided : wsl_emit_expression(e, link->first);
    build_exit(b, branch, &outcome, 1);
    build_block(b);
    outcome = is_or ? wsl_emit_expression(e, link->first) : decided;
    build_exit(b, branch, &outcome, 1);
    build_end(b);
    return build_result(b, branch, TYPE_BOOL);
}

static NOINLINE Value emit_chain(Emitter *e, const Node *chain)
{
    Value left = wsl_emit_expression(e, chain->first);
    for_each_node (link, chain->second) {
        if (link->name == WORD_LOGICAL_AND || link->name == WORD_LOGICAL_OR) {
            left = short_circuit(e, link, left);
            continue;
        }
        Value operands[2] = {left, wsl_emit_expression(e, link->first)};
        if (link->name == WORD_NOT_EQUAL && link->callee->native == NATIVE_OPERATOR)
            left = build_operation(&e->b, OP_NE, 0, operands, 2);
        else if (link->name == WORD_NOT_EQUAL)
            left = build_unary(&e->b, OP_NOT, call_at(e, link, link->callee, operands));
        else
            left = call_at(e, link, link->callee, operands);
    }
    return left;
}

/* What a list refers to is static, so that the caller can be shown it afterwards. */
static NOINLINE Value emit_list(Emitter *e, const Node *list)
{
    Slot *memory = is_reference(list->type) ? &e->frame->instance->slots[list->index] : NULL;
    WslType *type = memory ? memory->type : list->type;
    uint32_t count = wsl_component_count(type);
    Value *items = NEW(e->arena, Value, count), *next = items;
    for_each_node (item, list->first)
        *next++ = wsl_as_data(e, wsl_emit_expression(e, item), item->type);
    Value whole = count ? build_construct(&e->b, lowered(e, type), items, count) : default_value(e, type);
    if (!memory)
        return whole;
    wsl_make_static(e, memory);
    build_store(&e->b, memory->global, whole);
    return list->type->form == FORM_POINTER ? build_member(&e->b, memory->global, 0)
                                            : wsl_make_slice(e, memory->global, count);
}

static Value emit_sequence(Emitter *e, const Node *node)
{
    Value last = NO_VALUE;
    for_each_node (item, node->first)
        last = wsl_emit_expression(e, item);
    return last;
}

Value wsl_emit_expression(Emitter *e, const Node *node)
{
    switch (node->kind) {
    case NODE_LITERAL: return wsl_lower_constant(e, concrete(e, node->type), node->value);
    case NODE_PARAMETER: return wsl_lower_constant(e, concrete(e, node->type), concrete(e, node->parameter)->value);
    case NODE_LIST: return emit_list(e, node);
    case NODE_CALL: return emit_call(e, node);
    case NODE_CHAIN: return emit_chain(e, node);
    case NODE_NOT: return build_unary(&e->b, OP_NOT, wsl_emit_expression(e, node->first));
    case NODE_ADDRESS:
    case NODE_SLICE: return emit_reference(e, node);
    case NODE_ASSIGN: return emit_assignment(e, node);
    case NODE_COMMA: return emit_sequence(e, node);
    default: return emit_read(e, node);
    }
}
