/* Negates the position's y wherever a stage hands it on: at each return, or before a geometry shader's each vertex.
 *
 *     return    =>    %p = load @position
 *                     store @position, (construct %p.x, (neg %p.y), %p.zw)
 *                     return
 */
#include "pass/resources.h"

enum { SWIZZLE_ZW = SWIZZLE_IDENTITY >> 4 };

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

static void flip_before(Rewriter *w, uint32_t function, Op op, Value position)
{
    Builder *b = &w->b;
    rewrite_begin(w, function);
    while (rewrite_next(w)) {
        if (w->inst.op == op) {
            Value value = build_load(b, position), parts[3];
            parts[0] = build_extract(b, value, 0);
            parts[1] = build_unary(b, OP_NEG, build_extract(b, value, 1));
            parts[2] = build_swizzle(b, value, SWIZZLE_ZW, 2);
            build_store(b, position, build_construct(b, type_of(b, value), parts, 3));
        }
        rewrite_copy(w);
    }
    rewrite_finish(w);
}

void flip_y(Module *module, Arena *scratch)
{
    Rewriter w = rewriter(module, scratch);
    uint8_t *seen = NEW_ZEROED(scratch, uint8_t, module->functions.count);
    array_for (const EntryPoint, entry, &module->entry_points) {
        Value position = position_output(module, entry);
        Words emitters = {0};
        if (position && entry->stage == STAGE_GEOMETRY)
            module_call_order(module, scratch, entry->function, seen, &emitters);
        else if (position)
            flip_before(&w, entry->function, OP_RETURN, position);
        array_for (const uint32_t, function, &emitters)
            flip_before(&w, *function, OP_EMIT_VERTEX, position);
    }
}
