/* Builds structured code from placed blocks. The block that follows a branch is reached by leaving its `if` or
 * `switch`. If there is a join before the merge, a scope leads to the merge:
 *
 *     a: switch b, c, m        scope ^m { switch ^c { case: b; exit ^c }  { case: exit ^c }  { default: exit ^m }
 *     b: jump c           =>              c;  exit ^m }
 *     c: jump m                m
 *
 * A scope for each of several joins would nest as deep as a switch is long. They form a relay instead: every exit
 * carries the number of the join that it wants, and each join but the last is in an `if` that tests the number.
 *
 * Every edge is checked against the constructs that are open, so a graph that does not nest is an error. */
#include "flow/flow.h"

typedef struct Relay {
    Value control; /* The construct that is to be left now. */
    Words types;   /* Of what its exits carry: a number, then slots that the joins' parameters share. */
} Relay;

/* How a block is reached from inside an open construct. */
typedef struct Target {
    Value control; /* NO_VALUE while there is no way. */
    Op jump;
    uint32_t depth;
    uint32_t first_case; /* While a switch's cases are being grouped. */
    Relay *relay;
    uint32_t number;       /* In the relay. */
    const uint32_t *slots; /* Where the relay carries each parameter. */
} Target;

typedef struct Structurer {
    FlowGraph *graph;
    Builder *b;
    Arena *scratch;
    const FlowPlace *places;
    Target *targets;
    uint32_t fence;        /* The depth of the innermost loop whose continuing block is being built, or 0. */
    uint32_t fence_header; /* That loop's header. */
} Structurer;

/* What is to be built next in the same block of code. NO_BLOCK once that has its terminator. */
typedef struct Step {
    uint32_t block;
    const Value *arguments;
} Step;

static void build_steps(Structurer *s, Step step);

static const FlowBlock *block_at(const Structurer *s, uint32_t block)
{
    return &s->graph->blocks.items[block];
}

static uint32_t edge_target(const Structurer *s, uint32_t block, uint32_t edge)
{
    return s->graph->edges.items[block_at(s, block)->first_edge + edge].target;
}

static _Noreturn COLD void fail(const Structurer *s, uint32_t block, const char *cause)
{
    job_fail(s->b->module->job, WEFT_INVALID, block_at(s, block)->offset, "%s", cause);
}

/* Opens the way to a block, and to the rest of its relay if it has one. */
static void open_target(Structurer *s, uint32_t block, Value control, Op jump)
{
    for (; block; block = s->targets[block].relay ? s->places[block].next_join : NO_BLOCK) {
        Target *target = &s->targets[block];
        target->control = control;
        target->jump = jump;
        target->depth = s->b->open.count;
        if (target->relay)
            target->relay->control = control;
    }
}

static const Value *arguments_of(Structurer *s, uint32_t from, uint32_t to)
{
    uint32_t count = block_at(s, to)->parameter_count;
    if (!count)
        return NULL;
    Value *arguments = NEW(s->scratch, Value, count);
    s->graph->find_arguments(s->graph->reader, from, to, arguments);
    return arguments;
}

/* A block's parameters, as block parameters, as the results of `control`, or undefined. */
static const Value *make_parameters(Structurer *s, uint32_t block, Op op, Value control)
{
    const FlowBlock *info = block_at(s, block);
    Value *values = info->parameter_count ? NEW(s->scratch, Value, info->parameter_count) : NULL;
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        Type type = s->graph->parameter_types.items[info->first_parameter + i];
        values[i] = op == OP_RESULT  ? build_result(s->b, control, type)
                    : op == OP_UNDEF ? undef_value(s->b->module, type)
                                     : build_block_parameter(s->b, type);
    }
    return values;
}

static bool is_inline(const Structurer *s, uint32_t from, uint32_t to)
{
    return s->places[to].placement == PLACED_INLINE && s->places[to].order > s->places[from].order;
}

static bool ends_continuing_block(const Structurer *s, uint32_t to)
{
    return to == s->fence_header && s->fence == s->b->open.count;
}

static COLD void exit_to_relay(Structurer *s, uint32_t join, const Value *arguments)
{
    Module *module = s->b->module;
    const Target *target = &s->targets[join];
    const Words *types = &target->relay->types;
    spend_budget(module, types->count);
    Value *values = NEW(s->scratch, Value, types->count);
    values[0] = constant_u32(module, target->number);
    for (uint32_t i = 1; i < types->count; i++)
        values[i] = undef_value(module, types->items[i]);
    for (uint32_t i = 0; i < block_at(s, join)->parameter_count; i++)
        values[target->slots[i]] = arguments[i];
    build_exit(s->b, target->relay->control, values, types->count);
}

static Step take_edge(Structurer *s, uint32_t from, uint32_t to)
{
    const Value *arguments = arguments_of(s, from, to);
    if (is_inline(s, from, to))
        return (Step){to, arguments};
    const Target *target = &s->targets[to];
    if (!target->control)
        fail(s, from, "this branch goes to a block that no enclosing construct leads to");
    if (target->jump == OP_NEXT ? !ends_continuing_block(s, to) : target->depth <= s->fence)
        fail(s, from, "only the last block of a loop's continuing part may repeat or leave it");
    s->b->module->offset = block_at(s, from)->offset;
    if (target->relay)
        exit_to_relay(s, to, arguments);
    else
        build_jump(s->b, target->jump, target->control, arguments, block_at(s, to)->parameter_count);
    return (Step){0};
}

static COLD void plan_relay(Structurer *s, uint32_t join)
{
    Relay *relay = NEW_ZEROED(s->scratch, Relay, 1);
    words_add(s->scratch, &relay->types, TYPE_U32);
    Map seen = {0}, shared = {0};
    for (uint32_t number = 0; join; join = s->places[join].next_join, number++) {
        const FlowBlock *block = block_at(s, join);
        uint32_t *slots = NEW(s->scratch, uint32_t, block->parameter_count);
        for (uint32_t i = 0; i < block->parameter_count; i++) {
            Type type = s->graph->parameter_types.items[block->first_parameter + i];
            uint32_t *slot = map_at(s->scratch, &shared, type, (*map_at(s->scratch, &seen, type, join))++);
            if (!*slot) {
                *slot = relay->types.count;
                words_add(s->scratch, &relay->types, type);
            }
            slots[i] = *slot;
        }
        s->targets[join] = (Target){.relay = relay, .number = number, .slots = slots};
    }
}

/* Closes the way to a join, and takes its parameters from what the relay carries. */
static Step leave_relay(Structurer *s, uint32_t join, const Value *carried)
{
    uint32_t count = block_at(s, join)->parameter_count;
    Value *arguments = NEW(s->scratch, Value, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = carried[s->targets[join].slots[i]];
    s->targets[join] = (Target){0};
    return (Step){join, arguments};
}

/* Builds all the joins but the last, after the relay's first construct has ended. */
static COLD Step run_relay(Structurer *s, uint32_t join)
{
    Relay *relay = s->targets[join].relay;
    Value *carried = NEW(s->scratch, Value, relay->types.count);
    for (;; join = s->places[join].next_join) {
        for (uint32_t i = 0; i < relay->types.count; i++)
            carried[i] = build_result(s->b, relay->control, relay->types.items[i]);
        builder_check_budget(s->b);
        if (!s->places[join].next_join)
            return leave_relay(s, join, carried);
        relay->control = build_if(s->b, build_with(s->b, OP_EQ, carried[0], s->targets[join].number));
        build_steps(s, leave_relay(s, join, carried));
        build_block(s->b);
        build_exit(s->b, relay->control, carried, relay->types.count);
        build_end(s->b);
    }
}

/* Ends a construct, and goes on to the block that its exits reach, if there is one. */
static Step close_construct(Structurer *s, Value control, uint32_t follower)
{
    build_end(s->b);
    if (s->targets[follower].relay)
        return run_relay(s, follower);
    if (follower) {
        s->targets[follower].control = NO_VALUE;
        return (Step){follower, make_parameters(s, follower, OP_RESULT, control)};
    }
    uint32_t header = s->fence_header;
    if (header && ends_continuing_block(s, header))
        build_jump(s->b, OP_NEXT, s->targets[header].control, make_parameters(s, header, OP_UNDEF, NO_VALUE),
                   block_at(s, header)->parameter_count);
    else
        emit(s->b, OP_UNREACHABLE, 0, TYPE_VOID, 0, NULL, 0);
    return (Step){0};
}

static NOINLINE Step build_conditional_back_edge(Structurer *s, uint32_t block, Value condition, bool repeats_if_true)
{
    uint32_t header = s->fence_header, merge = edge_target(s, block, repeats_if_true);
    if (merge != block_at(s, header)->merge)
        fail(s, block, "a loop's back edge can only be an alternative to leaving the loop");
    const Value *next = arguments_of(s, block, header), *exit = arguments_of(s, block, merge);
    build_break_if(s->b, s->targets[header].control, repeats_if_true ? build_unary(s->b, OP_NOT, condition) : condition,
                   next, block_at(s, header)->parameter_count, exit, block_at(s, merge)->parameter_count);
    return (Step){0};
}

/* How near to home an edge stays. The nearer of two need not be nested in the `if`. */
static uint32_t nearness(const Structurer *s, uint32_t from, uint32_t to)
{
    return is_inline(s, from, to) ? UINT32_MAX : 2 * s->targets[to].depth + (s->targets[to].jump != OP_EXIT);
}

static Step build_branch(Structurer *s, uint32_t block, Value condition, uint32_t follower)
{
    uint32_t sides[2] = {edge_target(s, block, 0), edge_target(s, block, 1)}, after = NO_BLOCK;
    if (ends_continuing_block(s, sides[0]) || ends_continuing_block(s, sides[1])) {
        if (follower)
            fail(s, block, "a loop's back edge cannot start a selection");
        return build_conditional_back_edge(s, block, condition, sides[0] == s->fence_header);
    }
    if (!follower && !(is_inline(s, block, sides[0]) && is_inline(s, block, sides[1])))
        after = sides[nearness(s, block, sides[1]) >= nearness(s, block, sides[0])];
    Value control = build_control(s->b, OP_IF, condition);
    open_target(s, follower, control, OP_EXIT);
    for (uint32_t i = 0; i < 2; i++) {
        build_block(s->b);
        if (sides[i] == after)
            build_exit(s->b, control, NULL, 0);
        else
            build_steps(s, take_edge(s, block, sides[i]));
    }
    if (!after)
        return close_construct(s, control, follower);
    build_end(s->b);
    return take_edge(s, block, after);
}

/* The edges of a switch that share a target. */
typedef struct Case {
    uint32_t target;
    Words values;
} Case;

/* In the order of their first values, and so with a lone default last. Returns how many there are. */
static NOINLINE uint32_t group_cases(Structurer *s, uint32_t block, Type selector, Case *cases)
{
    const FlowBlock *info = block_at(s, block);
    Map seen = {0};
    uint32_t count = 0;
    for (uint32_t i = 1; i <= info->edge_count; i++) {
        const FlowEdge *edge = &s->graph->edges.items[info->first_edge + i % info->edge_count];
        uint32_t *number = &s->targets[edge->target].first_case;
        if (!*number) {
            cases[count++] = (Case){.target = edge->target};
            *number = count;
        }
        if (i == info->edge_count)
            break;
        Value value = constant_bits(s->b->module, selector, edge->match);
        if ((*map_at(s->scratch, &seen, value, 0))++)
            fail(s, block, "a switch has the same case twice");
        words_add(s->scratch, &cases[*number - 1].values, value);
    }
    for (uint32_t i = 0; i < count; i++)
        s->targets[cases[i].target].first_case = 0;
    return count;
}

static NOINLINE Step build_switch(Structurer *s, uint32_t block, Value selector, uint32_t follower)
{
    Case *cases = NEW(s->scratch, Case, block_at(s, block)->edge_count);
    uint32_t count = group_cases(s, block, type_of(s->b, selector), cases);
    Value control = build_control(s->b, OP_SWITCH, selector);
    open_target(s, follower, control, OP_EXIT);
    for (const Case *each = cases; each < cases + count; each++) {
        build_case(s->b, each->values.items, each->values.count, each->target == edge_target(s, block, 0));
        build_steps(s, take_edge(s, block, each->target));
    }
    return close_construct(s, control, follower);
}

/* Builds a block's ending, inside a construct that leads to `merge` and one that leads to the joins from `join` on. */
static Step build_ending(Structurer *s, uint32_t block, Value operand, uint32_t merge, uint32_t join)
{
    FlowEnding ending = block_at(s, block)->ending;
    if (merge && (join || ending == FLOW_JUMP)) {
        Value scope = build_control(s->b, OP_SCOPE, NO_VALUE);
        open_target(s, merge, scope, OP_EXIT);
        build_block(s->b);
        build_steps(s, build_ending(s, block, operand, NO_BLOCK, join));
        return close_construct(s, scope, merge);
    }
    if (ending == FLOW_JUMP) {
        if (join)
            fail(s, block, "paths from inside and from after a loop cannot meet");
        return take_edge(s, block, edge_target(s, block, 0));
    }
    if (s->places[join].next_join)
        plan_relay(s, join);
    return ending == FLOW_BRANCH ? build_branch(s, block, operand, join ? join : merge)
                                 : build_switch(s, block, operand, join ? join : merge);
}

static Step build_plain_block(Structurer *s, Step step)
{
    const FlowBlock *block = block_at(s, step.block);
    uint32_t merge = block->is_loop ? NO_BLOCK : block->merge;
    if (block->ending == FLOW_LEAVE && (s->fence || merge))
        fail(s, step.block, "neither a header nor a loop's continuing part can leave the function");
    Value operand = s->graph->build_block(s->graph->reader, step.block, step.arguments);
    s->b->module->offset = block->offset;
    if (block->ending == FLOW_LEAVE)
        return (Step){0};
    return build_ending(s, step.block, operand, merge, s->places[step.block].first_join);
}

static void build_continuing(Structurer *s, uint32_t header, Value loop)
{
    uint32_t continuing = block_at(s, header)->continuing, fence = s->fence, fence_header = s->fence_header;
    build_block(s->b);
    const Value *parameters = make_parameters(s, continuing ? continuing : header, OP_BLOCK_PARAMETER, NO_VALUE);
    if (!continuing) {
        build_jump(s->b, OP_NEXT, loop, parameters, block_at(s, header)->parameter_count);
        return;
    }
    s->targets[continuing].control = NO_VALUE;
    s->fence = s->b->open.count;
    s->fence_header = header;
    build_steps(s, (Step){continuing, parameters});
    s->fence = fence;
    s->fence_header = fence_header;
}

/* Without a continuing block, a back edge is a `continue` that carries the header's parameters. */
static NOINLINE Step build_loop(Structurer *s, Step step)
{
    const FlowBlock *header = block_at(s, step.block);
    s->b->module->offset = header->offset;
    Value loop = build_control(s->b, OP_LOOP, NO_VALUE);
    build_block(s->b);
    build_jump(s->b, OP_NEXT, loop, step.arguments, header->parameter_count);
    open_target(s, step.block, loop, header->continuing ? OP_NEXT : OP_CONTINUE);
    open_target(s, header->continuing, loop, OP_CONTINUE);
    open_target(s, header->merge, loop, OP_EXIT);
    build_block(s->b);
    step.arguments = make_parameters(s, step.block, OP_BLOCK_PARAMETER, NO_VALUE);
    build_steps(s, build_plain_block(s, step));
    build_continuing(s, step.block, loop);
    s->targets[step.block].control = NO_VALUE;
    return close_construct(s, loop, header->merge);
}

static void build_steps(Structurer *s, Step step)
{
    while (step.block)
        step = block_at(s, step.block)->is_loop ? build_loop(s, step) : build_plain_block(s, step);
}

void flow_build(FlowGraph *graph, Builder *b, uint32_t function, Arena *scratch)
{
    Structurer s = {.graph = graph,
                    .b = b,
                    .scratch = scratch,
                    .places = flow_place_blocks(graph, scratch),
                    .targets = NEW_ZEROED(scratch, Target, graph->blocks.count)};
    if (block_at(&s, ENTRY_BLOCK)->parameter_count)
        fail(&s, ENTRY_BLOCK, "a function's first block cannot have a phi");
    build_steps(&s, (Step){ENTRY_BLOCK, NULL});
    bool has_constructs = op_set_has(&b->function->ops, OP_END);
    builder_finish(b);
    if (has_constructs)
        flow_carry_values(b->module, function, scratch);
}
