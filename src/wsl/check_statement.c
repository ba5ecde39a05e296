/* Checks statements, and works out which surely return. The language fixes that rule, unsound as it is. */
#include "wsl/reader.h"

typedef enum Flow { FLOW_GOES_ON, FLOW_RETURNS, FLOW_JUMPS } Flow;

static Flow check_statement(Reader *r, Node *node);

uint32_t wsl_add_variable(Reader *r, Name name, WslType *type, uint32_t offset)
{
    *array_add(r->arena, &r->function->variables) = (Variable){.type = type, .name = name, .offset = offset};
    uint32_t index = r->function->variables.count - 1;
    if (name)
        wsl_bind(r, (Binding){.name = name, .variable = index}, offset);
    return index;
}

static void check_variable(Reader *r, Node *node, WslType *type)
{
    node->type = type;
    node->index = wsl_add_variable(r, node->name, type, node->offset);
    if (!node->second)
        return;
    wsl_check_expression(r, node->second);
    wsl_require_type(r, node->second, type);
    Variable *variable = &r->function->variables.items[node->index];
    variable->is_in_own_initializer = variable->is_mentioned;
}

static Flow check_block(Reader *r, const Node *block)
{
    Scope outer = wsl_open_scope(r);
    Flow flow = FLOW_GOES_ON;
    WslType *declared = NULL;
    wsl_enter(r, block->offset);
    for_each_node (statement, block->first) {
        if (flow != FLOW_GOES_ON)
            wsl_fail(r, statement->offset, "this is unreachable, as what comes before it surely %s",
                     flow == FLOW_RETURNS ? "returns" : "runs 'break' or 'continue'");
        if (statement->kind == NODE_DECLARE) {
            declared = statement->first ? wsl_resolve_type(r, statement->first) : declared;
            check_variable(r, statement, declared);
        } else {
            flow = check_statement(r, statement);
        }
    }
    r->depth--;
    wsl_close_scope(r, outer);
    return flow;
}

static NOINLINE Flow check_if(Reader *r, Node *node)
{
    uint32_t flows = 0;
    for (; node && node->kind == NODE_IF; node = node->third) {
        node->first = wsl_check_condition(r, node->first);
        flows |= BIT(check_block(r, node->second));
    }
    flows |= BIT(node ? check_block(r, node) : FLOW_GOES_ON);
    return is_power_of_two(flows) ? lowest_bit(flows) : FLOW_GOES_ON;
}

static NOINLINE Flow check_loop(Reader *r, Node *loop)
{
    Node *condition = loop->first, *outer = r->loop;
    bool is_do = loop->name == WORD_DO, could_break = r->can_break;
    bool is_endless =
        !condition || (condition->kind == NODE_LITERAL && condition->type->form == FORM_BOOL && condition->value != 0);
    if (condition && !is_do)
        loop->first = wsl_check_condition(r, condition);
    r->loop = loop;
    r->can_break = true;
    Flow flow = check_block(r, loop->second);
    r->loop = outer;
    r->can_break = could_break;
    uint32_t risks_before = r->risk_count;
    if (is_do)
        loop->first = wsl_check_condition(r, condition);
    if (loop->third)
        wsl_check_alone(r, loop->third);
    if (r->risk_count != risks_before)
        loop->flags |= NODE_HAS_RISKY_END;
    return is_endless && !is_do && flow == FLOW_RETURNS ? FLOW_RETURNS : FLOW_GOES_ON;
}

/* Says whether it is a value that the switch has to cover. */
static bool check_label(Reader *r, const Node *item, WslType *type, Map *seen)
{
    Node *label = item->first;
    if (label && !wsl_resolve_constant(r, label))
        wsl_fail(r, label->offset, "a label must be a literal, an enum member or a constant type parameter");
    if (label)
        wsl_require_type(r, label, type);
    uint32_t value = !label ? 0 : label->kind == NODE_LITERAL ? (uint32_t)(int64_t)label->value : label->parameter->id;
    if ((*map_at(r->arena, seen, label ? label->kind : NODE_CASE, value))++)
        wsl_fail(r, item->offset, "the switch already has %s", label ? "this label" : "a default");
    return label && label->kind == NODE_LITERAL;
}

static NOINLINE Flow check_switch(Reader *r, Node *node)
{
    WslType *type = wsl_check_alone(r, node->first);
    if (!is_integer(type) && type->form != FORM_ENUM)
        wsl_fail(r, node->first->offset, "a switch takes an integer or an enum, not '%s'", wsl_type_name(r, type));
    bool could_break = r->can_break, all_return = true;
    uint32_t covered = 0, returns_before = r->function->return_count;
    Map seen = {0};
    r->can_break = true;
    for_each_node (item, node->second) {
        covered += check_label(r, item, type, &seen);
        all_return &= check_block(r, item->second) == FLOW_RETURNS;
        if (seen.entries.count > LIMIT_CASES)
            job_fail(r->job, WEFT_LIMIT, item->offset, "a switch has more than %d cases", LIMIT_CASES);
    }
    r->can_break = could_break;
    node->index = r->function->return_count - returns_before;
    bool is_covered = type->form == FORM_ENUM ? covered == type->declaration->member_count
                                              : type->form == FORM_UINT8 && covered > UINT8_MAX;
    if (!is_covered && !map_get(&seen, NODE_CASE, 0))
        wsl_fail(r, node->offset, "this switch needs a default, as it does not cover every '%s'",
                 wsl_type_name(r, type));
    return all_return ? FLOW_RETURNS : FLOW_GOES_ON;
}

static void check_return(Reader *r, const Node *node)
{
    WslType *result = r->function->type;
    r->function->return_count++;
    if (node->first) {
        wsl_check_expression(r, node->first);
        wsl_require_type(r, node->first, result);
    } else if (result->form != FORM_VOID) {
        wsl_fail(r, node->offset, "this must return a '%s'", wsl_type_name(r, result));
    }
}

static Flow check_statement(Reader *r, Node *node)
{
    switch (node->kind) {
    case NODE_BLOCK: return check_block(r, node);
    case NODE_IF: return check_if(r, node);
    case NODE_LOOP: return check_loop(r, node);
    case NODE_SWITCH: return check_switch(r, node);
    case NODE_RETURN: check_return(r, node); return FLOW_RETURNS;
    case NODE_TRAP: return FLOW_RETURNS;
    case NODE_BREAK:
        if (!r->can_break)
            wsl_fail(r, node->offset, "'break' must be in a loop or a switch");
        return FLOW_JUMPS;
    case NODE_CONTINUE:
        if (!r->loop)
            wsl_fail(r, node->offset, "'continue' must be in a loop");
        r->loop->flags |= NODE_HAS_CONTINUE;
        return FLOW_JUMPS;
    default: wsl_check_expression(r, node); return FLOW_GOES_ON;
    }
}

void wsl_check_body(Reader *r, Declaration *function)
{
    r->function = function;
    r->deepest = 0;
    Scope global = wsl_open_scope(r);
    wsl_bind_generics(r, function);
    Scope generics = wsl_open_scope(r);
    WslType **type = function->member_types;
    for_each_node (parameter, function->members)
        wsl_add_variable(r, parameter->name, *type++, parameter->offset);
    if (check_block(r, function->body) != FLOW_RETURNS && function->type->form != FORM_VOID)
        wsl_fail(r, function->body->offset, "'%s' must surely return a '%s' before its end",
                 wsl_function_name(r, function->name, function->purpose), wsl_type_name(r, function->type));
    wsl_close_scope(r, generics);
    wsl_close_scope(r, global);
    wsl_settle_obligations(r);
    function->height = r->deepest;
}
