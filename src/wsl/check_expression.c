/* Gives each expression its type, and each operator, cast and call its callee. A literal has a type of its own until
 * it meets its use. */
#include "wsl/reader.h"

Argument wsl_argument(const Node *node)
{
    return (Argument){node->type, is_literal(node->type) ? node->value : 0};
}

/* A caller's list is a composite or, for a reference, the memory that it refers to. */
static void settle_list(Reader *r, Node *list, WslType *type)
{
    uint32_t count = 0;
    for_each_node (item, list->first)
        count++;
    uint32_t wanted = type->form == FORM_SLICE ? count : type->form == FORM_POINTER ? 1 : wsl_component_count(type);
    if (count != wanted)
        wsl_fail(r, list->offset, "a list for '%s' needs %u items, not %u", wsl_type_name(r, type), wanted, count);
    if (is_reference(type))
        list->index = wsl_add_variable(
            r, NO_NAME, wsl_array(r, type->parts[0], wsl_constant(r, &r->basics[FORM_UINT], count)), list->offset);
    count = 0;
    for_each_node (item, list->first)
        wsl_require_type(r, item, wsl_component(r, type, count++));
}

void wsl_require_type(Reader *r, Node *node, WslType *type)
{
    if (node->type == type)
        return;
    if (wsl_fit(r, wsl_argument(node), type) == MISFIT)
        wsl_fail(r, node->offset, "expected '%s' here, not '%s'%s", wsl_type_name(r, type),
                 wsl_type_name(r, node->type),
                 is_literal(node->type) && is_number(type) ? ", which cannot become one with this value" : "");
    for (; node->kind == NODE_COMMA; node = node->second)
        node->type = type;
    node->type = type;
    if (node->kind == NODE_LIST)
        settle_list(r, node, type);
}

WslType *wsl_check_alone(Reader *r, Node *node)
{
    if (!is_literal(wsl_check_expression(r, node)))
        return node->type;
    WslType *preferred = wsl_preferred_type(r, node->type);
    if (!preferred)
        wsl_fail(r, node->offset, "nothing here decides the type of this %s", wsl_type_name(r, node->type));
    wsl_require_type(r, node, preferred);
    return preferred;
}

Callee *wsl_use(Reader *r, Callee *callee)
{
    if (callee && (callee->function || callee->native == NATIVE_TO_BOOL || callee->native == NATIVE_VECTOR_EQUAL)) {
        *array_add(r->arena, &r->function->calls) = callee;
        callee->site = r->function->calls.count;
        r->risk_count += callee->function || r->meanings[WORD_EQUAL].functions[PURPOSE_PLAIN];
    }
    return callee;
}

static Callee *require_callee(Reader *r, const Query *query)
{
    Callee *callee = wsl_resolve(r, query);
    if (!callee)
        wsl_fail_query(r, query);
    return wsl_use(r, callee);
}

/* NULL if it is a bool already. */
static Callee *cast_to_bool(Reader *r, Argument operand, uint32_t offset)
{
    Query query = {
        .name = WORD_OPERATOR, .cast = &r->basics[FORM_BOOL], .arguments = &operand, .count = 1, .offset = offset};
    return operand.type->form == FORM_BOOL ? NULL : require_callee(r, &query);
}

Node *wsl_check_condition(Reader *r, Node *node)
{
    wsl_check_expression(r, node);
    Callee *callee = cast_to_bool(r, wsl_argument(node), node->offset);
    if (!callee)
        return node;
    wsl_require_type(r, node, callee->parameters[0]);
    Node cast = {.kind = NODE_CALL, .offset = node->offset, .first = node, .type = callee->result, .callee = callee};
    return NEW_COPY(r->arena, Node, &cast, 1);
}

static const Argument *resolve_list(Reader *r, Node *list, bool are_types, uint32_t *count)
{
    for_each_node (item, list)
        if (++*count > LIMIT_PARAMETERS)
            job_fail(r->job, WEFT_LIMIT, item->offset, "a call has more than %d arguments", LIMIT_PARAMETERS);
    Argument *arguments = list ? NEW(r->arena, Argument, *count) : NULL, *next = arguments;
    for_each_node (item, list) {
        if (!are_types)
            wsl_check_expression(r, item);
        *next++ = are_types ? wsl_resolve_type_argument(r, item) : wsl_argument(item);
    }
    return arguments;
}

static void require_function(Reader *r, const Node *call)
{
    const Declaration *function = r->meanings[call->name].functions[PURPOSE_PLAIN];
    if (!function || wsl_binding(r, call->name))
        wsl_fail_name(r, call, "a function or a type");
    if (function->is_entry_point && !function->next && !r->is_in_invocation)
        wsl_fail(r, call->offset, "'%s' is an entry point, and cannot be called", wsl_name(r, call->name));
}

static NOINLINE WslType *check_call(Reader *r, Node *call)
{
    Query query = {.name = call->name, .purpose = call->purpose, .offset = call->offset};
    bool is_named = call->name >= FIRST_IDENTIFIER && !call->purpose;
    if (is_named && wsl_names_type(r, call->name)) {
        query.name = WORD_OPERATOR;
        query.cast = wsl_resolve_type(
            r, &(Node){.kind = NODE_NAME, .name = call->name, .offset = call->offset, .first = call->second});
        if (query.cast->form > FORM_VECTOR || (query.cast->form == FORM_VECTOR && !is_number(query.cast->parts[0])))
            *array_add(r->arena, &r->function->mentions) = call;
    } else {
        if (is_named)
            require_function(r, call);
        query.type_arguments = resolve_list(r, call->second, true, &query.type_argument_count);
    }
    query.arguments = resolve_list(r, call->first, false, &query.count);
    call->callee = require_callee(r, &query);
    WslType **parameter = call->callee->parameters;
    for_each_node (argument, call->first)
        wsl_require_type(r, argument, *parameter++);
    return call->callee->result;
}

/* Resolves an operator whose right operand, if any, is `right`. */
static NOINLINE Callee *check_operator(Reader *r, const Node *node, Argument left, Node *right)
{
    Argument operands[2] = {left, right ? wsl_argument(right) : left};
    Query query = {.name = node->name == WORD_NOT_EQUAL ? WORD_EQUAL : node->name,
                   .arguments = operands,
                   .count = right ? 2 : 1,
                   .offset = node->offset};
    Callee *callee = require_callee(r, &query);
    if (right)
        wsl_require_type(r, right, callee->parameters[1]);
    return callee;
}

static NOINLINE WslType *check_chain(Reader *r, Node *chain)
{
    wsl_check_expression(r, chain->first);
    Argument left = wsl_argument(chain->first);
    for_each_node (link, chain->second) {
        bool is_logical = link->name == WORD_LOGICAL_AND || link->name == WORD_LOGICAL_OR;
        if (is_logical) {
            link->callee = cast_to_bool(r, left, link->offset);
            link->first = wsl_check_condition(r, link->first);
        } else {
            wsl_check_expression(r, link->first);
            link->callee = check_operator(r, link, left, link->first);
        }
        if (is_literal(left.type))
            wsl_require_type(r, chain->first, link->callee->parameters[0]);
        left = (Argument){is_logical ? &r->basics[FORM_BOOL] : link->callee->result, 0};
    }
    return left.type;
}

static NOINLINE WslType *check_assignment(Reader *r, Node *node)
{
    Node *target = node->first;
    WslType *type = wsl_check_expression(r, target);
    if (!(target->flags & NODE_IS_ASSIGNABLE))
        wsl_fail(r, node->offset, "this cannot be assigned to: %s",
                 target->kind == NODE_ACCESS && !target->accessors->setter && !target->accessors->ander
                     ? "the access has neither a setter nor an ander"
                     : "it is not a variable, what a reference refers to, or part of either");
    wsl_keep_in_memory(r, target);
    wsl_use_setters(r, target);
    if (node->second)
        wsl_check_expression(r, node->second);
    if (node->name == WORD_ASSIGN) {
        wsl_require_type(r, node->second, type);
        return type;
    }
    node->callee = check_operator(r, node, wsl_argument(target), node->second);
    if (node->callee->result != type)
        wsl_fail(r, node->offset, "the operator gives '%s', which cannot be assigned to '%s'",
                 wsl_type_name(r, node->callee->result), wsl_type_name(r, type));
    return type;
}

static NOINLINE WslType *check_name(Reader *r, Node *node)
{
    const Binding *binding = wsl_binding(r, node->name);
    if (binding && !binding->parameter) {
        node->kind = NODE_VARIABLE;
        node->flags |= NODE_IS_ADDRESSABLE | NODE_IS_ASSIGNABLE;
        node->index = binding->variable;
        r->function->variables.items[node->index].is_mentioned = true;
        return r->function->variables.items[node->index].type;
    }
    if (!wsl_resolve_constant(r, node))
        wsl_fail_name(r, node, "a value");
    return node->type;
}

static NOINLINE WslType *check_dereference(Reader *r, Node *node)
{
    const WslType *pointer = wsl_check_alone(r, node->first);
    if (pointer->form != FORM_POINTER)
        wsl_fail(r, node->offset, "only a pointer can be dereferenced, not '%s'", wsl_type_name(r, pointer));
    node->flags |= NODE_IS_ADDRESSABLE | NODE_IS_ASSIGNABLE;
    node->space = pointer->space;
    r->risk_count++;
    return pointer->parts[0];
}

static NOINLINE WslType *check_reference(Reader *r, Node *node)
{
    Node *operand = node->first;
    WslType *type = wsl_check_alone(r, operand);
    if (node->kind == NODE_SLICE && type->form == FORM_POINTER)
        return wsl_reference(r, FORM_SLICE, type->space, type->parts[0]);
    if (!(operand->flags & NODE_IS_ADDRESSABLE))
        wsl_fail(r, node->offset, "'%s' needs what has an address: a variable, '*p', or an access through anders",
                 wsl_name(r, node->name));
    wsl_keep_in_memory(r, operand);
    if (node->kind == NODE_ADDRESS)
        return wsl_reference(r, FORM_POINTER, operand->space, type);
    return wsl_reference(r, FORM_SLICE, operand->space, type->form == FORM_ARRAY ? type->parts[0] : type);
}

static WslType *check_items(Reader *r, Node *node)
{
    for_each_node (item, node->first)
        wsl_check_expression(r, item);
    if (node->kind == NODE_LIST)
        return &r->basics[FORM_LIST];
    node->value = wsl_argument(node->second).value;
    return node->second->type;
}

WslType *wsl_check_expression(Reader *r, Node *node)
{
    wsl_enter(r, node->offset);
    switch (node->kind) {
    case NODE_NAME: node->type = check_name(r, node); break;
    case NODE_CALL: node->type = check_call(r, node); break;
    case NODE_CHAIN: node->type = check_chain(r, node); break;
    case NODE_ACCESS: node->type = wsl_check_access(r, node); break;
    case NODE_ASSIGN: node->type = check_assignment(r, node); break;
    case NODE_DEREFERENCE: node->type = check_dereference(r, node); break;
    case NODE_ADDRESS:
    case NODE_SLICE: node->type = check_reference(r, node); break;
    case NODE_LIST:
    case NODE_COMMA: node->type = check_items(r, node); break;
    case NODE_NOT:
        node->first = wsl_check_condition(r, node->first);
        node->type = &r->basics[FORM_BOOL];
        break;
    default: break;
    }
    r->depth--;
    return node->type;
}
