/* Declares memory with other types than its values have, for a language in which atomics are types and a matrix has
 * only one layout.
 *
 *     u32 that some atomic touches        =>    atomic<u32>, with every other access made atomic too
 *     f32 that some atomic touches        =>    atomic<u32>, holding its bits
 *     row-major mat4x3                    =>    mat3x4, transposed as it is loaded and stored
 *     mat2x2 with columns 16 bytes apart  =>    array<vec2, 2, stride 16>
 *
 * Pointers then have atomic types, which only a text writer understands: this is the last pass. */
#include "pass/passes.h"
#include "pass/places.h"

typedef struct Retyper {
    PlaceRewriter r;
    Map paths;         /* A trie, from a node and a member or 0 to a node. Each global's index plus one is a root. */
    Map structs;       /* From a struct with no atomics, and `is_addressed`, to its new type. */
    bool is_addressed; /* Behind a buffer address a matrix may be misaligned, so each becomes an array. */
} Retyper;

static uint32_t atomic_path(Retyper *t, const Function *function, Value pointer)
{
    const Module *module = t->r.w.module;
    const Inst *inst = value_inst(module, function, pointer);
    if (inst->op == OP_GLOBAL) {
        map_set(t->r.w.scratch, &t->paths, 0, inst->immediate, inst->immediate + 1);
        return inst->immediate + 1;
    }
    if (inst->op != OP_ACCESS)
        job_fail(module->job, WEFT_UNSUPPORTED, inst->offset, "atomics on anything but a buffer or workgroup memory");
    bool is_member = pointee_info(module, value_inst(module, function, inst->few[0])->type)->kind == KIND_STRUCT;
    uint32_t parent = atomic_path(t, function, inst->few[0]);
    uint32_t *node =
        map_at(t->r.w.scratch, &t->paths, parent, is_member ? (uint32_t)constant_lane(module, inst->few[1], 0) : 0);
    if (!*node)
        *node = module->globals.count + t->paths.entries.count;
    return *node;
}

static Type matrix_storage(const Retyper *t, const TypeInfo *matrix, const Member *member)
{
    Module *module = t->r.w.module;
    uint32_t rows = type_lanes(matrix->element), count = member->is_row_major ? rows : matrix->count;
    uint32_t stride = member->matrix_stride ? member->matrix_stride : matrix->stride;
    Type vector = type_vector(matrix->element, member->is_row_major ? matrix->count : rows);
    if (stride == type_natural_stride(module, vector) && !t->is_addressed)
        return type_matrix(module, vector, count);
    return type_intern(module, (TypeInfo){.kind = KIND_ARRAY, .element = vector, .count = count, .stride = stride});
}

static Type storage_type(Retyper *t, Type type, uint32_t node, const Member *member);

static Type struct_storage(Retyper *t, Type type, uint32_t node)
{
    Module *module = t->r.w.module;
    Type known = node ? TYPE_VOID : map_get(&t->structs, type, t->is_addressed);
    if (known)
        return known;
    TypeInfo info = *type_info(module, type);
    Member *members = NULL;
    uint32_t align = 1;
    for (uint32_t i = 0; i < info.count; i++) {
        Type part = storage_type(t, info.members[i].type, node ? map_get(&t->paths, node, i) : 0, &info.members[i]);
        if (!members && (part != info.members[i].type || info.members[i].matrix_stride))
            members = NEW_COPY(module->arena, Member, info.members, info.count);
        if (members)
            members[i] = (Member){.name = members[i].name, .type = part, .offset = members[i].offset};
        align = max_u32(align, type_info(module, part)->align);
    }
    if (members) {
        const Member *last = &members[info.count - 1];
        uint64_t end = max_u32(info.size, last->offset + type_info(module, last->type)->size);
        align = node ? max_u32(info.align, align) : align;
        known = type_struct(module, info.name, members, info.count, round_up(end, align), align);
    }
    if (!node)
        map_set(t->r.w.scratch, &t->structs, type, t->is_addressed, members ? known : type);
    return members ? known : type;
}

/* `node` is the type's place in the trie, or 0 if no atomic is in it. */
static Type storage_type(Retyper *t, Type type, uint32_t node, const Member *member)
{
    Module *module = t->r.w.module;
    if (type_is_basic(type) && !node)
        return type;
    TypeInfo info = *type_info(module, type);
    if (info.kind == KIND_SCALAR)
        return type_intern(module, (TypeInfo){.kind = KIND_ATOMIC, .element = type == TYPE_F32 ? TYPE_U32 : type});
    if (info.kind == KIND_MATRIX)
        return member->matrix_stride || t->is_addressed ? matrix_storage(t, &info, member) : type;
    if (info.kind == KIND_STRUCT)
        return struct_storage(t, type, node);
    if (info.kind > KIND_STRUCT)
        return type;
    Type element = storage_type(t, info.element, node ? map_get(&t->paths, node, 0) : 0, member);
    if (element == info.element)
        return type;
    return type_intern(
        module,
        (TypeInfo){
            .kind = KIND_ARRAY, .element = element, .count = info.count, .length = info.length, .stride = info.stride});
}

/* In a Place here, `offset` is the column that has been picked from a row-major matrix. */
static Place retyped_part(const Splitter *s, const Place *place, Value index)
{
    Builder *b = s->b;
    const TypeInfo *info = type_info(b->module, place->type);
    Place part = {.type = info->element, .pointer = place->pointer, .is_row_major = place->is_row_major};
    if (info->kind == KIND_STRUCT) {
        const Member *member = &info->members[constant_lane(b->module, index, 0)];
        part.type = member->type;
        part.is_row_major = member->is_row_major;
    } else if (info->kind == KIND_MATRIX && place->is_row_major) {
        part.offset = index;
        return part;
    }
    part.pointer = build_access(b, place->pointer, index, place->flags);
    if (place->offset)
        part.pointer = build_access(b, part.pointer, place->offset, 0);
    return part;
}

static bool is_transposed(const Builder *b, const Place *place)
{
    return place->is_row_major && type_kind(b->module, place->type) == KIND_MATRIX &&
           type_kind(b->module, pointee_of(b, place->pointer)) == KIND_MATRIX;
}

static bool retyped_is_whole(const Splitter *s, const Place *place, bool is_store)
{
    (void)is_store;
    return type_is_scalar(place->type) || is_transposed(s->b, place) ||
           (!place->is_row_major && pointee_of(s->b, place->pointer) == place->type);
}

/* A load, a store or an exchange: all that can be done to a float. `value` is NO_VALUE for a load. */
static Value build_atomic_move(Builder *b, Op op, const Place *place, Value value)
{
    Type held = type_info(b->module, pointee_of(b, place->pointer))->element;
    Value operands[] = {place->pointer, value ? build_bitcast(b, held, value) : NO_VALUE};
    Value old = emit(b, op, 0, op == OP_ATOMIC_STORE ? TYPE_VOID : held, 0, operands, value ? 2 : 1);
    return op == OP_ATOMIC_STORE ? old : build_bitcast(b, place->type, old);
}

static Value retyped_load(const Splitter *s, const Place *place)
{
    Builder *b = s->b;
    if (type_kind(b->module, pointee_of(b, place->pointer)) == KIND_ATOMIC)
        return build_atomic_move(b, OP_ATOMIC_LOAD, place, NO_VALUE);
    Value value = build_load(b, place->pointer);
    return is_transposed(b, place) ? emit(b, OP_TRANSPOSE, 0, place->type, 0, &value, 1) : value;
}

static void retyped_store(const Splitter *s, const Place *place, Value value)
{
    Builder *b = s->b;
    Type stored = pointee_of(b, place->pointer);
    if (is_transposed(b, place))
        value = build(b, OP_TRANSPOSE, 0, stored, 0, &value, 1);
    if (type_kind(b->module, stored) == KIND_ATOMIC)
        build_atomic_move(b, OP_ATOMIC_STORE, place, value);
    else
        build_store(b, place->pointer, value);
}

static void rewrite_use(PlaceRewriter *r, Place *place)
{
    Rewriter *w = &r->w;
    if (w->inst.op == OP_ACCESS) {
        place->flags = w->inst.flags;
        *place = retyped_part(&r->splitter, place, w->inst.few[1]);
    } else if (op_is_atomic(w->inst.op) && place->type == TYPE_F32 && pointee_of(&w->b, place->pointer) != TYPE_F32) {
        rewrite_as(w, build_atomic_move(&w->b, w->inst.op, place, w->inst.count > 1 ? w->inst.few[1] : NO_VALUE));
    } else {
        rewrite_operands(w)[0] = place->pointer;
        rewrite_copy(w);
    }
}

static void find_atomics(Retyper *t, const Function *function)
{
    if (op_set_has_family(&function->ops, OP_ATOMIC_LOAD, op_is_atomic))
        array_for (const Inst, inst, &function->code)
            if (op_is_atomic(inst->op))
                atomic_path(t, function, inst_operands(inst)[0]);
}

static Type addressed_type(PlaceRewriter *r, Type type)
{
    ((Retyper *)r)->is_addressed = true;
    return storage_type((Retyper *)r, type, 0, &(Member){0});
}

static void retype(Module *module, Arena *scratch, bool has_atomic_types)
{
    Retyper t = {.r = {.w = rewriter(module, scratch), .rewrite_use = rewrite_use}};
    t.r.splitter = (Splitter){&t.r.w.b, retyped_is_whole, retyped_part, retyped_load, retyped_store};
    Words live = module_live_functions(module, scratch);
    t.r.addressed_type = has_atomic_types ? NULL : addressed_type;
    for (uint32_t i = 0; has_atomic_types && i < live.count; i++)
        find_atomics(&t, module->functions.items[live.items[i]]);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        TypeInfo pointer = *global_pointer(module, &module->globals.items[i]);
        uint32_t root = map_get(&t.paths, 0, i);
        if (!root && !space_has_layout(pointer.space))
            continue;
        Type type = storage_type(&t, pointer.element, root, &(Member){0});
        if (type != pointer.element)
            change_global_type(&t.r, i, root ? ACCESS_READ_WRITE : pointer.access, type);
    }
    rewrite_places(&t.r, &live);
}

void retype_memory(Module *module, Arena *scratch)
{
    retype(module, scratch, true);
}

void retype_matrices(Module *module, Arena *scratch)
{
    retype(module, scratch, false);
}
