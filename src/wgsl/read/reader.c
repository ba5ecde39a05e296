#include "wgsl/read/reader.h"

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
    /* Real shaders make about one instruction for every three tokens. */
    reserve_code(module, r->token_count * 2 / 5);
    array_reserve(r->arena, &r->symbols, r->names.count + 1);
    *array_add(r->arena, &r->symbols) = (Symbol){0};
    read_directives(r);
    read_declarations(r);
    assign_override_ids(r);
    arena_discard(r->arena, r->tokens, r->token_count * sizeof(Token));
    check_uniformity(module, &r->severities);
    arena_release(&scratch);
}
