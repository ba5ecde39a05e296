/* Finds loops as strongly connected components: those of the graph, then those of each without its header.
 *
 *     A -> B <-> C <- A    =>    A -> D -> B, C    with B -> D and C -> D
 */
#include "base/limits.h"
#include "flow/flow.h"

typedef struct Node {
    uint32_t number, lowest; /* Tarjan's. */
    uint32_t next_edge;
    uint32_t component; /* Its index among this round's, plus one, if it is in a cycle. */
    bool is_pending, is_entry;
} Node;

typedef struct Component {
    Words members, entries;
    uint32_t header;
} Component;

typedef struct Finder {
    FlowGraph *graph;
    Module *module;
    Arena *arena;
    LoopPlace *places;
    Node *nodes;
    uint32_t loop, visited;
    Words path, pending, headers;
    ARRAY(Component) components;
} Finder;

static FlowEdge *edge_of(const Finder *f, uint32_t block, uint32_t index)
{
    return &f->graph->edges.items[f->graph->blocks.items[block].first_edge + index];
}

static bool is_inside(const Finder *f, uint32_t block)
{
    return f->places[block].loop == f->loop && block != f->loop;
}

static void enter(Finder *f, uint32_t block)
{
    f->visited++;
    f->nodes[block] = (Node){.number = f->visited, .lowest = f->visited, .is_pending = true};
    words_add(f->arena, &f->path, block);
    words_add(f->arena, &f->pending, block);
}

static void take_component(Finder *f, uint32_t root)
{
    bool is_cycle = *array_last(&f->pending) != root;
    for (uint32_t i = 0; i < f->graph->blocks.items[root].edge_count; i++)
        is_cycle |= edge_of(f, root, i)->target == root;
    if (is_cycle)
        *array_add(f->arena, &f->components) = (Component){0};
    for (uint32_t block = NO_BLOCK; block != root;) {
        block = f->pending.items[--f->pending.count];
        f->nodes[block].is_pending = false;
        if (is_cycle) {
            f->nodes[block].component = f->components.count;
            words_add(f->arena, &array_last(&f->components)->members, block);
        }
    }
}

static void search_from(Finder *f, uint32_t start)
{
    for (enter(f, start); f->path.count;) {
        uint32_t block = *array_last(&f->path);
        Node *node = &f->nodes[block];
        if (node->next_edge < f->graph->blocks.items[block].edge_count) {
            uint32_t target = edge_of(f, block, node->next_edge++)->target;
            if (is_inside(f, target) && !f->nodes[target].number)
                enter(f, target);
            else if (is_inside(f, target) && f->nodes[target].is_pending)
                node->lowest = min_u32(node->lowest, f->nodes[target].number);
            continue;
        }
        if (--f->path.count) {
            Node *above = &f->nodes[*array_last(&f->path)];
            above->lowest = min_u32(above->lowest, node->lowest);
        }
        if (node->lowest == node->number)
            take_component(f, block);
    }
}

static Component *component_of(const Finder *f, uint32_t block)
{
    return is_inside(f, block) && f->nodes[block].component ? &f->components.items[f->nodes[block].component - 1]
                                                            : NULL;
}

static void note_entries(Finder *f, uint32_t block)
{
    for (uint32_t i = 0; i < f->graph->blocks.items[block].edge_count; i++) {
        uint32_t target = edge_of(f, block, i)->target;
        Component *component = component_of(f, target);
        if (component && component != component_of(f, block) && !f->nodes[target].is_entry) {
            f->nodes[target].is_entry = true;
            words_add(f->arena, &component->entries, target);
        }
    }
}

static uint32_t add_dispatcher(Finder *f, const Words *entries)
{
    FlowGraph *graph = f->graph;
    if (entries->count > LIMIT_CASES)
        job_fail(f->module->job, WEFT_LIMIT, graph->blocks.items[entries->items[0]].offset,
                 "a loop has more than %d entries", LIMIT_CASES);
    uint32_t offset = graph->blocks.items[entries->items[0]].offset;
    *array_add(f->arena, &graph->blocks) = (FlowBlock){
        .ending = FLOW_SWITCH, .offset = offset, .first_edge = graph->edges.count, .edge_count = entries->count};
    array_for (const uint32_t, entry, entries)
        *array_add(f->arena, &graph->edges) = (FlowEdge){*entry, *entry};
    return graph->blocks.count - 1;
}

static void redirect_edges(Finder *f, uint32_t block)
{
    for (uint32_t i = 0; i < f->graph->blocks.items[block].edge_count; i++) {
        FlowEdge *edge = edge_of(f, block, i);
        const Component *component = component_of(f, edge->target);
        if (component && component->entries.count > 1 && f->nodes[edge->target].is_entry)
            *edge = (FlowEdge){edge->target, component->header};
    }
}

static void add_loop(Finder *f, const Component *component)
{
    LoopPlace *header = &f->places[component->header];
    *header = (LoopPlace){component->header, f->loop, f->places[f->loop].depth + 1, {0}};
    f->graph->blocks.items[component->header].is_loop = true;
    array_for (const uint32_t, member, &component->members)
        if (*member != component->header) {
            f->places[*member].loop = component->header;
            words_add(f->arena, &header->members, *member);
        }
    words_add(f->arena, &f->headers, component->header);
}

static void split_loop(Finder *f)
{
    const Words members = f->places[f->loop].members;
    spend_budget(f->module, members.count);
    f->components.count = 0;
    array_for (const uint32_t, member, &members)
        f->nodes[*member] = (Node){0};
    array_for (const uint32_t, member, &members)
        if (!f->nodes[*member].number)
            search_from(f, *member);
    note_entries(f, f->loop);
    array_for (const uint32_t, member, &members)
        note_entries(f, *member);
    array_for (Component, component, &f->components)
        component->header =
            component->entries.count > 1 ? add_dispatcher(f, &component->entries) : component->entries.items[0];
    array_for (const uint32_t, member, &members)
        redirect_edges(f, *member);
    redirect_edges(f, f->loop);
    array_for (const Component, component, &f->components)
        add_loop(f, component);
}

LoopPlace *flow_find_loops(FlowGraph *graph, Module *module, Arena *scratch)
{
    /* A dispatcher has two entries or more, and a block is an entry of only one. */
    uint32_t most = graph->blocks.count + graph->blocks.count / 2;
    Finder f = {graph, module, scratch, NEW_ZEROED(scratch, LoopPlace, most), .nodes = NEW_ZEROED(scratch, Node, most)};
    for (uint32_t block = ENTRY_BLOCK; block < graph->blocks.count; block++)
        words_add(scratch, &f.places[NO_BLOCK].members, block);
    for (words_add(scratch, &f.headers, NO_BLOCK); f.headers.count;) {
        f.loop = f.headers.items[--f.headers.count];
        split_loop(&f);
    }
    return f.places;
}
