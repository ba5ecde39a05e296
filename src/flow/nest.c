/* Builds constructs from a graph's dominator tree. A block with several ways in follows a construct that its edges
 * leave. So does one that a loop's exits reach, so that invocations meet again after the loop.
 *
 *     A -> B, C    B -> D    C -> D    =>    A; if { B; exit } { C; exit }; D
 */
#include "flow/nest.h"

#include "flow/flow.h"

typedef struct Spot {
    uint32_t weight;    /* How many blocks are built as part of it. */
    uint32_t joins[2];  /* Its children that follow a construct: inside its loop, and after it. The last comes first. */
    uint32_t next_join; /* Its sibling before it. */
    bool is_join;
    Region arrival, loop; /* What an edge to it leaves; what a back edge continues. */
} Spot;

typedef struct Nester {
    Nest *nest;
    Registers *registers;
    const LoopPlace *loops;
    const FlowPlace *places;
    Spot *spots;
    Words waiting; /* Joins whose constructs are open, the innermost last. */
    Arena *arena;
} Nester;

enum { INNER_JOINS, OUTER_JOINS };

static void build_tree(Nester *n, uint32_t block);

/* The outermost loop that holds `from` and not `to`. */
static uint32_t loop_left(const LoopPlace *loops, uint32_t from, uint32_t to)
{
    uint32_t left = NO_BLOCK;
    for (uint32_t a = loops[from].loop, b = loops[to].loop; a != b;) {
        if (loops[a].depth >= loops[b].depth) {
            left = a;
            a = loops[a].outer;
        } else {
            b = loops[b].outer;
        }
    }
    return left;
}

static void find_spots(Nester *n)
{
    uint32_t count = n->nest->graph.blocks.count;
    uint32_t *ordered = NEW_ZEROED(n->arena, uint32_t, count), *parents = NEW_ZEROED(n->arena, uint32_t, count);
    for (uint32_t block = ENTRY_BLOCK; block < count; block++)
        ordered[n->places[block].order] = block;
    for (uint32_t order = 2; order < count && ordered[order]; order++) {
        uint32_t block = ordered[order], left = loop_left(n->loops, n->places[block].parent, block);
        parents[order] = left ? left : n->places[block].parent;
        const FlowBlock *above = &n->nest->graph.blocks.items[parents[order]];
        const FlowEdge *edges = &n->nest->graph.edges.items[above->first_edge];
        /* Both edges of a branch can lead to one dispatcher. */
        bool is_twice = above->ending == FLOW_BRANCH && edges[0].target == edges[1].target;
        if (left || is_twice || n->places[block].placement == PLACED_AS_JOIN) {
            uint32_t *list = &n->spots[parents[order]].joins[left ? OUTER_JOINS : INNER_JOINS];
            n->spots[block].is_join = true;
            n->spots[block].next_join = *list;
            *list = block;
        }
    }
    for (uint32_t order = count; --order > 1;)
        n->spots[parents[order]].weight += ++n->spots[ordered[order]].weight;
}

/* Opens a scope for each join of a list but the earliest, which it returns. */
static uint32_t open_scopes(Nester *n, uint32_t join)
{
    for (; join; join = n->spots[join].next_join) {
        words_add(n->arena, &n->waiting, join);
        if (!n->spots[join].next_join)
            break;
        n->spots[join].arrival = region_open(n->registers, OP_SCOPE, NO_VALUE);
    }
    return join;
}

static bool is_back_edge(const Nester *n, uint32_t from, const FlowEdge *edge)
{
    return n->places[edge->target].order <= n->places[from].order;
}

static uint32_t edge_weight(const Nester *n, uint32_t from, const FlowEdge *edge)
{
    const Spot *target = &n->spots[edge->target];
    return is_back_edge(n, from, edge) ? 1 : target->is_join ? 0 : 1 + target->weight;
}

/* Returns the block to build next, unless the edge became a jump. */
static uint32_t follow(Nester *n, uint32_t from, const FlowEdge *edge)
{
    const Spot *target = &n->spots[edge->target];
    if (n->nest->graph.blocks.items[edge->target].ending == FLOW_SWITCH)
        register_set(n->registers, n->nest->label_place, literal_piece((uint32_t)edge->match));
    if (is_back_edge(n, from, edge))
        region_continue(n->registers, target->loop);
    else if (target->is_join)
        region_exit(n->registers, target->arrival);
    else
        return edge->target;
    return NO_BLOCK;
}

/* With no join to wait for, the heavier side follows the `if`, so that a row of early exits does not nest. */
static uint32_t build_branch(Nester *n, uint32_t block, Value condition, uint32_t join)
{
    const FlowEdge *edges = &n->nest->graph.edges.items[n->nest->graph.blocks.items[block].first_edge];
    Region region = n->spots[join].arrival = region_open(n->registers, OP_IF, condition);
    uint32_t heavier = edge_weight(n, block, &edges[1]) >= edge_weight(n, block, &edges[0]);
    for (uint32_t side = 0; side < 2; side++) {
        if (side)
            region_block(n->registers, region, NULL, 0, false);
        if (join || side != heavier)
            build_tree(n, follow(n, block, &edges[side]));
    }
    if (join)
        return NO_BLOCK;
    region_close(n->registers, region);
    return follow(n, block, &edges[heavier]);
}

static void build_dispatcher(Nester *n, uint32_t block, uint32_t join)
{
    const FlowBlock *dispatcher = &n->nest->graph.blocks.items[block];
    Piece label = register_get(n->registers, n->nest->label_place);
    Value selector = pieces_value(n->registers, &label, 1, TYPE_U32);
    Region region = n->spots[join].arrival = region_open(n->registers, OP_SWITCH, selector);
    for (uint32_t i = 0; i < dispatcher->edge_count; i++) {
        const FlowEdge *edge = &n->nest->graph.edges.items[dispatcher->first_edge + i];
        Value match = constant_u32(n->registers->b->module, (uint32_t)edge->match);
        bool is_last = i + 1 == dispatcher->edge_count;
        region_block(n->registers, region, &match, !is_last, is_last);
        build_tree(n, follow(n, block, edge));
    }
    if (!join)
        region_close(n->registers, region);
}

/* Builds a block and its ending. Returns the block that goes on from there, if one does. */
static uint32_t build_ending(Nester *n, uint32_t index)
{
    const FlowBlock *block = &n->nest->graph.blocks.items[index];
    Value condition = block->ending == FLOW_SWITCH ? NO_VALUE : n->nest->build_block(n->nest->reader, index);
    /* Only a block with several edges has joins inside its loop. */
    uint32_t join = open_scopes(n, n->spots[index].joins[INNER_JOINS]);
    switch (block->ending) {
    case FLOW_JUMP: return follow(n, index, &n->nest->graph.edges.items[block->first_edge]);
    case FLOW_BRANCH: return build_branch(n, index, condition, join);
    case FLOW_SWITCH: build_dispatcher(n, index, join); return NO_BLOCK;
    default: return NO_BLOCK;
    }
}

/* Closes the constructs that were opened since `base` were waiting, up to the first whose join is to be built. */
static uint32_t next_join(Nester *n, uint32_t base)
{
    if (n->waiting.count == base)
        return NO_BLOCK;
    uint32_t join = n->waiting.items[--n->waiting.count];
    region_close(n->registers, n->spots[join].arrival);
    return join;
}

static void build_loop(Nester *n, uint32_t header)
{
    Nest *nest = n->nest;
    uint32_t join = open_scopes(n, n->spots[header].joins[OUTER_JOINS]), base = n->waiting.count;
    loop_will_set(n->registers, nest->label_place);
    if (nest->graph.blocks.items[header].ending != FLOW_SWITCH)
        nest->list_writes(nest->reader, header);
    array_for (const uint32_t, member, &n->loops[header].members)
        nest->list_writes(nest->reader, *member);
    Region loop = n->spots[header].loop = n->spots[join].arrival = region_open_loop(n->registers);
    build_tree(n, build_ending(n, header));
    for (uint32_t block; (block = next_join(n, base));)
        build_tree(n, block);
    if (!join)
        region_close(n->registers, loop);
}

/* This recurses only inside a construct that it has opened, so the builder's limit on nesting bounds it. */
static void build_tree(Nester *n, uint32_t block)
{
    uint32_t base = n->waiting.count;
    while (block) {
        uint32_t next = NO_BLOCK;
        if (n->nest->graph.blocks.items[block].is_loop)
            build_loop(n, block);
        else
            next = build_ending(n, block);
        block = next ? next : next_join(n, base);
    }
}

void nest_build(Nest *nest, Arena *scratch)
{
    Nester n = {.nest = nest, .registers = nest->registers, .arena = scratch};
    n.loops = flow_find_loops(&nest->graph, nest->registers->b->module, scratch);
    n.places = flow_place_blocks(&nest->graph, scratch);
    n.spots = NEW_ZEROED(scratch, Spot, nest->graph.blocks.count);
    find_spots(&n);
    build_tree(&n, ENTRY_BLOCK);
}
