/* Scopes, and the types and constants that syntax names in them. */
#include "wsl/reader.h"

Scope wsl_open_scope(Reader *r)
{
    Scope outer = r->scope;
    r->scope.start = r->bindings.count;
    return outer;
}

void wsl_close_scope(Reader *r, Scope outer)
{
    while (r->bindings.count > r->scope.start) {
        const Binding *binding = &r->bindings.items[--r->bindings.count];
        r->meanings[binding->name].binding = binding->hidden;
    }
    r->scope = outer;
}

void wsl_bind(Reader *r, Binding binding, uint32_t offset)
{
    binding.hidden = r->meanings[binding.name].binding;
    if (binding.hidden > r->scope.start)
        wsl_fail(r, offset, "'%s' is already declared in this scope", wsl_name(r, binding.name));
    *array_add(r->arena, &r->bindings) = binding;
    r->meanings[binding.name].binding = r->bindings.count;
}

const Binding *wsl_binding(const Reader *r, Name name)
{
    uint32_t number = r->meanings[name].binding;
    return number > r->scope.floor ? &r->bindings.items[number - 1] : NULL;
}

bool wsl_names_type(const Reader *r, Name name)
{
    const Binding *binding = wsl_binding(r, name);
    const Declaration *global = r->meanings[name].global;
    if (binding)
        return binding->parameter && !binding->parameter->constant_type;
    return global ? global->kind <= DECLARATION_ENUM : name >= WORD_VOID && name <= WORD_VEC4;
}

void wsl_fail_name(Reader *r, const Node *node, const char *wanted)
{
    const char *name = wsl_name(r, node->name);
    Suggestion suggestion = {.word = name, .length = strlen(name)};
    for (Name other = FIRST_IDENTIFIER; other < r->name_count; other++) {
        const Meaning *meaning = &r->meanings[other];
        if (!wsl_binding(r, other) && !meaning->global && !meaning->functions[PURPOSE_PLAIN] && other > WORD_EQUATABLE)
            continue;
        if (other == node->name)
            wsl_fail(r, node->offset, "'%s' is not %s", name, wanted);
        Spelling spelling = name_spelling(&r->module->names, other);
        suggestion_offer(&suggestion, spelling.text, spelling.length);
    }
    wsl_fail(r, node->offset, "'%s' is not declared%s", name, suggestion_text(r->job, &suggestion));
}

bool wsl_resolve_constant(Reader *r, Node *node)
{
    const Binding *binding = node->kind == NODE_NAME && !node->first ? wsl_binding(r, node->name) : NULL;
    if (binding && binding->parameter && binding->parameter->constant_type) {
        node->kind = NODE_PARAMETER;
        node->parameter = binding->parameter;
        node->type = binding->parameter->constant_type;
    } else if (node->kind == NODE_ACCESS && !node->second && node->first->kind == NODE_NAME &&
               wsl_names_type(r, node->first->name)) {
        WslType *type = wsl_resolve_type(r, node->first);
        uint32_t member = type->form == FORM_ENUM ? wsl_member(r, type, node->name) : 0;
        if (!member)
            wsl_fail(r, node->offset, "'%s' is not an enum with the member '%s'", wsl_type_name(r, type),
                     wsl_name(r, node->name));
        node->kind = NODE_LITERAL;
        node->type = type;
        node->value = type->declaration->member_types[member - 1]->value;
    }
    return node->kind == NODE_LITERAL || node->kind == NODE_PARAMETER;
}

Argument wsl_resolve_type_argument(Reader *r, Node *syntax)
{
    if (wsl_resolve_constant(r, syntax))
        return syntax->kind == NODE_PARAMETER ? (Argument){syntax->parameter, 0}
               : is_literal(syntax->type)     ? (Argument){syntax->type, syntax->value}
                                              : (Argument){wsl_constant(r, syntax->type, syntax->value), 0};
    if (syntax->kind > NODE_ARRAY_TYPE ||
        (syntax->kind == NODE_NAME && wsl_binding(r, syntax->name) && !wsl_binding(r, syntax->name)->parameter))
        wsl_fail(r, syntax->offset, "this is not a constant: a literal, an enum member or a constant type parameter");
    return (Argument){wsl_resolve_type(r, syntax), 0};
}

WslType *wsl_take_type_argument(Reader *r, Argument argument, WslType *type)
{
    if (!is_literal(argument.type))
        return type_of_constant(argument.type) == type ? argument.type : NULL;
    return type && wsl_fit(r, argument, type) != MISFIT ? wsl_constant(r, type, argument.value) : NULL;
}

static WslType *require_type_argument(Reader *r, Node *syntax, WslType *type)
{
    WslType *argument = wsl_take_type_argument(r, wsl_resolve_type_argument(r, syntax), type);
    if (!argument)
        wsl_fail(r, syntax->offset, "expected %s here",
                 type ? job_format(r->job, "a constant '%s'", wsl_type_name(r, type)) : "a type");
    return argument;
}

static void require_argument_count(Reader *r, const Node *syntax, uint32_t wanted)
{
    uint32_t count = 0;
    for_each_node (argument, syntax->first)
        count++;
    if (count != wanted)
        wsl_fail(r, syntax->offset, "'%s' takes %u type argument%s, not %u", wsl_name(r, syntax->name), wanted,
                 wanted == 1 ? "" : "s", count);
}

static WslType *library_type(Reader *r, const Node *syntax)
{
    static const uint8_t sized[] = {FORM_INT, FORM_UINT, FORM_FLOAT, FORM_DOUBLE};
    Name name = syntax->name;
    require_argument_count(r, syntax, name >= WORD_VEC2);
    if (name >= WORD_VEC2)
        return wsl_vector(r, require_type_argument(r, syntax->first, NULL), name - WORD_VEC2 + 2);
    if (name >= WORD_INT2)
        return wsl_vector(r, &r->basics[sized[(name - WORD_INT2) / 3]], (name - WORD_INT2) % 3 + 2);
    return &r->basics[name >= WORD_INT32 ? sized[name - WORD_INT32] : name - WORD_VOID];
}

static WslType *declared_type(Reader *r, const Node *syntax, Declaration *declaration)
{
    wsl_resolve_head(r, declaration, syntax->offset);
    require_argument_count(r, syntax, declaration->generic_count);
    if (!declaration->generic_count)
        return declaration->type;
    WslType **arguments = NEW_ZEROED(r->arena, WslType *, declaration->generic_count);
    uint32_t i = 0;
    for_each_node (argument, syntax->first) {
        const WslType *parameter = declaration->generics[i];
        WslType *type = parameter->constant_type;
        type = type ? wsl_substitute(r, type, declaration->generics, arguments) : NULL;
        arguments[i] = require_type_argument(r, argument, type);
        if (parameter->declaration)
            *array_add(r->arena, &r->obligations) =
                (Obligation){arguments[i], parameter->declaration, argument->offset};
        i++;
    }
    return wsl_substitute(r, declaration->type, declaration->generics, arguments);
}

static WslType *named_type(Reader *r, const Node *syntax)
{
    if (!wsl_names_type(r, syntax->name))
        wsl_fail_name(r, syntax, "a type");
    const Binding *binding = wsl_binding(r, syntax->name);
    Declaration *global = r->meanings[syntax->name].global;
    if (!binding)
        return global ? declared_type(r, syntax, global) : library_type(r, syntax);
    require_argument_count(r, syntax, 0);
    return binding->parameter;
}

WslType *wsl_resolve_type(Reader *r, Node *syntax)
{
    r->module->offset = syntax->offset;
    wsl_enter(r, syntax->offset);
    WslType *type = syntax->kind == NODE_NAME ? named_type(r, syntax) : wsl_resolve_type(r, syntax->first);
    if (syntax->kind == NODE_ARRAY_TYPE)
        type = wsl_array(r, type, require_type_argument(r, syntax->second, &r->basics[FORM_UINT]));
    else if (syntax->kind != NODE_NAME)
        type = wsl_reference(r, syntax->kind == NODE_POINTER_TYPE ? FORM_POINTER : FORM_SLICE, syntax->space, type);
    r->depth--;
    return type;
}
