#include "wgsl/read/reader.h"

/* Gives back the part of `room` that no function took. */
static void return_spare_code(Module *module, const Insts *room)
{
    Insts spare = module->spare_code;
    if (!spare.capacity || spare.items + spare.capacity != room->items + room->capacity ||
        spare.capacity * sizeof(Inst) < LARGE_ALLOCATION)
        return;
    module->spare_code = (Insts){0};
    arena_trim(module->arena, room->items, room->capacity * sizeof(Inst),
               (room->capacity - spare.capacity) * sizeof(Inst));
}

void wgsl_read(Module *module, const Vocabulary *vocabulary)
{
    Arena scratch = arena_open(module->job);
    Reader reader = {
        .job = module->job,
        .module = module,
        .arena = &scratch,
        .b = {.module = module, .is_literal = true},
        .vocabulary = vocabulary,
    };
    Reader *r = &reader;
    module->is_webgpu = module->points_have_unit_size = module->has_only_near_exits = true;
    lex(r);
    /* Real shaders make one instruction for every three tokens, and dense ones twice as many. */
    reserve_code(module, r->token_count / 3 * 2);
    Insts room = module->spare_code;
    array_reserve(r->arena, &r->symbols, r->names.count + 1);
    *array_add(r->arena, &r->symbols) = (Symbol){0};
    read_directives(r);
    read_declarations(r);
    assign_override_ids(r);
    arena_discard(r->arena, r->tokens, r->token_count * sizeof(Token));
    return_spare_code(module, &room);
    arena_discard_outgrown(module->arena);
    check_uniformity(module, &r->marks);
    arena_release(&scratch);
}
