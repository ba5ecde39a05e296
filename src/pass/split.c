#include "pass/split.h"

enum { LARGEST_UNROLLED = 64 };

static bool needs_loop(const TypeInfo *info)
{
    return info->kind == KIND_ARRAY && info->count != 1 && (!info->count || info->size > LARGEST_UNROLLED);
}

Value build_length(Builder *b, Type type, Value pointer)
{
    const TypeInfo *info = type_info(b->module, type);
    if (info->count)
        return constant_u32(b->module, info->count);
    return info->length ? build_bitcast(b, TYPE_U32, info->length)
                        : emit(b, OP_ARRAY_LENGTH, 0, TYPE_U32, 0, &pointer, 1);
}

Value build_clamped_index(Builder *b, Value index, Value length)
{
    Value last = build_with(b, OP_SUB, length, 1);
    return build_binary(b, OP_MIN, build_convert(b, TYPE_U32, index), last);
}

static Value start_element_loop(Builder *b, Type array)
{
    return build_counted_loop(b, constant_u32(b->module, 0), build_length(b, array, NO_VALUE));
}

Value split_load(const Splitter *s, const Place *place)
{
    Builder *b = s->b;
    if (s->is_whole(s, place, false))
        return s->load(s, place);
    if (needs_loop(type_info(b->module, place->type))) {
        Value copy = add_variable(b, NO_NAME, place->type), index = start_element_loop(b, place->type);
        Place element = s->part(s, place, index);
        Value value = split_load(s, &element);
        build_store(b, build_access(b, copy, index, 0), value);
        build_end_counted_loop(b, index, constant_u32(b->module, 1));
        return build_load(b, copy);
    }
    uint32_t count = type_info(b->module, place->type)->count;
    Value few[4];
    Value *parts = count <= COUNT_OF(few) ? few : NEW(b->module->arena, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        Place part = s->part(s, place, constant_u32(b->module, i));
        parts[i] = split_load(s, &part);
    }
    builder_check_budget(b);
    return build(b, OP_CONSTRUCT, 0, place->type, 0, parts, count);
}

void split_store(const Splitter *s, const Place *place, Value value)
{
    Builder *b = s->b;
    TypeInfo info = *type_info(b->module, place->type);
    if (s->is_whole(s, place, true)) {
        s->store(s, place, value);
    } else if (needs_loop(&info)) {
        Value copy = is_zero_constant(b->module, value) ? NO_VALUE : add_variable(b, NO_NAME, place->type);
        if (copy)
            build_store(b, copy, value);
        Value index = start_element_loop(b, place->type);
        Place element = s->part(s, place, index);
        split_store(s, &element,
                    copy ? build_load(b, build_access(b, copy, index, 0)) : constant_zero(b->module, info.element));
        build_end_counted_loop(b, index, constant_u32(b->module, 1));
    } else {
        for (uint32_t i = 0; i < info.count; i++) {
            Place part = s->part(s, place, constant_u32(b->module, i));
            split_store(s, &part, build_extract(b, value, i));
        }
        builder_check_budget(b);
    }
}

static bool pointer_is_whole(const Splitter *s, const Place *place, bool is_store)
{
    const TypeInfo *info = type_info(s->b->module, place->type);
    if (info->kind == KIND_MATRIX)
        return !is_store || type_lanes(info->element) != 3;
    return info->kind != KIND_ARRAY && info->kind != KIND_STRUCT;
}

static Place pointer_part(const Splitter *s, const Place *place, Value index)
{
    Value pointer = build_access(s->b, place->pointer, index, 0);
    return (Place){.type = pointee_of(s->b, pointer), .pointer = pointer};
}

static Value pointer_load(const Splitter *s, const Place *place)
{
    return build_load(s->b, place->pointer);
}

static void pointer_store(const Splitter *s, const Place *place, Value value)
{
    build_store(s->b, place->pointer, value);
}

Splitter buffer_splitter(Builder *b)
{
    return (Splitter){b, pointer_is_whole, pointer_part, pointer_load, pointer_store};
}
