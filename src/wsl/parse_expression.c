/* Expressions. A run of binary operators becomes one chain, so that a long sum is not a deep tree. */
#include "wsl/parser.h"

static const uint8_t precedences[FIRST_KEYWORD] = {
    [WORD_LOGICAL_OR] = 1,  [WORD_LOGICAL_AND] = 2, [WORD_BAR] = 3,           [WORD_CARET] = 4,
    [WORD_AMPERSAND] = 5,   [WORD_EQUAL] = 6,       [WORD_NOT_EQUAL] = 6,     [WORD_LESS] = 7,
    [WORD_LESS_EQUAL] = 7,  [WORD_GREATER] = 7,     [WORD_GREATER_EQUAL] = 7, [WORD_SHIFT_LEFT] = 8,
    [WORD_SHIFT_RIGHT] = 8, [WORD_PLUS] = 9,        [WORD_MINUS] = 9,         [WORD_STAR] = 10,
    [WORD_SLASH] = 10,      [WORD_PERCENT] = 10};

static Node *parse_literal(Reader *r, Form form, double value)
{
    Node *literal = take_node(r, NODE_LITERAL);
    literal->type = &r->basics[form];
    literal->value = value;
    return literal;
}

static Node *parse_list(Reader *r)
{
    Name closer = is_at(r, WORD_OPEN_BRACE) ? WORD_CLOSE_BRACE : WORD_CLOSE_BRACKET;
    Node *list = take_node(r, NODE_LIST);
    NodeList items = {0};
    nest(r);
    while (has_item(r, closer, !items.first))
        list_add(&items, wsl_parse_assignment(r));
    r->depth--;
    list->first = items.first;
    return list;
}

static Node *parse_enclosed(Reader *r, Name closer)
{
    nest(r);
    Node *inner = wsl_parse_expression(r);
    expect(r, closer);
    r->depth--;
    return inner;
}

static Node *parse_term(Reader *r)
{
    if (is_identifier(r->token))
        return take_node(r, NODE_NAME);
    if (is_at(r, WORD_NUMBER))
        return parse_literal(r, r->token->form, r->token->value);
    if (is_at(r, WORD_TRUE) || is_at(r, WORD_FALSE))
        return parse_literal(r, FORM_BOOL, is_at(r, WORD_TRUE));
    if (is_at(r, WORD_NULL))
        return parse_literal(r, FORM_NULL, 0);
    if (r->is_in_invocation && (is_at(r, WORD_OPEN_BRACE) || is_at(r, WORD_OPEN_BRACKET)))
        return parse_list(r);
    if (!accept(r, WORD_OPEN_PAREN))
        wsl_fail_expected(r, "an expression");
    Node *inner = parse_enclosed(r, WORD_CLOSE_PAREN);
    inner->flags |= NODE_IS_PARENTHESIZED;
    return inner;
}

static Node *around(Node *outer, Node *operand)
{
    outer->first = operand;
    return outer;
}

/* A minus is folded into a literal, and is otherwise a call. */
static Node *negated(Node *minus, Node *operand)
{
    Form form = operand->type ? operand->type->form : FORM_VOID;
    if (form < FORM_INT_LITERAL || form > FORM_DOUBLE_LITERAL)
        return around(minus, operand);
    operand->value = form == FORM_UINT_LITERAL  ? 0u - (uint32_t)operand->value
                     : form == FORM_INT_LITERAL ? 0 - operand->value
                                                : -operand->value;
    operand->offset = minus->offset;
    return operand;
}

static Node *parse_property(Reader *r, Node *base)
{
    return around(new_node(r, NODE_ACCESS, expect_identifier(r)), base);
}

Node *wsl_parse_constant(Reader *r)
{
    Node *minus = is_at(r, WORD_MINUS) ? take_node(r, NODE_CALL) : NULL, *term = parse_term(r);
    return minus ? negated(minus, term) : accept(r, WORD_DOT) ? parse_property(r, term) : term;
}

static bool is_at_call(Reader *r)
{
    if (!is_identifier(r->token))
        return false;
    const Token *next = r->token[1].word == WORD_LESS ? wsl_skip_type_arguments(r, r->token + 1) : r->token + 1;
    return next && next->word == WORD_OPEN_PAREN;
}

void wsl_parse_arguments(Reader *r, Node *call)
{
    NodeList arguments = {0};
    call->second = wsl_parse_type_arguments(r);
    expect(r, WORD_OPEN_PAREN);
    nest(r);
    while (has_item(r, WORD_CLOSE_PAREN, !arguments.first))
        list_add(&arguments, wsl_parse_assignment(r));
    r->depth--;
    call->first = arguments.first;
}

static Node *parse_call(Reader *r)
{
    Node *call = take_node(r, NODE_CALL);
    wsl_parse_arguments(r, call);
    return call;
}

static Node *parse_postfix(Reader *r)
{
    bool is_call = is_at_call(r);
    Node *node = is_call ? parse_call(r) : parse_term(r);
    for (;;) {
        if (accept(r, WORD_DOT)) {
            node = parse_property(r, node);
        } else if (is_at(r, WORD_ARROW)) {
            node = parse_property(r, around(take_node(r, NODE_DEREFERENCE), node));
        } else if (is_at(r, WORD_OPEN_BRACKET)) {
            node = around(take_node(r, NODE_ACCESS), node);
            node->second = parse_enclosed(r, WORD_CLOSE_BRACKET);
        } else {
            break;
        }
    }
    if (!is_call && (is_at(r, WORD_INCREMENT) || is_at(r, WORD_DECREMENT))) {
        node = around(take_node(r, NODE_ASSIGN), node);
        node->flags |= NODE_IS_POSTFIX;
    }
    return node;
}

static Node *parse_unary(Reader *r)
{
    /* No prefix makes a name, so that kind can mean that there is none. */
    static const uint8_t kinds[FIRST_KEYWORD] = {
        [WORD_INCREMENT] = NODE_ASSIGN, [WORD_DECREMENT] = NODE_ASSIGN,  [WORD_PLUS] = NODE_CALL,
        [WORD_MINUS] = NODE_CALL,       [WORD_TILDE] = NODE_CALL,        [WORD_BANG] = NODE_NOT,
        [WORD_STAR] = NODE_DEREFERENCE, [WORD_AMPERSAND] = NODE_ADDRESS, [WORD_AT] = NODE_SLICE};
    if (r->token->word >= FIRST_KEYWORD || kinds[r->token->word] == NODE_NAME)
        return parse_postfix(r);
    Node *node = take_node(r, kinds[r->token->word]);
    nest(r);
    Node *operand = parse_unary(r);
    r->depth--;
    return node->name == WORD_MINUS ? negated(node, operand) : around(node, operand);
}

static uint32_t precedence_here(const Reader *r)
{
    return r->token->word < FIRST_KEYWORD ? precedences[r->token->word] : 0;
}

/* Takes the operators that bind tighter than `floor`. */
static Node *parse_chain(Reader *r, Node *leftmost, uint32_t floor)
{
    Node *chain = around(new_node(r, NODE_CHAIN, r->token), leftmost);
    NodeList links = {0};
    for (uint32_t precedence; (precedence = precedence_here(r)) > floor;) {
        Node *link = take_node(r, NODE_LINK);
        r->token += link->name == WORD_SHIFT_RIGHT;
        link->first = parse_unary(r);
        if (precedence_here(r) > precedence) {
            nest(r);
            link->first = parse_chain(r, link->first, precedence);
            r->depth--;
        }
        list_add(&links, link);
    }
    chain->second = links.first;
    return chain;
}

Node *wsl_parse_assignment(Reader *r)
{
    Node *left = parse_unary(r);
    if (precedence_here(r))
        left = parse_chain(r, left, 0);
    Name word = r->token->word;
    if (word != WORD_ASSIGN && (word < WORD_PLUS_ASSIGN || word > WORD_AMPERSAND_ASSIGN))
        return left;
    Node *assignment = around(take_node(r, NODE_ASSIGN), left);
    assignment->name = word == WORD_ASSIGN ? word : word - WORD_PLUS_ASSIGN + WORD_PLUS;
    nest(r);
    assignment->second = wsl_parse_assignment(r);
    r->depth--;
    return assignment;
}

static Node *require_effect(Reader *r, Node *node)
{
    bool is_call = node->kind == NODE_CALL && node->name >= FIRST_IDENTIFIER;
    if ((!is_call && node->kind != NODE_ASSIGN) || node->flags & NODE_IS_PARENTHESIZED)
        wsl_fail_syntax(r, node->offset, "this has no effect: expected a call, an assignment, '++' or '--'");
    return node;
}

/* One that starts with a call ends with that call. */
static Node *parse_effect(Reader *r)
{
    return is_at_call(r) ? parse_call(r) : require_effect(r, wsl_parse_assignment(r));
}

static Node *parse_sequence(Reader *r, Node *(*parse_item)(Reader *r))
{
    Node *item = parse_item(r);
    if (!is_at(r, WORD_COMMA))
        return item;
    Node *comma = around(new_node(r, NODE_COMMA, r->token), item);
    for (; accept(r, WORD_COMMA); item = item->next) {
        require_effect(r, item);
        item->next = parse_item(r);
    }
    comma->second = item;
    return comma;
}

Node *wsl_parse_expression(Reader *r)
{
    return parse_sequence(r, wsl_parse_assignment);
}

Node *wsl_parse_effects(Reader *r)
{
    return parse_sequence(r, parse_effect);
}
