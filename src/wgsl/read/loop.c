/* loop, for and while (9.4), each of which becomes the IR's one kind of loop.
 *
 * WGSL's continuing block can see the body's `let`s. The IR's cannot, so those that it mentions become its parameters,
 * and the body's `continue`s, which are already built by then, are given the values. */
#include "wgsl/read/reader.h"

typedef struct Loop {
    Breakable self;
    uint32_t offset;
    Value body;
    uint32_t first_continue; /* In the reader's `continues`. */
    Words carried;           /* The loop, then the values that each `continue` passes. */
    uint32_t key;            /* From a body's value to its place in `carried`. */
} Loop;

static void open_loop(Reader *r, Loop *loop)
{
    *loop = (Loop){.offset = r->token++->offset};
    loop->self =
        (Breakable){.outer = r->breakable, .control = build_control(&r->b, OP_LOOP, NO_VALUE), .is_loop = true};
    build_block(&r->b);
}

static void start_body(Reader *r, Loop *loop)
{
    build_jump(&r->b, OP_NEXT, loop->self.control, NULL, 0);
    loop->body = build_block(&r->b);
    loop->first_continue = r->continues.count;
    r->breakable = &loop->self;
}

static void build_continue(Reader *r, Value loop)
{
    if (!r->unreachable)
        words_add(r->arena, &r->continues, r->b.function->code.count);
    build_jump(&r->b, OP_CONTINUE, loop, NULL, 0);
}

Behavior read_continue(Reader *r)
{
    uint32_t offset = r->token++->offset;
    Breakable *loop = r->breakable;
    while (loop && !loop->is_loop)
        loop = loop->outer;
    if (!loop)
        fail(r, offset, "'continue' must be in a loop");
    if (loop->is_continuing)
        fail(r, offset, "'continue' cannot be in a continuing block");
    if (!loop->first_continue)
        loop->first_continue = offset;
    build_continue(r, loop->control);
    return ENDS_CONTINUE;
}

static void start_continuing(Reader *r, Loop *loop, Behavior body)
{
    if (body & ENDS_NEXT)
        build_continue(r, loop->self.control);
    build_block(&r->b);
    loop->self.is_continuing = true;
}

static Behavior close_loop(Reader *r, Loop *loop, Behavior body, Behavior continuing)
{
    if (!is_terminated(&r->b))
        build_jump(&r->b, OP_NEXT, loop->self.control, NULL, 0);
    build_end(&r->b);
    r->breakable = loop->self.outer;
    r->continues.count = loop->first_continue;
    if (body == ENDS_RETURN)
        return ENDS_RETURN;
    Behavior behavior = (body & ENDS_RETURN) | ((body | continuing) & ENDS_BREAK ? ENDS_NEXT : 0);
    if (!behavior)
        fail(r, loop->offset, "this loop has no way to end");
    return behavior;
}

static bool is_from_body(const Loop *loop, Value value)
{
    return value_is_code(value) && value > loop->body;
}

/* Pointers and handles cannot be parameters. They are built again, from whatever indices went into them. */
static bool must_rebuild(const Reader *r, Value value)
{
    return type_holds(r->module, type_of(&r->b, value), HOLDS_POINTER | HOLDS_HANDLE);
}

static void carry(Reader *r, Loop *loop, Value value)
{
    if (!is_from_body(loop, value) || map_get(&r->facts, loop->key, value))
        return;
    if (must_rebuild(r, value)) {
        const Inst *inst = inst_of(&r->b, value);
        for (uint32_t i = 0; i < inst->count; i++)
            carry(r, loop, inst_operands(inst)[i]);
    } else {
        map_set(r->arena, &r->facts, loop->key, value, loop->carried.count);
        words_add(r->arena, &loop->carried, value);
    }
}

static Value carried_value(Reader *r, const Loop *loop, Value continuing, Value value)
{
    if (!is_from_body(loop, value))
        return value;
    if (!must_rebuild(r, value))
        return continuing + map_get(&r->facts, loop->key, value);
    Inst inst = *inst_of(&r->b, value);
    Value operands[3] = {0};
    for (uint32_t i = 0; i < inst.count; i++)
        operands[i] = carried_value(r, loop, continuing, inst_operands(&inst)[i]);
    return emit(&r->b, inst.op, inst.flags, inst.type, inst.immediate, operands, inst.count);
}

/* Finds the body's `let`s that the tokens of the continuing block name. A name that the block shadows is harmless. */
static Words find_mentioned_values(Reader *r, Loop *loop)
{
    Words mentioned = {0};
    uint32_t seen = fresh_key(r);
    Token *open = r->token;
    while (open->kind != TOKEN_OPEN_BRACE && open->kind != TOKEN_END)
        open++;
    for (const Token *token = open, *end = skip_brackets(open); token < end; token++) {
        uint32_t index = token->kind == TOKEN_IDENTIFIER ? r->names.items[token->data].symbol : 0;
        const Symbol *symbol = &r->symbols.items[index];
        if (index >= r->scope_start && !symbol->is_bypassed && is_from_body(loop, symbol->value) &&
            !(*map_at(r->arena, &r->facts, seen, index))++)
            words_add(r->arena, &mentioned, index);
    }
    return mentioned;
}

static void pass_values_to_continuing(Reader *r, Loop *loop)
{
    Builder *b = &r->b;
    Value continuing = b->function->code.count - 1;
    Words mentioned = find_mentioned_values(r, loop);
    loop->key = fresh_key(r);
    words_add(r->arena, &loop->carried, loop->self.control);
    array_for (const uint32_t, symbol, &mentioned)
        carry(r, loop, r->symbols.items[*symbol].value);
    for (uint32_t i = 1; i < loop->carried.count; i++)
        build_block_parameter(b, type_of(b, loop->carried.items[i]));
    array_for (const uint32_t, index, &mentioned) {
        Symbol *symbol = &r->symbols.items[*index];
        symbol->value = carried_value(r, loop, continuing, symbol->value);
        name_value(b, symbol->value, symbol->name);
    }
    count_steps(r, (uint64_t)loop->carried.count * (r->continues.count - loop->first_continue));
    for (uint32_t i = loop->first_continue; i < r->continues.count; i++)
        inst_set_operands(r->module, &b->function->code.items[r->continues.items[i]], loop->carried.items,
                          loop->carried.count);
}

static Behavior read_continuing_block(Reader *r, const Loop *loop)
{
    read_statement_attributes(r);
    expect(r, TOKEN_OPEN_BRACE);
    uint32_t outer_scope = open_scope(r);
    Behavior behavior = read_statements(r);
    if (accept(r, TOKEN_BREAK)) {
        expect(r, TOKEN_IF);
        build_break_if(&r->b, loop->self.control, read_condition(r), NULL, 0, NULL, 0);
        expect(r, TOKEN_SEMICOLON);
        while (accept(r, TOKEN_SEMICOLON))
            continue;
        if (!peek(r, TOKEN_CLOSE_BRACE))
            fail_expected(r, "'}', as 'break if' must come last");
        behavior |= ENDS_BREAK;
    }
    expect_end_of_block(r);
    close_scope(r, outer_scope);
    return behavior;
}

static Behavior read_continuing(Reader *r, Loop *loop)
{
    for (uint32_t i = r->scope_start; loop->self.first_continue && i < r->symbols.count; i++)
        r->symbols.items[i].is_bypassed = r->symbols.items[i].offset > loop->self.first_continue;
    if (r->continues.count > loop->first_continue) {
        pass_values_to_continuing(r, loop);
        return read_continuing_block(r, loop);
    }
    /* Nothing continues, so the block is checked and then dropped. */
    BuilderMark mark = builder_mark(&r->b);
    r->unreachable++;
    Behavior behavior = read_continuing_block(r, loop);
    r->unreachable--;
    builder_rewind(&r->b, mark);
    return behavior;
}

Behavior read_loop(Reader *r)
{
    Loop loop;
    open_loop(r, &loop);
    read_statement_attributes(r);
    expect(r, TOKEN_OPEN_BRACE);
    start_body(r, &loop);
    uint32_t outer_scope = open_scope(r);
    Behavior body = read_statements(r);
    start_continuing(r, &loop, body);
    Behavior continuing = ENDS_NEXT;
    if (accept(r, TOKEN_CONTINUING)) {
        continuing = read_continuing(r, &loop);
        if (!peek(r, TOKEN_CLOSE_BRACE))
            fail_expected(r, "'}', as 'continuing' must come last");
    }
    expect_end_of_block(r);
    close_scope(r, outer_scope);
    return close_loop(r, &loop, body, continuing);
}

/* if condition {} else { break; } */
static void read_loop_condition(Reader *r, const Loop *loop)
{
    Builder *b = &r->b;
    build_exit(b, build_if(b, read_condition(r)), NULL, 0);
    build_block(b);
    build_exit(b, loop->self.control, NULL, 0);
    build_end(b);
}

Behavior read_while(Reader *r)
{
    Loop loop;
    open_loop(r, &loop);
    start_body(r, &loop);
    read_loop_condition(r, &loop);
    Behavior body = read_compound_statement(r) | ENDS_BREAK;
    start_continuing(r, &loop, body);
    return close_loop(r, &loop, body, ENDS_NEXT);
}

Behavior read_for(Reader *r)
{
    Loop loop;
    open_loop(r, &loop);
    Token *header = r->token;
    expect(r, TOKEN_OPEN_PAREN);
    uint32_t outer_scope = open_scope(r);
    if (peek(r, TOKEN_VAR) || peek(r, TOKEN_LET) || peek(r, TOKEN_CONST))
        read_local_declaration(r);
    else if (!peek(r, TOKEN_SEMICOLON))
        read_simple_statement(r);
    expect(r, TOKEN_SEMICOLON);
    start_body(r, &loop);
    Behavior body = peek(r, TOKEN_SEMICOLON) ? 0 : ENDS_BREAK;
    if (body)
        read_loop_condition(r, &loop);
    expect(r, TOKEN_SEMICOLON);
    /* The update is written before the body and runs after it, so the tokens are read in that order. */
    Token *update = r->token;
    r->token = skip_brackets(header);
    if (!peek(r, TOKEN_END))
        body |= read_compound_statement(r);
    Token *after = r->token;
    start_continuing(r, &loop, body);
    r->token = update;
    if (!peek(r, TOKEN_CLOSE_PAREN))
        read_simple_statement(r);
    expect(r, TOKEN_CLOSE_PAREN);
    r->token = after;
    close_scope(r, outer_scope);
    return close_loop(r, &loop, body, ENDS_NEXT);
}
