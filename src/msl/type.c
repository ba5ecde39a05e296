/* Arrays, textures and packed vectors as MSL spells them, and the members of a struct with their padding. */
#include "msl/writer.h"

bool is_depth_texture(const TypeInfo *image)
{
    return (image->flags & (IMAGE_DEPTH | IMAGE_STORAGE)) == IMAGE_DEPTH && image->element == TYPE_F32 &&
           (image->dimension == DIM_2D || image->dimension == DIM_CUBE);
}

static void put_texture_type(CWriter *c, TypeInfo image)
{
    static const char *const dimensions[DIM_COUNT] = {"1d", "2d", "3d", "cube", "_buffer", "2d"};
    Printer *p = &c->p;
    bool is_multisampled = image.flags & IMAGE_MULTISAMPLED;
    if (is_multisampled && (image.access & ACCESS_WRITE || dimensions[image.dimension][0] != '2'))
        c_unsupported(c, image.access & ACCESS_WRITE ? "writes to a multisampled image"
                                                     : "a multisampled image that is not 2D");
    require_features(msl_writer(c), is_multisampled && image.flags & IMAGE_ARRAYED ? NEEDS(MS_ARRAYS) : 0);
    put(p, is_depth_texture(&image) ? "depth" : "texture");
    put(p, dimensions[image.dimension]);
    put(p, is_multisampled ? "_ms" : "");
    put(p, image.flags & IMAGE_ARRAYED ? "_array<" : "<");
    c_put_type(c, image.element);
    if (image.flags & IMAGE_STORAGE || image.dimension == DIM_BUFFER) {
        put(p, ", access::");
        put(p, access_names[image.access ? image.access : ACCESS_READ]);
    }
    put(p, ">");
}

void msl_put_type(CWriter *c, Type type)
{
    Printer *p = &c->p;
    TypeInfo info = *type_info(p->module, type);
    switch (info.kind) {
    case KIND_ARRAY:
        if (info.holds & HOLDS_HANDLE && type_kind(p->module, info.element) == KIND_ARRAY)
            c_unsupported(c, "an array of arrays of descriptors");
        put(p, "array<");
        c_put_type(c, info.element);
        put_number(p, ", ", max_u32(info.count, 1));
        put(p, ">");
        return;
    case KIND_ATOMIC:
        put(p, "packed_");
        c_put_type(c, info.element);
        return;
    case KIND_IMAGE: put_texture_type(c, info); return;
    case KIND_SAMPLER: put(p, "sampler"); return;
    default: c_unsupported(c, "a pointer as a value");
    }
}

/* No name from a shader starts with an underscore and a digit. */
static void put_padding(Printer *p, uint32_t end, uint32_t next, uint32_t alignment)
{
    if (round_up(end, alignment) >= next)
        return;
    start_line(p);
    put_number(p, "char _", end);
    put_number(p, "_padding[", next - end);
    put(p, "];\n");
}

/* A member would hide a struct of the same name from those that follow it. */
static void rename_hiding_members(CWriter *c, Type type)
{
    Printer *p = &c->p;
    TypeInfo info = *type_info(p->module, type);
    Map structs = {0};
    for (uint32_t i = 0; i < info.count; i++) {
        Type part = info.members[i].type;
        while (type_kind(p->module, part) == KIND_ARRAY)
            part = type_part(p->module, part, 0);
        if (type_kind(p->module, part) == KIND_STRUCT)
            map_set(p->arena, &structs, c_struct(c, part)->name, 0, true);
    }
    Name *names = type_names(p, type)->members;
    for (uint32_t i = 0; structs.entries.count && i < info.count; i++)
        while (map_get(&structs, names[i], 0))
            names[i] = claim_name(&p->namer, SCOPE_MODULE, names[i], NULL);
}

void msl_put_members(CWriter *c, Type type)
{
    rename_hiding_members(c, type);
    Printer *p = &c->p;
    TypeInfo info = *type_info(p->module, type);
    bool is_for_memory = type >= msl_writer(c)->first_layout;
    uint32_t end = 0;
    for (uint32_t i = 0; i < info.count; i++) {
        Member member = info.members[i];
        TypeInfo part = *type_info(p->module, member.type);
        bool is_endless = part.kind == KIND_ARRAY && !part.count;
        if (!member.type)
            continue;
        if (is_for_memory)
            put_padding(p, end, member.offset, declared_alignment(p->module, member.type));
        start_line(p);
        c_put_declarator(c, is_endless ? part.element : member.type, type_names(p, type)->members[i]);
        put(p, is_endless ? "[1];\n" : ";\n");
        end = member.offset + declared_size(p->module, member.type);
    }
    if (is_for_memory && !(info.holds & HOLDS_RUNTIME_ARRAY))
        put_padding(p, end, info.size, info.align);
}

void put_address_space(Printer *p, const TypeInfo *pointer)
{
    if (pointer->space == SPACE_STORAGE || pointer->space == SPACE_DEVICE)
        put(p, pointer->access & ACCESS_WRITE ? "device " : "const device ");
    else
        put(p, space_has_layout(pointer->space)    ? "constant "
               : pointer->space == SPACE_WORKGROUP ? "threadgroup "
                                                   : "thread ");
}
