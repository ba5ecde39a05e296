/* Types, and the structs that they need. */
#include "wgsl/write/writer.h"

static char scalar_suffix(Printer *p, Type type)
{
    switch (type_scalar(type)) {
    case TYPE_BOOL: return 0;
    case TYPE_I32: return 'i';
    case TYPE_U32: return 'u';
    case TYPE_F32: return 'f';
    case TYPE_F16: writer_of(p)->needs |= NEEDS_F16; return 'h';
    default:
        fail_unsupported(p->module, job_format(p->module->job, "%u-bit %s", type_width(type),
                                               type_in(type, CLASS_FLOAT) ? "floats" : "integers"));
    }
}

/* A type that is only ever a value may have had a layout that WGSL cannot say, and does not need it. */
static bool has_own_layout(Printer *p, Type type)
{
    return layout_fits(p->module, type, writer_of(p)->fits);
}

bool has_padded_elements(Printer *p, Type array)
{
    const TypeInfo *info = type_info(p->module, array);
    return info->kind == KIND_ARRAY && info->stride > type_natural_stride(p->module, info->element) &&
           has_own_layout(p, array);
}

/* Names a struct, or an array's padded element, and queues its declaration. */
static const TypeNames *named_type(Printer *p, Type type)
{
    TypeNames *names = type_names(p, type);
    if (names->name)
        return names;
    const TypeInfo *info = type_info(p->module, type);
    words_add(p->arena, &writer_of(p)->pending_types, type);
    if (info->kind != KIND_STRUCT) {
        names->name = claim_name(&p->namer, SCOPE_MODULE, info->name, "Padded");
        return names;
    }
    name_struct(p, type);
    if (!info->count || info->members->offset)
        names->members[info->count] = claim_name(&p->namer, SCOPE_MEMBERS | type, NO_NAME, "filler");
    return names;
}

void put_member(Printer *p, Type type, uint32_t index)
{
    text_char(&p->out, '.');
    if (type_is_basic(type))
        text_char(&p->out, "xyzw"[index]);
    else
        put_name(p, named_type(p, type)->members[index]);
}

static void put_array_type(Printer *p, Type type, const TypeInfo *info)
{
    put(p, "array<");
    if (has_padded_elements(p, type))
        put_name(p, named_type(p, type)->name);
    else
        put_type(p, info->element);
    if (info->count)
        put_number(p, ", ", info->count);
    if (info->length) {
        put(p, ", ");
        put_module_value(p, info->length, BINDS_PRIMARY);
    }
    put(p, ">");
}

static void put_handle_type(Printer *p, const TypeInfo *info)
{
    const Word *word = handle_word(info);
    if (!word)
        fail_unsupported(p->module, "this kind of image");
    put(p, word->spelling);
    if (info->kind == KIND_SAMPLER || info->flags & (IMAGE_DEPTH | IMAGE_EXTERNAL))
        return;
    put(p, "<");
    if (info->flags & IMAGE_STORAGE) {
        put(p, format_names[info->format]);
        put(p, ", ");
    }
    put(p, info->flags & IMAGE_STORAGE ? access_names[info->access] : scalar_names[info->element / 4]);
    put(p, ">");
}

void put_type(Printer *p, Type type)
{
    const TypeInfo *info = type_info(p->module, type);
    switch (info->kind) {
    case KIND_SCALAR:
        scalar_suffix(p, type);
        put(p, scalar_names[type / 4]);
        return;
    case KIND_VECTOR: {
        char name[] = {'v', 'e', 'c', (char)('0' + info->count), scalar_suffix(p, type)};
        text_bytes(&p->out, name, name[4] ? 5 : 4);
        put(p, name[4] ? "" : "<bool>");
        return;
    }
    case KIND_MATRIX:
        put_number(p, "mat", info->count);
        put_number(p, "x", type_lanes(info->element));
        text_char(&p->out, scalar_suffix(p, info->element));
        return;
    case KIND_ARRAY: put_array_type(p, type, info); return;
    case KIND_STRUCT: put_name(p, named_type(p, type)->name); return;
    case KIND_IMAGE:
    case KIND_SAMPLER: put_handle_type(p, info); return;
    default:
        if (info->kind == KIND_POINTER && info->space != SPACE_FUNCTION)
            fail_unsupported(p->module, "buffer addresses");
        put(p, info->kind == KIND_ATOMIC ? "atomic<" : "ptr<function, ");
        put_type(p, info->element);
        put(p, ">");
    }
}

static void put_member_declaration(Printer *p, Name name, Type type, uint64_t size)
{
    if (size) {
        put_number(p, "@size(", size);
        put(p, ") ");
    }
    put_name(p, name);
    put(p, ": ");
    put_type(p, type);
    put(p, ",\n");
}

static bool has_filler(Printer *p, Type type)
{
    const TypeInfo *info = type_info(p->module, type);
    return !info->count || (info->members->offset && has_own_layout(p, type));
}

static void put_struct_members(Printer *p, Type type)
{
    Module *module = p->module;
    TypeInfo info = *type_info(module, type);
    const Name *names = named_type(p, type)->members;
    bool is_laid_out = has_own_layout(p, type);
    uint32_t natural_align = 1;
    for (uint32_t i = 0; i < info.count; i++)
        natural_align = max_u32(natural_align, type_info(module, info.members[i].type)->align);
    put(p, "  ");
    if (is_laid_out && info.align > natural_align) {
        put_number(p, "@align(", info.align);
        put(p, ") ");
    }
    if (has_filler(p, type))
        put_member_declaration(p, names[info.count], TYPE_U32, info.count ? info.members->offset : 0);
    for (uint32_t i = 0; i < info.count; i++) {
        const TypeInfo *member = type_info(module, info.members[i].type);
        bool is_last = i + 1 == info.count;
        uint64_t start = info.members[i].offset, next = is_last ? info.size : info.members[i + 1].offset;
        uint32_t next_align = is_last ? info.align : type_info(module, info.members[i + 1].type)->align;
        bool has_gap =
            is_laid_out && round_up(start + member->size, next_align) < next && !(member->holds & HOLDS_RUNTIME_ARRAY);
        put(p, i || has_filler(p, type) ? "  " : "");
        put_member_declaration(p, names[i], info.members[i].type, has_gap ? next - start : 0);
    }
}

void put_type_declaration(Printer *p, Type type)
{
    TypeInfo info = *type_info(p->module, type);
    put(p, "struct ");
    put_name(p, named_type(p, type)->name);
    put(p, " {\n");
    if (info.kind == KIND_STRUCT) {
        put_struct_members(p, type);
    } else {
        put(p, "  ");
        put_member_declaration(p, module_intern(p->module, "element"), info.element, info.stride);
    }
    put(p, "}\n\n");
}

void put_construction(Printer *p, Type type, const Value *parts, uint32_t count)
{
    bool is_padded = !type_is_basic(type) && has_padded_elements(p, type);
    put_type(p, type);
    put(p, type_kind(p->module, type) == KIND_STRUCT && has_filler(p, type) ? "(0, " : "(");
    for (uint32_t i = 0; i < count; i++) {
        put_comma(p, i);
        if (is_padded) {
            put_name(p, named_type(p, type)->name);
            put(p, "(");
        }
        put_value(p, parts[i], argument_place(i, count));
        put(p, is_padded ? ")" : "");
    }
    put(p, ")");
}
