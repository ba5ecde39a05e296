/* Buffers. Storage is addressed by the byte. A constant buffer keeps its types wherever HLSL can give them the
 * source's offsets: as one struct if its own rules of packing do that, and otherwise member by member, each with a
 * `packoffset`. What is left is flattened into rows. */
#include "hlsl/writer.h"

enum { ROW_BYTES = 16, MOST_ROWS = 4096 };

/* Up to the end of its last number. HLSL may put the next member straight after that. */
static uint32_t packed_size(const Module *module, Type type, const Member *member)
{
    const TypeInfo *info = type_info(module, type);
    if (info->kind == KIND_STRUCT) {
        const Member *last = &info->members[info->count - 1];
        return last->offset + packed_size(module, last->type, last);
    }
    if (info->kind == KIND_ARRAY)
        return (info->count - 1) * info->stride + packed_size(module, info->element, member);
    if (info->kind != KIND_MATRIX)
        return 4 * type_lanes(type);
    uint32_t lanes = type_lanes(info->element);
    return member->is_row_major ? (lanes - 1) * ROW_BYTES + 4 * info->count : (info->count - 1) * ROW_BYTES + 4 * lanes;
}

static uint64_t packed_offset(uint64_t free_from, Type type)
{
    bool stays_in_row = type_is_basic(type) && free_from % ROW_BYTES + 4 * (uint64_t)type_lanes(type) <= ROW_BYTES;
    return stays_in_row ? free_from : round_up(free_from, ROW_BYTES);
}

static bool packs_itself(const Module *module, Type type, const Member *member, uint8_t *fits);

/* Compilers that make SPIR-V from HLSL keep to std140 more than Direct3D's do, so where offsets are not spelt out, the
 * two must agree. */
static bool members_fit(const Module *module, const TypeInfo *info, bool has_offsets, uint8_t *fits)
{
    uint64_t end = 0, padded_end = 0;
    for (const Member *member = info->members; member < info->members + info->count; member++) {
        if (!packs_itself(module, member->type, member, fits))
            return false;
        bool is_basic = type_is_basic(member->type);
        uint64_t in_std140 = round_up(padded_end, is_basic ? type_info(module, member->type)->align : ROW_BYTES);
        uint64_t earliest = has_offsets && member->offset > end ? round_up(member->offset, 4) : end;
        if (member->offset != packed_offset(earliest, member->type) || (!has_offsets && member->offset != in_std140))
            return false;
        end = (uint64_t)member->offset + packed_size(module, member->type, member);
        padded_end = is_basic ? end : round_up(end, ROW_BYTES);
    }
    return info->count > 0;
}

/* `fits` remembers the structs that have passed. */
static bool packs_itself(const Module *module, Type type, const Member *member, uint8_t *fits)
{
    const TypeInfo *info = type_info(module, type);
    switch (info->kind) {
    case KIND_STRUCT: fits[type] = fits[type] || members_fit(module, info, false, fits); return fits[type];
    case KIND_ARRAY:
        return info->count && packs_itself(module, info->element, member, fits) &&
               info->stride == round_up(packed_size(module, info->element, member), ROW_BYTES);
    case KIND_MATRIX:
        return type_scalar(info->element) == TYPE_F32 &&
               (member->matrix_stride ? member->matrix_stride : info->stride) == ROW_BYTES;
    default: return type_is_basic(type) && type_width(type) == 32;
    }
}

static Type contents_of(const Module *module, const Global *global)
{
    return (Type)(descriptor_info(module, global) - module->types.items);
}

bool hlsl_needs_flattening(const Module *module, const Global *global, uint8_t *notes)
{
    if (global_pointer(module, global)->space != SPACE_UNIFORM)
        return false;
    const TypeInfo *info = descriptor_info(module, global);
    if (info->kind == KIND_STRUCT && !(global->flags & GLOBAL_ARRAYED))
        return !members_fit(module, info, true, notes);
    return !packs_itself(module, contents_of(module, global), &(Member){0}, notes);
}

Name claim_joined_name(Printer *p, Name first, const char *infix, Name second)
{
    Aside aside = c_begin_aside(c_writer_of(p));
    put_name(p, first);
    put(p, infix);
    put_name(p, second);
    Name name = name_from_bytes(p->module->arena, &p->module->names, p->out.data, p->out.size);
    p->out = aside.out;
    p->indent = aside.indent;
    return claim_name(&p->namer, SCOPE_MODULE, name, "member");
}

void plan_constant_buffers(CWriter *w)
{
    Printer *p = &w->p;
    uint8_t *fits = NEW_ZEROED(p->arena, uint8_t, p->module->types.count);
    array_for (const Global, global, &p->module->globals) {
        const TypeInfo *info = descriptor_info(p->module, global);
        if (global->origin.target_class != 'b' || !c_is_used(w, global->value))
            continue;
        if (info->holds & HOLDS_MATRIX && !hlsl_writer_of(w)->structs)
            find_struct_values(w);
        if (info->kind != KIND_STRUCT || packs_itself(p->module, contents_of(p->module, global), &(Member){0}, fits))
            continue;
        Name *names = note_on(w, global)->members = NEW(p->arena, Name, info->count);
        for (uint32_t i = 0; i < info->count; i++)
            names[i] = claim_joined_name(p, global->name, global->name ? "_" : "", info->members[i].name);
    }
}

static void put_placed_members(CWriter *w, TypeInfo info, const Name *names)
{
    for (uint32_t i = 0; i < info.count; i++) {
        start_line(&w->p);
        put_buffer_member(w, &info.members[i], names[i]);
        put_number(&w->p, " : packoffset(c", info.members[i].offset / ROW_BYTES);
        if (info.members[i].offset % ROW_BYTES)
            put_swizzle(&w->p, info.members[i].offset % ROW_BYTES / 4, 1);
        put(&w->p, ");\n");
    }
}

/* Only a struct can be in a ConstantBuffer, which is the only way to an array of buffers. */
static Name declare_wrapper(CWriter *w, Type contents)
{
    Printer *p = &w->p;
    Name name = claim_name(&p->namer, SCOPE_MODULE, NO_NAME, "Constants");
    put(p, "struct ");
    put_name(p, name);
    open_block(p);
    start_line(p);
    put_buffer_member(w, &(Member){.type = contents}, module_intern(p->module, "contents"));
    put(p, ";\n");
    close_block(p, ";\n");
    return name;
}

void put_constant_buffer(CWriter *w, const Global *global)
{
    Printer *p = &w->p;
    Type contents = contents_of(p->module, global);
    TypeInfo info = *type_info(p->module, contents);
    Name name = *value_name(p, global->value), *members = note_on(w, global)->members;
    if (packed_size(p->module, contents, &(Member){0}) > MOST_ROWS * ROW_BYTES)
        c_unsupported(w, "a constant buffer of more than 64 KiB");
    if (!(global->flags & GLOBAL_ARRAYED)) {
        put(p, "cbuffer ");
        put_name(p, members ? name : claim_joined_name(p, name, "_buffer", NO_NAME));
        put_register(w, global);
        open_block(p);
        if (members) {
            put_placed_members(w, info, members);
        } else {
            start_line(p);
            put_buffer_member(w, &(Member){.type = contents}, name);
            end_statement(p);
        }
        close_block(p, ";\n");
        return;
    }
    Name type_name = info.kind == KIND_STRUCT ? struct_in_buffer(w, contents) : declare_wrapper(w, contents);
    put(p, "ConstantBuffer<");
    put_name(p, type_name);
    put(p, "> ");
    put_name(p, name);
    put_register(w, global);
    put(p, ";\n");
}

bool put_constant_reference(CWriter *w, const Inst *access)
{
    Printer *p = &w->p;
    const Global *global = value_global(p->module, access->few[0]);
    if (!global || global->origin.target_class != 'b' || !note_on(w, global)->members)
        return false;
    put_name(p, note_on(w, global)->members[constant_lane(p->module, access->few[1], 0)]);
    return true;
}

void put_byte_length(CWriter *w, Value buffer)
{
    Printer *p = &w->p;
    bool is_writable = type_info(p->module, inst_at(p, buffer)->type)->access & ACCESS_WRITE;
    Name *helper = &hlsl_writer_of(w)->length_helpers[is_writable];
    if (!*helper) {
        *helper = claim_name(&p->namer, SCOPE_MODULE, NO_NAME, "byte_length");
        Aside aside = c_begin_aside(w);
        put(p, "uint ");
        put_name(p, *helper);
        put(p, "(");
        put(p, byte_buffer_type(is_writable));
        put(p, " bytes) {\n  uint size;\n  bytes.GetDimensions(size);\n"
               "#ifdef GL_GOOGLE_include_directive // glslang counts words.\n  size *= 4u;\n#endif\n"
               "  return size;\n}\n\n");
        c_end_aside(w, aside, SECTION_HELPERS);
    }
    put_name(p, *helper);
    put(p, "(");
    c_put_reference(p, buffer, ANYTHING);
    put(p, ")");
}

void put_buffer_access(CWriter *w, const Inst *inst)
{
    Printer *p = &w->p;
    Inst view = *inst_at(p, inst->few[0]);
    Type type = type_info(p->module, view.type)->element;
    c_put_reference(p, view.few[0], BINDS_PRIMARY);
    put(p, inst->op == OP_LOAD ? ".Load" : ".Store");
    if (type_scalar(type) != TYPE_U32) {
        put(p, "<");
        c_put_type(w, type);
        put(p, ">");
    } else if (type_is_vector(type)) {
        text_unsigned(&p->out, type_lanes(type));
    }
    put(p, "(");
    put_value(p, view.few[1], ANYTHING);
    if (inst->op == OP_STORE) {
        put(p, ", ");
        put_value(p, inst->few[1], ANYTHING);
    }
    put(p, ")");
}

void put_atomic(CWriter *w, Value value, const Inst *inst)
{
    static const char *const names[] = {"Add", NULL, "Min", "Max", "And", "Or", "Xor", "Exchange", "CompareExchange"};
    Printer *p = &w->p;
    const Value *operands = inst_operands(inst);
    Inst place = *inst_at(p, operands[0]);
    bool has_result = step_of(&p->plan, value)->uses || inst->op >= OP_ATOMIC_EXCHANGE;
    bool is_view = place.op == OP_VIEW, is_wide = type_width(inst->type) == 64;
    w->needs |= is_wide ? NEEDS_64_BIT_ATOMICS : 0;
    if (has_result) {
        put_declaration(p, value, NO_VALUE, true);
        put(p, ";\n");
        start_line(p);
    }
    if (is_view)
        c_put_reference(p, place.few[0], BINDS_PRIMARY);
    put(p, is_view ? ".Interlocked" : "Interlocked");
    put(p, names[inst->op - OP_ATOMIC_ADD]);
    put(p, is_view && is_wide ? "64(" : "(");
    for (uint32_t i = 0; i < inst->count; i++) {
        put(p, i ? ", " : "");
        /* Bytes have no sign, and nor has a bare literal. */
        if (i && is_view && inst->type == TYPE_I32 && (inst->op == OP_ATOMIC_MIN || inst->op == OP_ATOMIC_MAX))
            c_put_construction(w, TYPE_I32, &operands[i], 1);
        else
            c_put_operand(w, is_view && !i ? place.few[1] : operands[i], ANYTHING);
    }
    if (has_result) {
        put(p, ", ");
        put_value_name(p, value);
    }
    put(p, ")");
}
