/* Negates the position's y, or makes its z into 2z - w, wherever a stage hands it on: at each return, or before a
 * geometry shader's each vertex.
 *
 *     return    =>    %p = load @position
 *                     store @position, (construct %p.x, (neg %p.y), %p.zw)
 *                     return
 */
#include "pass/resources.h"

static Value position_output(const Module *module, const EntryPoint *entry)
{
    array_for (const uint32_t, index, &entry->interface) {
        const Global *global = &module->globals.items[*index];
        const TypeInfo *pointer = global_pointer(module, global);
        if (global->varying.builtin == BUILTIN_POSITION && pointer->space == SPACE_OUTPUT &&
            pointer->element == type_vector(TYPE_F32, 4))
            return global->value;
    }
    return NO_VALUE;
}

static Value build_converted(Builder *b, Value position)
{
    Value parts[4];
    for (uint32_t lane = 0; lane < 4; lane++)
        parts[lane] = build_extract(b, position, lane);
    if (b->module->target->flags & WEFT_FLIP_Y)
        parts[1] = build_unary(b, OP_NEG, parts[1]);
    if (b->module->target->flags & WEFT_GL_DEPTH_RANGE)
        parts[2] = build_binary(b, OP_SUB, build_with(b, OP_MUL, parts[2], 2), parts[3]);
    return build_construct(b, type_of(b, position), parts, 4);
}

static void convert_before(Rewriter *w, uint32_t function, Op op, Value position)
{
    Builder *b = &w->b;
    rewrite_begin(w, function);
    while (rewrite_next(w)) {
        if (w->inst.op == op)
            build_store(b, position, build_converted(b, build_load(b, position)));
        rewrite_copy(w);
    }
    rewrite_finish(w);
}

void convert_clip_space(Module *module, Arena *scratch)
{
    Rewriter w = rewriter(module, scratch);
    uint8_t *seen = NEW_ZEROED(scratch, uint8_t, module->functions.count);
    array_for (const EntryPoint, entry, &module->entry_points) {
        Value position = position_output(module, entry);
        Words emitters = {0};
        if (position && entry->stage == STAGE_GEOMETRY)
            module_call_order(module, scratch, entry->function, seen, &emitters);
        else if (position)
            convert_before(&w, entry->function, OP_RETURN, position);
        array_for (const uint32_t, function, &emitters)
            convert_before(&w, *function, OP_EMIT_VERTEX, position);
    }
}
