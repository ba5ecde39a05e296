/* Finds the C++ declaration that puts every part of a buffer at its offset.
 *
 *     struct { vec3 a at 0; float b at 12; float c[2] at 16, stride 16; }
 *         =>    struct { packed_float3 a; float b; array<struct { float element; char[12]; }, 2> c; }
 *
 * What a part may be depends on where it is: on the alignment that it can count on, and on the room before the next. */
#include "msl/writer.h"

enum { WIDEST_ALIGNMENT = 32, NO_DECLARATION = UINT32_MAX };

uint32_t declared_size(const Module *module, Type declared)
{
    const TypeInfo *info = type_info(module, declared);
    return info->kind == KIND_VECTOR ? info->align : info->size;
}

uint32_t declared_alignment(const Module *module, Type declared)
{
    const TypeInfo *info = type_info(module, declared);
    while (info->kind == KIND_ARRAY)
        info = type_info(module, info->element);
    return info->kind == KIND_ATOMIC ? type_width(info->element) / 8 : info->align;
}

bool is_element_wrapper(const Layouts *l, Type type)
{
    return map_get(&l->made, 0, type);
}

static uint32_t alignment_at(uint32_t alignment, uint32_t offset)
{
    return BIT(lowest_bit(alignment | offset));
}

static Type fit(Layouts *l, Type type, uint32_t alignment, uint32_t room);

static Type wrap_element(Layouts *l, Type element, uint32_t stride)
{
    Module *module = l->module;
    Type wrapper = map_get(&l->made, element | VALUE_LOCAL, stride);
    if (wrapper)
        return wrapper;
    Member *member = NEW(module->arena, Member, 1);
    *member = (Member){.name = module_intern(module, "element"), .type = element};
    wrapper =
        type_struct(module, module_intern(module, "Padded"), member, 1, stride, declared_alignment(module, element));
    map_set(l->arena, &l->made, element | VALUE_LOCAL, stride, wrapper);
    map_set(l->arena, &l->made, 0, wrapper, true);
    return wrapper;
}

static Type fit_array(Layouts *l, TypeInfo array, uint32_t alignment)
{
    Type element = fit(l, array.element, alignment_at(alignment, array.stride), array.stride);
    if (!element || !array.stride)
        return TYPE_VOID;
    array.element = declared_size(l->module, element) < array.stride ? wrap_element(l, element, array.stride) : element;
    return type_intern(l->module, array);
}

/* A struct that C++ lays out rightly by itself stays what it is. An empty member is left out. */
static Type fit_members(Layouts *l, Type type, uint32_t alignment, uint32_t room)
{
    Module *module = l->module;
    TypeInfo info = *type_info(module, type);
    Member *members = NEW_COPY(module->arena, Member, info.members, info.count);
    uint32_t end = 0, align = 1;
    bool is_plain = true;
    spend_budget(module, info.count / 4);
    for (Member *member = members; member < members + info.count; member++) {
        Type original = member->type;
        uint32_t limit = member + 1 < members + info.count ? member[1].offset : room;
        if (!type_info(module, original)->size) {
            member->type = TYPE_VOID;
            is_plain = false;
            continue;
        }
        limit = type_holds(module, original, HOLDS_RUNTIME_ARRAY) ? UINT32_MAX : min_u32(limit, room);
        if (member->offset < end || limit < member->offset ||
            !(member->type = fit(l, original, alignment_at(alignment, member->offset), limit - member->offset)))
            return TYPE_VOID;
        uint32_t own = declared_alignment(module, member->type);
        is_plain &= member->type == original && member->offset == round_up(end, own);
        end = member->offset + declared_size(module, member->type);
        align = max_u32(align, own);
    }
    /* Its own padding is part of it if there is room, which spares an array's elements a wrapper. */
    uint32_t size = max_u32((uint32_t)round_up(end, align), room / align * align);
    if (size > room && !(info.holds & HOLDS_RUNTIME_ARRAY))
        return align > 1 ? fit(l, type, align / 2, room) : TYPE_VOID;
    is_plain &= size == info.size && size == round_up(end, align) && align == info.align;
    return is_plain && !(info.holds & HOLDS_RUNTIME_ARRAY)
               ? type
               : type_struct(module, info.name, members, info.count, size, align);
}

static Type fit_struct(Layouts *l, Type type, uint32_t alignment, uint32_t room)
{
    uint32_t key = type << 3 | lowest_bit(alignment);
    Type known = map_get(&l->made, key, room);
    if (!known) {
        known = fit_members(l, type, alignment, room);
        map_set(l->arena, &l->made, key, room, known ? known : NO_DECLARATION);
    }
    return known == NO_DECLARATION ? TYPE_VOID : known;
}

static Type fit(Layouts *l, Type type, uint32_t alignment, uint32_t room)
{
    TypeInfo info = *type_info(l->module, type);
    if (info.kind == KIND_STRUCT)
        return info.size ? fit_struct(l, type, min_u32(alignment, info.align), min_u32(room, info.size)) : type;
    if (info.size > room || info.holds & HOLDS_BOOL || info.kind > KIND_STRUCT)
        return TYPE_VOID;
    if (info.kind == KIND_ARRAY)
        return fit_array(l, info, alignment);
    if (info.align <= alignment && declared_size(l->module, type) <= room)
        return type;
    bool can_pack = info.kind == KIND_VECTOR && info.stride <= alignment;
    return can_pack ? type_intern(l->module, (TypeInfo){.kind = KIND_ATOMIC, .element = type}) : TYPE_VOID;
}

/* A buffer's start is well aligned. An address need only suit the scalars that it leads to. */
Type declared_type(Layouts *l, Type type, Space space)
{
    Type declared = TYPE_VOID;
    for (uint32_t alignment = space == SPACE_DEVICE ? 1 : WIDEST_ALIGNMENT; !declared && alignment <= WIDEST_ALIGNMENT;
         alignment *= 2)
        declared = fit(l, type, alignment, type_info(l->module, type)->size);
    return declared;
}
