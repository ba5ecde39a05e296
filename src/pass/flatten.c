/* Turns a buffer into an array of words, and each pointer into it into a byte offset. That gives any layout, and any
 * view, to a target that cannot declare it.
 *
 *     @m = var uniform mat3x2<f32>    =>    @m = var uniform [vec4<u32>; 2]
 *     %c = load (access @m, 1)              %c = construct (bitcast (load @m[0].z)), (bitcast (load @m[0].w))
 *
 * A uniform buffer becomes vectors of four words, the one element that every uniform layout allows. Other memory
 * becomes u32; or i32 for the sake of a signed atomic minimum or maximum; or f16 if it is written and something in it
 * is that small, as invocations may write neighbouring halves at the same time.
 *
 * For a target that addresses storage by the byte, a storage buffer instead becomes opaque, and each scalar or vector
 * in it a view at its exact offset. */
#include "pass/passes.h"
#include "pass/places.h"

enum { ROW = TYPE_U32 + 3 };

/* The array's element: a row, a word, an f16 or a byte. */
static Type unit_of(const Builder *b, const Place *place)
{
    return pointee_info(b->module, type_of(b, place->pointer))->element;
}

static void advance(Builder *b, Place *place, Value index, uint32_t stride)
{
    if (is_constant(b->module, index)) {
        place->displacement += (uint32_t)constant_lane(b->module, index, 0) * stride;
        return;
    }
    Value bytes = build_with(b, OP_MUL, build_convert(b, TYPE_U32, index), stride);
    place->offset = place->offset ? build_binary(b, OP_ADD, place->offset, bytes) : bytes;
    place->alignment = min_u32(place->alignment, BIT(lowest_bit(stride)));
}

static Place flat_part(const Splitter *s, const Place *place, Value index)
{
    Module *module = s->b->module;
    TypeInfo info = *type_info(module, place->type);
    Place part = *place;
    if (info.kind == KIND_STRUCT) {
        const Member *member = &info.members[constant_lane(module, index, 0)];
        part.type = member->type;
        part.displacement += member->offset;
        part.matrix_stride = member->matrix_stride;
        part.is_row_major = member->is_row_major;
        return part;
    }
    part.type = info.element;
    advance(s->b, &part, index, part_stride(&info, place->matrix_stride, place->is_row_major));
    return part;
}

static Value byte_offset(Builder *b, const Place *place)
{
    return place->offset ? build_with(b, OP_ADD, place->offset, place->displacement)
                         : constant_u32(b->module, place->displacement);
}

/* (byte offset / unit) % count, as a constant wherever the alignment shows that it is one. */
static Value lane_within(Builder *b, const Place *place, uint32_t unit, uint32_t count)
{
    if (place->alignment >= unit * count)
        return constant_u32(b->module, place->displacement / unit % count);
    return build_with(b, OP_AND, build_with(b, OP_SHR, byte_offset(b, place), lowest_bit(unit)), count - 1);
}

/* The address of the u32 or f16 that holds the place's first byte. */
static Value unit_pointer(Builder *b, const Place *place)
{
    Type unit = unit_of(b, place);
    Value index = build_with(b, OP_SHR, byte_offset(b, place), lowest_bit(type_info(b->module, unit)->size));
    Value pointer = build_access(b, place->pointer, index, place->flags);
    return unit == ROW ? build_access(b, pointer, lane_within(b, place, 4, 4), 0) : pointer;
}

static Value view_at(Builder *b, const Place *place, Type type)
{
    TypeInfo buffer = *type_info(b->module, type_of(b, place->pointer));
    Value operands[2] = {place->pointer, byte_offset(b, place)};
    if (place->flags & INST_DEFINED && b->module->checks_bounds) {
        Value size = build_length(b, buffer.element, place->pointer);
        operands[1] =
            build_binary(b, OP_MIN, operands[1], build_with(b, OP_SUB, size, type_info(b->module, type)->size));
    }
    return emit(b, OP_VIEW, 0, type_pointer(b->module, buffer.space, buffer.access, type), 0, operands, 2);
}

/* Every target can address words. */
static Type viewed_type(const Place *place)
{
    if (place->type == TYPE_F64)
        return type_vector(TYPE_U32, 2);
    return type_width(place->type) == 32 ? type_unsigned(place->type) : place->type;
}

static uint32_t unit_width(const Builder *b, const Place *place)
{
    return type_width(unit_of(b, place));
}

static Place unit_at(const Builder *b, const Place *place, uint32_t index)
{
    Place unit = *place;
    unit.displacement += index * unit_width(b, place) / 8;
    return unit;
}

static bool flat_is_whole(const Splitter *s, const Place *place, bool is_store)
{
    (void)is_store;
    if (type_holds(s->b->module, place->type, HOLDS_8_BITS | HOLDS_BOOL) ||
        type_kind(s->b->module, place->type) == KIND_POINTER)
        job_fail(s->b->module->job, WEFT_UNSUPPORTED, s->b->module->offset,
                 "bytes or addresses in a buffer whose layout the target cannot declare");
    return type_is_scalar(place->type) || (unit_of(s->b, place) == TYPE_U8 && type_is_vector(place->type) &&
                                           !place->is_row_major && type_scalar(place->type) != TYPE_F64);
}

static Value flat_load(const Splitter *s, const Place *place)
{
    Builder *b = s->b;
    if (unit_of(b, place) == TYPE_U8)
        return build_bitcast(b, place->type, build_load(b, view_at(b, place, viewed_type(place))));
    uint32_t count = type_width(place->type) / unit_width(b, place);
    if (!count) {
        Value halves = build_bitcast(b, type_vector(place->type, 2), build_load(b, unit_pointer(b, place)));
        Value half = lane_within(b, place, 2, 2);
        return is_constant(b->module, half) ? build_extract(b, halves, (uint32_t)constant_lane(b->module, half, 0))
                                            : emit(b, OP_INDEX, 0, place->type, 0, (Value[]){halves, half}, 2);
    }
    Value units[4];
    for (uint32_t i = 0; i < count; i++) {
        Place unit = unit_at(b, place, i);
        units[i] = build_load(b, unit_pointer(b, &unit));
    }
    return build_bitcast(b, place->type, build_construct(b, type_vector(unit_of(b, place), count), units, count));
}

static void flat_store(const Splitter *s, const Place *place, Value value)
{
    Builder *b = s->b;
    if (unit_of(b, place) == TYPE_U8) {
        Value view = view_at(b, place, viewed_type(place));
        build_store(b, view, build_bitcast(b, viewed_type(place), value));
        return;
    }
    uint32_t count = type_width(place->type) / unit_width(b, place);
    Value units = build_bitcast(b, type_vector(unit_of(b, place), count), value);
    for (uint32_t i = 0; i < count; i++) {
        Place unit = unit_at(b, place, i);
        Value pointer = unit_pointer(b, &unit);
        build_store(b, pointer, build_swizzle(b, units, i, 1));
    }
}

static Value end_of(PlaceRewriter *f, const Place *place)
{
    Builder *b = &f->w.b;
    Value root = pointer_root(b->function, place->pointer);
    Type original = root == place->pointer ? original_type(f, root) : type_part(b->module, original_type(f, root), 0);
    if (place->end)
        return place->end;
    if (type_holds(b->module, original, HOLDS_RUNTIME_ARRAY))
        return build_with(b, OP_MUL, build_length(b, pointee_of(b, place->pointer), place->pointer),
                          type_info(b->module, unit_of(b, place))->size);
    return build_length(b, original, NO_VALUE);
}

static Value length_of(PlaceRewriter *f, const Place *place)
{
    Builder *b = &f->w.b;
    const TypeInfo *info = type_info(b->module, place->type);
    if (info->count || info->length)
        return build_length(b, place->type, NO_VALUE);
    Value end = end_of(f, place), start = byte_offset(b, place);
    if (!is_zero_constant(b->module, start))
        end = build_binary(b, OP_SUB, build_binary(b, OP_MAX, end, start), start);
    return build_with(b, OP_DIV, end, info->stride);
}

/* A view may be anywhere, so the bounds check falls on the final word. */
static Place view_of(PlaceRewriter *f, const Place *buffer, const Inst *inst)
{
    Builder *b = &f->w.b;
    Place view = *buffer;
    view.type = type_info(b->module, inst->type)->element;
    view.flags |= inst->flags & INST_DEFINED;
    uint32_t align = type_info(b->module, view.type)->align;
    advance(b, &view, build_with(b, OP_SHR, inst_operands(inst)[1], lowest_bit(align)), align);
    if (inst->count == 3) {
        Value end = build_binary(b, OP_ADD, byte_offset(b, &view), inst->many[2]);
        view.end = build_binary(b, OP_MIN, end, end_of(f, buffer));
    }
    return view;
}

static bool is_ordering_atomic(Op op)
{
    return op == OP_ATOMIC_MIN || op == OP_ATOMIC_MAX;
}

static bool is_word_atomic(const Builder *b, Op op, const Place *place)
{
    Type unit = unit_of(b, place);
    return op_is_atomic(op) && op != OP_ATOMIC_TRY_EXCHANGE && type_in(unit, CLASS_WORD) &&
           (is_ordering_atomic(op) ? place->type == unit : type_width(place->type) == type_width(unit));
}

static void rewrite_atomic(Rewriter *w, Value pointer)
{
    Type unit = pointee_of(&w->b, pointer), type = w->inst.type;
    Value operands[3] = {pointer};
    for (uint32_t i = 1; i < w->inst.count; i++)
        operands[i] = build_bitcast(&w->b, unit, inst_operands(&w->inst)[i]);
    Value old = emit(&w->b, w->inst.op, w->inst.flags, type ? unit : TYPE_VOID, 0, operands, w->inst.count);
    rewrite_as(w, type ? build_bitcast(&w->b, type, old) : old);
}

static bool picks_descriptor(const Rewriter *w, const Place *place)
{
    const Global *global = value_global(w->module, place->pointer);
    return w->inst.op == OP_ACCESS && global && global->flags & GLOBAL_ARRAYED;
}

static void rewrite_use(PlaceRewriter *f, Place *place)
{
    Rewriter *w = &f->w;
    Value *operands = rewrite_operands(w);
    if (picks_descriptor(w, place)) {
        place->pointer = build_access(&w->b, place->pointer, operands[1], w->inst.flags);
        place->type = type_part(w->module, place->type, 0);
        return;
    }
    if (op_is_atomic(w->inst.op) && unit_of(&w->b, place) == TYPE_U8) {
        bool keeps_type = is_ordering_atomic(w->inst.op) || w->inst.op == OP_ATOMIC_TRY_EXCHANGE;
        Type type = keeps_type ? place->type : type_unsigned(place->type);
        rewrite_atomic(w, view_at(&w->b, place, type));
        return;
    }
    if (is_word_atomic(&w->b, w->inst.op, place)) {
        rewrite_atomic(w, unit_pointer(&w->b, place));
        return;
    }
    switch (w->inst.op) {
    case OP_ARRAY_LENGTH: rewrite_as(w, length_of(f, place)); return;
    case OP_KEEP: emit(&w->b, OP_KEEP, 0, TYPE_VOID, 0, &place->pointer, 1); return;
    case OP_VIEW: *place = view_of(f, place, &w->inst); break;
    case OP_UNIFORM_LOAD:
        build_workgroup_barrier(&w->b);
        rewrite_as(w, split_load(&f->splitter, place));
        build_workgroup_barrier(&w->b);
        return;
    case OP_ACCESS:
        if (w->inst.flags & INST_DEFINED && w->module->checks_bounds && !is_zero_constant(w->module, operands[1]))
            operands[1] = build_clamped_index(&w->b, operands[1], length_of(f, place));
        *place = flat_part(&f->splitter, place, operands[1]);
        break;
    default:
        job_fail(w->module->job, WEFT_UNSUPPORTED, w->inst.offset,
                 "'%s' on a buffer whose layout the target cannot declare", op_table[w->inst.op].name);
    }
}

/* Where the last byte of data ends. The host need not bind the padding after it. */
static uint32_t extent_of(const Module *module, Type type, const Member *member)
{
    const TypeInfo *info = type_info(module, type);
    if (!info->count || info->kind > KIND_STRUCT || info->kind < KIND_VECTOR)
        return info->size;
    if (info->kind != KIND_STRUCT)
        return (info->count - 1) * part_stride(info, member->matrix_stride, member->is_row_major) +
               extent_of(module, info->element, member);
    for (uint32_t i = 0; i < info->count; i++)
        member = !i || info->members[i].offset > member->offset ? &info->members[i] : member;
    return member->offset + extent_of(module, member->type, member);
}

static void flatten_global(PlaceRewriter *f, uint32_t index, Type wanted)
{
    Module *module = f->w.module;
    Global *global = &module->globals.items[index];
    TypeInfo pointer = *global_pointer(module, global), declared = *type_info(module, pointer.element);
    Type contents = global->flags & GLOBAL_ARRAYED ? declared.element : pointer.element;
    TypeInfo original = *type_info(module, contents);
    bool writes_halves = original.holds & HOLDS_16_BITS && pointer.access & ACCESS_WRITE && wanted != TYPE_U8;
    Type unit = pointer.space == SPACE_UNIFORM ? ROW : writes_halves ? TYPE_F16 : wanted ? wanted : TYPE_U32;
    uint32_t size = type_info(module, unit)->size;
    TypeInfo array = {.kind = KIND_ARRAY, .element = unit, .stride = size};
    if (original.length) {
        Builder b = {.module = module};
        array.length = build_with(&b, OP_DIV, build_with(&b, OP_ADD, original.length, size - 1), size);
    } else if (!(original.holds & HOLDS_RUNTIME_ARRAY)) {
        array.count = (max_u32(extent_of(module, contents, &(Member){0}), 1) + size - 1) / size;
    }
    Type flat = type_intern(module, array);
    if (global->flags & GLOBAL_ARRAYED) {
        TypeInfo buffers = {.kind = KIND_ARRAY, .element = flat, .count = declared.count, .length = declared.length};
        buffers.stride = type_natural_stride(module, flat);
        flat = type_intern(module, buffers);
    }
    global->flags |= unit == TYPE_U8 ? GLOBAL_OPAQUE : 0;
    change_global_type(f, index, pointer.access, flat);
}

/* The unit that an instruction needs of the buffer that is its first operand, or TYPE_VOID. */
static Type unit_for(const Module *module, const Inst *inst)
{
    if (inst->op == OP_VIEW)
        return pointee_info(module, inst->type)->holds & HOLDS_16_BITS ? TYPE_F16 : TYPE_VOID;
    return is_ordering_atomic(inst->op) && inst->type == TYPE_I32 ? TYPE_I32 : TYPE_VOID;
}

static Type *find_wanted_units(const Module *module, Arena *scratch, const Words *live)
{
    Type *units = NEW_ZEROED(scratch, Type, module->globals.count);
    array_for (const uint32_t, index, live) {
        const Function *function = module->functions.items[*index];
        array_for (const Inst, inst, &function->code) {
            Type unit = unit_for(module, inst);
            const Global *global = unit ? value_global(module, pointer_root(function, inst_operands(inst)[0])) : NULL;
            if (global && units[global - module->globals.items] != TYPE_F16)
                units[global - module->globals.items] = unit;
        }
    }
    return units;
}

static void flatten(Module *module, Arena *scratch, FlatteningRule *needs_flattening, bool has_byte_addresses)
{
    PlaceRewriter f = {.w = rewriter(module, scratch), .rewrite_use = rewrite_use};
    f.splitter = (Splitter){&f.w.b, flat_is_whole, flat_part, flat_load, flat_store};
    uint8_t *notes = NEW_ZEROED(scratch, uint8_t, module->types.count);
    Words live = {0};
    const Type *units = NULL;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = &module->globals.items[i];
        bool is_bytes = has_byte_addresses && global_pointer(module, global)->space == SPACE_STORAGE;
        if (!is_bytes && !(global->flags & GLOBAL_OPAQUE) && !needs_flattening(module, global, notes))
            continue;
        if (!units) {
            live = module_live_functions(module, scratch);
            units = find_wanted_units(module, scratch, &live);
        }
        flatten_global(&f, i, is_bytes ? TYPE_U8 : units[i]);
    }
    rewrite_places(&f, &live);
}

void flatten_buffers(Module *module, Arena *scratch, FlatteningRule *needs_flattening)
{
    flatten(module, scratch, needs_flattening, false);
}

void flatten_to_byte_addresses(Module *module, Arena *scratch, FlatteningRule *needs_flattening)
{
    flatten(module, scratch, needs_flattening, true);
}
