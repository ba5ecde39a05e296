/* Decides where each block's code goes. One with a single way in goes where that edge is. One with several goes after
 * a construct that ends their nearest common dominator, so that each edge is an exit. */
#include "flow/flow.h"

typedef struct Visit {
    uint32_t block, edges_left;
} Visit;

/* Lists the blocks that can be reached in postorder, and returns how many there are. */
static uint32_t list_postorder(const FlowGraph *graph, FlowPlace *places, uint32_t *list, Arena *scratch)
{
    Visit *path = NEW(scratch, Visit, graph->blocks.count);
    uint32_t depth = 0, count = 0;
    path[depth++] = (Visit){ENTRY_BLOCK, graph->blocks.items[ENTRY_BLOCK].edge_count};
    places[ENTRY_BLOCK].order = 1;
    while (depth) {
        Visit *visit = &path[depth - 1];
        if (!visit->edges_left) {
            list[count++] = path[--depth].block;
            continue;
        }
        /* Taking the last edge first leaves the first one first in the reverse. */
        uint32_t target = graph->edges.items[graph->blocks.items[visit->block].first_edge + --visit->edges_left].target;
        if (!places[target].order) {
            places[target].order = 1;
            path[depth++] = (Visit){target, graph->blocks.items[target].edge_count};
        }
    }
    return count;
}

/* The ancestors are Myers's skew-binary jump pointers. */
static void attach(FlowPlace *places, FlowPlace *place)
{
    const FlowPlace *parent = &places[place->parent], *above = &places[parent->ancestor];
    bool spans_match = parent->depth - above->depth == above->depth - places[above->ancestor].depth;
    place->depth = parent->depth + 1;
    place->ancestor = spans_match ? above->ancestor : place->parent;
}

static uint32_t climb(const FlowPlace *places, uint32_t block, uint32_t depth)
{
    while (places[block].depth > depth)
        block = places[places[block].ancestor].depth >= depth ? places[block].ancestor : places[block].parent;
    return block;
}

static uint32_t common_ancestor(const FlowPlace *places, uint32_t a, uint32_t b)
{
    a = climb(places, a, places[b].depth);
    b = climb(places, b, places[a].depth);
    while (a != b) {
        bool can_leap = places[a].ancestor != places[b].ancestor;
        a = can_leap ? places[a].ancestor : places[a].parent;
        b = can_leap ? places[b].ancestor : places[b].parent;
    }
    return a;
}

/* Returns the block, unless it cannot be reached from the header or an outer header has it already. */
static uint32_t claim(FlowPlace *places, uint32_t header, uint32_t block, Placement placement)
{
    if (places[block].order <= places[header].order || places[block].placement != PLACED_INLINE)
        return NO_BLOCK;
    places[block].placement = placement;
    places[block].parent = header;
    return block;
}

static void place_block(FlowGraph *graph, FlowPlace *places, uint32_t index)
{
    FlowBlock *block = &graph->blocks.items[index];
    FlowPlace *place = &places[index];
    attach(places, place);
    if (place->placement == PLACED_INLINE && place->arrivals > 1)
        place->placement = PLACED_AS_JOIN;
    block->continuing = claim(places, index, block->continuing, PLACED_CONTINUING);
    block->merge = claim(places, index, block->merge, PLACED_AS_MERGE);
    for (uint32_t i = 0; i < block->edge_count; i++) {
        FlowPlace *target = &places[graph->edges.items[block->first_edge + i].target];
        if (target->order <= place->order || target->last_arrival == index || target->placement != PLACED_INLINE)
            continue;
        target->last_arrival = index;
        target->parent = target->arrivals++ ? common_ancestor(places, target->parent, index) : index;
    }
}

FlowPlace *flow_place_blocks(FlowGraph *graph, Arena *scratch)
{
    FlowPlace *places = NEW_ZEROED(scratch, FlowPlace, graph->blocks.count);
    uint32_t *postorder = NEW(scratch, uint32_t, graph->blocks.count);
    uint32_t count = list_postorder(graph, places, postorder, scratch);
    for (uint32_t i = 0; i < count; i++)
        places[postorder[i]].order = count - i;
    for (uint32_t i = count; i-- > 0;)
        place_block(graph, places, postorder[i]);
    for (uint32_t i = 0; i < count; i++) {
        FlowPlace *place = &places[postorder[i]];
        if (place->placement == PLACED_AS_JOIN) {
            place->next_join = places[place->parent].first_join;
            places[place->parent].first_join = postorder[i];
        }
    }
    return places;
}
