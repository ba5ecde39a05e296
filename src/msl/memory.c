/* Loads, stores, atomics and barriers. Memory has no atomic types: an atomic operation casts its address. */
#include "msl/writer.h"

static const TypeInfo *pointer_info(const Printer *p, Value pointer)
{
    return type_info(p->module, inst_at(p, pointer)->type);
}

static Type require_layout(MslWriter *w, Type contents, Space space)
{
    Type layout = declared_type(&w->layouts, contents, space);
    if (!layout)
        c_unsupported(&w->c, "this buffer's layout");
    return layout;
}

Type buffer_layout(MslWriter *w, const Global *global)
{
    const Module *module = w->c.p.module;
    GlobalNote *note = global_note(w, global);
    if (!note->layout)
        note->layout = require_layout(w, descriptor_type(module, global), global_pointer(module, global)->space);
    return note->layout;
}

/* The array of buffers that an access picks from, or NULL. */
static const Global *picked_array(const Printer *p, const Inst *inst)
{
    const Global *global = inst->op == OP_ACCESS ? value_global(p->module, inst->few[0]) : NULL;
    return global && global->flags & GLOBAL_ARRAYED ? global : NULL;
}

static Type part_layout(MslWriter *w, Type whole, Value index)
{
    const Module *module = w->c.p.module;
    const TypeInfo *info = type_info(module, whole);
    if (info->kind == KIND_STRUCT)
        return info->members[constant_lane(module, index, 0)].type;
    if (info->kind != KIND_ARRAY)
        return info->kind == KIND_ATOMIC ? type_scalar(info->element) : info->element;
    return info->element >= w->first_layout && is_element_wrapper(&w->layouts, info->element)
               ? type_part(module, info->element, 0)
               : info->element;
}

/* How the part of a buffer that a pointer leads to is declared. */
static Type layout_at(MslWriter *w, Value pointer)
{
    const Printer *p = &w->c.p;
    const Inst *inst = inst_at(p, pointer);
    const Global *global = inst->op == OP_GLOBAL ? value_global(p->module, pointer) : picked_array(p, inst);
    if (global)
        return buffer_layout(w, global);
    if (inst->op == OP_ACCESS)
        return part_layout(w, layout_at(w, inst->few[0]), inst->few[1]);
    if (inst->op != OP_TO_POINTER)
        c_unsupported(&w->c, "a pointer as a value");
    return require_layout(w, pointer_info(p, pointer)->element, SPACE_DEVICE);
}

/* A runtime array that is a whole buffer is declared as a pointer to its first element. */
static bool is_endless(const Module *module, Type layout)
{
    return type_kind(module, layout) == KIND_ARRAY && !type_info(module, layout)->count;
}

static void put_addressed(MslWriter *w, Value pointer, Type layout)
{
    Printer *p = &w->c.p;
    bool is_array = is_endless(p->module, layout);
    require_features(w, NEEDS(ADDRESSES));
    put(p, is_array ? "reinterpret_cast<" : "(*reinterpret_cast<");
    put_address_space(p, pointer_info(p, pointer));
    c_put_type(&w->c, is_array ? type_part(p->module, layout, 0) : layout);
    put(p, " *>(as_type<ulong>(");
    put_value(p, inst_at(p, pointer)->few[0], ANYTHING);
    put(p, is_array ? "))" : ")))");
}

static void put_descriptor(MslWriter *w, const Global *global, Value index)
{
    Printer *p = &w->c.p;
    put_global_name(p, global);
    c_put_part(&w->c, global_pointer(p->module, global)->element, index);
    put(p, ".element");
}

/* Returns layout_at. */
static Type put_buffer_part(MslWriter *w, Value pointer)
{
    Printer *p = &w->c.p;
    const Inst *inst = inst_at(p, pointer);
    const Global *array = picked_array(p, inst);
    if (inst->op == OP_ACCESS && !array) {
        Type whole = put_buffer_part(w, inst->few[0]), part = part_layout(w, whole, inst->few[1]);
        c_put_part(&w->c, whole, inst->few[1]);
        if (type_kind(p->module, whole) == KIND_ARRAY && part != type_part(p->module, whole, 0))
            put(p, ".element");
        return part;
    }
    Type layout = layout_at(w, pointer);
    if (array) {
        put(p, is_endless(p->module, layout) ? "" : "(*");
        put_descriptor(w, array, inst->few[1]);
        close_bracket(p, !is_endless(p->module, layout));
    } else if (inst->op == OP_TO_POINTER) {
        put_addressed(w, pointer, layout);
    } else {
        put_name(p, *value_name(p, pointer));
    }
    return layout;
}

bool msl_put_reference(CWriter *c, Value pointer, const Inst *inst, uint32_t place)
{
    (void)place;
    MslWriter *w = msl_writer(c);
    Printer *p = &c->p;
    if (pointer >= VALUE_LOCAL)
        return false;
    if (space_has_layout(type_info(p->module, inst->type)->space)) {
        put_buffer_part(w, pointer);
        return true;
    }
    const Global *global = value_global(p->module, inst->op == OP_ACCESS ? inst->few[0] : pointer);
    if (global && inst->op == OP_ACCESS && global_note(w, global)->route == ROUTE_ALONE) {
        put_descriptor(w, global, inst->few[1]);
        return true;
    }
    if (inst->op == OP_GLOBAL && c->entry && global_note(w, global)->holder) {
        put_name(p, global_note(w, global)->holder);
        put(p, ".");
    }
    return false;
}

static bool is_component(const Printer *p, const Inst *inst)
{
    return inst->op == OP_ACCESS && type_is_vector(pointer_info(p, inst->few[0])->element);
}

/* The address as a pointer to `prefix` and `type`. C++ gives a vector's component no address of its own. */
static void put_cast_address(MslWriter *w, Value pointer, const char *prefix, Type type)
{
    Printer *p = &w->c.p;
    const Inst *inst = inst_at(p, pointer);
    put(p, pointer_info(p, pointer)->space == SPACE_WORKGROUP ? "(threadgroup " : "(device ");
    put(p, prefix);
    c_put_type(&w->c, type);
    put(p, " *)&");
    c_put_reference(p, is_component(p, inst) ? inst->few[0] : pointer, BINDS_PRIMARY);
    if (is_component(p, inst)) {
        put(p, " + ");
        put_value(p, inst->few[1], UP_TO_PRODUCT);
    }
}

/* Clang stores a component by storing its whole vector, and a vector of three as one of four. Other invocations may
 * be writing those neighbours, and a buffer's padding must stay as it is. */
bool msl_put_statement(CWriter *c, Value value, const Inst *inst)
{
    (void)value;
    MslWriter *w = msl_writer(c);
    Printer *p = &c->p;
    if (inst->op != OP_STORE || inst->few[0] >= VALUE_LOCAL)
        return false;
    Value pointer = inst->few[0];
    TypeInfo info = *pointer_info(p, pointer);
    bool is_in_buffer = space_has_layout(info.space);
    if ((!is_in_buffer && info.space != SPACE_WORKGROUP) || !type_is_basic(info.element))
        return false;
    bool is_packed = is_in_buffer && type_is_vector(info.element) && layout_at(w, pointer) != info.element;
    if (is_component(p, inst_at(p, pointer))) {
        put(p, "*(");
        put_cast_address(w, pointer, "", info.element);
        put(p, ")");
    } else if (is_packed) { /* It may have no `+=`. */
        c_put_reference(p, pointer, ANYTHING);
    } else if (is_in_buffer && type_lanes(info.element) == 3) {
        put(p, "*");
        put_cast_address(w, pointer, "packed_", info.element);
    } else {
        return false;
    }
    put(p, " = ");
    put_value(p, inst->few[1], ANYTHING);
    return true;
}

static const char *const atomic_names[] = {"load",      "store",     "fetch_add", "fetch_sub", "fetch_min",
                                           "fetch_max", "fetch_and", "fetch_or",  "fetch_xor", "exchange"};

/* Metal's only atomics on 64 bits are a minimum and a maximum that give no result. */
static const char *long_atomic_name(MslWriter *w, Value value, const Inst *inst)
{
    if ((inst->op != OP_ATOMIC_MIN && inst->op != OP_ATOMIC_MAX) || inst->type != TYPE_U64 ||
        step_of(&w->c.p.plan, value)->uses || pointer_info(&w->c.p, inst->few[0])->space == SPACE_WORKGROUP)
        c_unsupported(&w->c, "64-bit atomics, other than an unsigned minimum or maximum in a buffer with no result");
    require_features(w, NEEDS(LONG_ATOMICS));
    return inst->op == OP_ATOMIC_MIN ? "min" : "max";
}

/* A float moves as its bits. */
static void put_atomic(MslWriter *w, Value value, const Inst *inst)
{
    Printer *p = &w->c.p;
    const Value *operands = inst_operands(inst);
    Type held = pointer_info(p, operands[0])->element;
    const char *name = type_width(held) == 64                  ? long_atomic_name(w, value, inst)
                       : inst->op < OP_ATOMIC_COMPARE_EXCHANGE ? atomic_names[inst->op - OP_ATOMIC_LOAD]
                                                               : NULL;
    if (inst_at(p, operands[0])->op == OP_TEXEL_POINTER) {
        put_texel_atomic(w, inst, name);
        return;
    }
    put(p, inst->type == TYPE_F32 ? "as_type<float>(" : "");
    if (name) {
        put(p, "atomic_");
        put(p, name);
        put(p, "_explicit");
    } else {
        put_template_name(w, TEMPLATE_COMPARE_EXCHANGE);
    }
    put(p, "(");
    put_cast_address(w, operands[0], "atomic_", held == TYPE_F32 ? TYPE_U32 : held);
    for (uint32_t i = 1; i < inst->count; i++) {
        put(p, held == TYPE_F32 ? ", as_type<uint>(" : ", ");
        put_value(p, operands[i], ANYTHING);
        close_bracket(p, held == TYPE_F32);
    }
    put(p, name ? ", memory_order_relaxed)" : ")");
    close_bracket(p, inst->type == TYPE_F32);
}

static void put_memory_flags(Printer *p, const char *function, uint32_t flags)
{
    static const char *const memories[] = {"mem_threadgroup", "mem_device", "mem_texture"};
    uint32_t rest = flags / BARRIER_WORKGROUP_MEMORY & 7;
    put(p, function);
    put(p, rest ? "(" : "(mem_flags::mem_none");
    for (; rest; rest &= rest - 1) {
        put(p, "mem_flags::");
        put(p, memories[lowest_bit(rest)]);
        put(p, rest & (rest - 1) ? " | " : "");
    }
}

/* Only coherent memory can show whether a barrier reaches other workgroups. */
static bool reaches_device(const MslWriter *w, uint32_t flags)
{
    return flags & BARRIER_DEVICE_SCOPE && flags & (BARRIER_STORAGE_MEMORY | BARRIER_IMAGE_MEMORY) &&
           w->has_coherent_memory;
}

static void put_barrier(MslWriter *w, uint32_t flags)
{
    Printer *p = &w->c.p;
    bool waits = flags & (BARRIER_WAIT_WORKGROUP | BARRIER_WAIT_SUBGROUP);
    if (!waits || reaches_device(w, flags)) {
        require_features(w, NEEDS(FENCE));
        put_memory_flags(p, "atomic_thread_fence", flags);
        put(p, ", memory_order_seq_cst, thread_scope_");
        put(p, flags & BARRIER_DEVICE_SCOPE ? "device)" : "threadgroup)");
        if (!waits)
            return;
        put(p, ";\n");
        start_line(p);
    }
    put_memory_flags(p, flags & BARRIER_WAIT_WORKGROUP ? "threadgroup_barrier" : "simdgroup_barrier", flags);
    put(p, ")");
}

static void put_array_length(MslWriter *w, Value pointer, uint32_t place)
{
    Printer *p = &w->c.p;
    uint32_t stride = pointee_info(p->module, inst_at(p, pointer)->type)->stride, offset = 0;
    const Inst *inst = inst_at(p, pointer);
    for (; inst->op == OP_ACCESS && !picked_array(p, inst); inst = inst_at(p, inst->few[0]))
        offset += pointee_info(p->module, inst_at(p, inst->few[0])->type)
                      ->members[constant_lane(p->module, inst->few[1], 0)]
                      .offset;
    const Global *global = value_global(p->module, pointer_root(p->function, pointer));
    if (!global || !global->origin.has_size)
        c_unsupported(&w->c, "the length of an array in this buffer");
    bool is_open = open_bracket(p, BINDS_PRODUCT, place);
    put(p, offset ? "(" : "");
    put_name(p, w->sizes);
    put_number(p, "[", global->origin.size_index);
    if (inst->op == OP_ACCESS) {
        put(p, " + ");
        put_value(p, inst->few[1], UP_TO_PRODUCT);
    }
    put(p, "]");
    if (offset)
        put_number(p, " - ", offset);
    put_number(p, offset ? "u) / " : " / ", stride);
    put(p, "u");
    close_bracket(p, is_open);
}

static bool put_packed_load(MslWriter *w, const Inst *inst)
{
    Printer *p = &w->c.p;
    if (!type_is_vector(inst->type) || !space_has_layout(pointer_info(p, inst->few[0])->space) ||
        layout_at(w, inst->few[0]) == inst->type)
        return false;
    c_put_type(&w->c, inst->type);
    put(p, "(");
    put_buffer_part(w, inst->few[0]);
    put(p, ")");
    return true;
}

bool put_memory_operation(MslWriter *w, Value value, const Inst *inst, uint32_t place)
{
    if (inst->op == OP_LOAD)
        return put_packed_load(w, inst);
    if (op_is_atomic(inst->op))
        put_atomic(w, value, inst);
    else if (inst->op == OP_BARRIER)
        put_barrier(w, inst->immediate);
    else if (inst->op == OP_ARRAY_LENGTH)
        put_array_length(w, inst->few[0], place);
    else if (inst->op == OP_INTERPOLATE)
        put_interpolation(w, inst);
    else
        return false;
    return true;
}
