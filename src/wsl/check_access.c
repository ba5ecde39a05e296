/* `b.f` and `b[i]`, each of which may have a getter, a setter and an ander. */
#include "wsl/reader.h"

void wsl_keep_in_memory(Reader *r, const Node *node)
{
    for (; node->kind == NODE_FIELD || node->kind == NODE_ACCESS; node = node->first)
        if (node->first->type->form == FORM_SLICE && node->flags & NODE_IS_ADDRESSABLE)
            return;
    if (node->kind == NODE_VARIABLE)
        r->function->variables.items[node->index].is_in_memory = true;
}

static bool is_overloaded(const Reader *r, Name name)
{
    Declaration *const *functions = r->meanings[name].functions;
    return functions[PURPOSE_GETTER] || functions[PURPOSE_SETTER] || functions[PURPOSE_ANDER];
}

/* What an ander is looked up with. */
static WslType *reference_to(Reader *r, WslType *base)
{
    return base->form == FORM_SLICE   ? base
           : base->form == FORM_ARRAY ? wsl_reference(r, FORM_SLICE, WSL_THREAD, base->parts[0])
                                      : wsl_reference(r, FORM_POINTER, WSL_THREAD, base);
}

static Callee *look_up(Reader *r, const Node *node, WslPurpose purpose, WslType *value)
{
    WslType *base = node->first->type;
    if (!r->meanings[node->name].functions[purpose] && !wsl_library_has(r, node->name, purpose))
        return NULL;
    Argument arguments[3] = {{purpose == PURPOSE_ANDER ? reference_to(r, base) : base, 0}};
    Query query = {.name = node->name, .purpose = purpose, .arguments = arguments, .count = 1, .offset = node->offset};
    if (node->second)
        arguments[query.count++] = wsl_argument(node->second);
    if (value)
        arguments[query.count++] = (Argument){value, 0};
    return wsl_resolve(r, &query);
}

static _Noreturn void fail_access(Reader *r, const Node *node)
{
    const char *base = wsl_type_name(r, node->first->type);
    if (node->second)
        wsl_fail(r, node->offset, "no one getter or ander indexes '%s' with '%s'%s", base,
                 wsl_type_name(r, node->second->type), node->second->type->form == FORM_INT ? "; try a uint" : "");
    wsl_fail(r, node->offset, "'%s' has no field, and no one getter or ander, named '%s'", base,
             wsl_name(r, node->name));
}

static void settle_index(Reader *r, Node *index, Accessors *accessors)
{
    accessors->has_literal_index = is_literal(index->type);
    accessors->index = wsl_argument(index).value;
    wsl_require_type(r, index, (accessors->ander ? accessors->ander : accessors->getter)->parameters[1]);
    r->risk_count++;
}

static void take_address(Reader *r, Node *node, const Callee *ander)
{
    const Node *base = node->first;
    bool is_slice = base->type->form == FORM_SLICE;
    node->flags |= NODE_IS_ADDRESSABLE;
    node->space = ander->native && !is_slice ? base->space : ander->result->space;
    r->mixes_spaces |= !ander->native && !is_slice && base->space != WSL_THREAD;
    if (!is_slice)
        wsl_keep_in_memory(r, base);
}

static NOINLINE WslType *resolve_accessors(Reader *r, Node *node)
{
    const Node *base = node->first;
    Callee *getter = look_up(r, node, PURPOSE_GETTER, NULL), *ander = look_up(r, node, PURPOSE_ANDER, NULL);
    if (!getter && !ander)
        fail_access(r, node);
    if (ander && ander->result->form != FORM_POINTER)
        wsl_fail(r, node->offset, "an ander must return a pointer");
    WslType *type = ander ? ander->result->parts[0] : getter->result;
    if (getter && getter->result != type)
        wsl_fail(r, node->offset, "the getter gives '%s' but the ander points to '%s'",
                 wsl_type_name(r, getter->result), wsl_type_name(r, type));
    bool is_slice = base->type->form == FORM_SLICE;
    Accessors *accessors = node->accessors = NEW_ZEROED(r->arena, Accessors, 1);
    if (ander && (is_slice || base->flags & NODE_IS_ADDRESSABLE)) {
        take_address(r, node, ander);
        accessors->ander = wsl_use(r, ander);
    } else {
        accessors->getter = wsl_use(r, getter);
        accessors->setter = look_up(r, node, PURPOSE_SETTER, type);
        accessors->ander = ander;
        if (!getter)
            wsl_use(r, ander);
        if (ander)
            accessors->copy = wsl_add_variable(r, NO_NAME, base->type, node->offset);
    }
    if ((ander || accessors->setter) && (is_slice || base->flags & NODE_IS_ASSIGNABLE))
        node->flags |= NODE_IS_ASSIGNABLE;
    if (node->second)
        settle_index(r, node->second, accessors);
    return type;
}

/* Only what is really called counts towards recursion: a getter may read a property whose setter calls it. */
void wsl_use_setters(Reader *r, const Node *target)
{
    for (; target->kind == NODE_FIELD || target->kind == NODE_ACCESS; target = target->first) {
        if (target->flags & NODE_IS_ADDRESSABLE || !(target->flags & NODE_IS_ASSIGNABLE))
            return;
        const Accessors *accessors = target->kind == NODE_ACCESS ? target->accessors : NULL;
        if (accessors && (accessors->setter || accessors->getter))
            wsl_use(r, accessors->setter ? accessors->setter : accessors->ander);
    }
}

WslType *wsl_check_access(Reader *r, Node *node)
{
    Node *base = node->first;
    if (base->kind == NODE_NAME && wsl_resolve_constant(r, node))
        return node->type;
    WslType *type = wsl_check_alone(r, base);
    if (type->form == FORM_POINTER)
        wsl_fail(r, node->offset, "a pointer cannot be %s",
                 node->second ? "indexed; '@' makes an array reference of it" : "followed by '.'; use '->'");
    if (node->second)
        wsl_check_expression(r, node->second);
    uint32_t field = node->second || is_overloaded(r, node->name) ? 0 : wsl_field(r, type, node->name);
    if (!field)
        return resolve_accessors(r, node);
    node->kind = NODE_FIELD;
    node->index = field - 1;
    node->flags |= base->flags & (NODE_IS_ADDRESSABLE | NODE_IS_ASSIGNABLE);
    node->space = base->space;
    return wsl_component(r, type, field - 1);
}
