#include "base/limits.h"
#include "ir/module.h"

const char *const space_names[SPACE_COUNT] = {"function",  "private", "workgroup", "uniform", "storage",
                                              "immediate", "handle",  "input",     "output",  "device"};
const char *const access_names[4] = {"none", "read", "write", "read_write"};
const char *const scalar_names[FIXED_TYPE_COUNT / 4] = {"void", "bool", "i8",  "u8",  "i16", "u16", "i32",
                                                        "u32",  "i64",  "u64", "f16", "f32", "f64"};
const char *const format_names[FORMAT_COUNT] = {"unknown",
#define X(name, spirv, scalar) #name,
                                                TEXEL_FORMATS(X)
#undef X
};

Type format_scalar(TexelFormat format)
{
    static const uint8_t scalars[FORMAT_COUNT] = {TYPE_VOID,
#define X(name, spirv, scalar) TYPE_##scalar,
                                                  TEXEL_FORMATS(X)
#undef X
    };
    return scalars[format];
}

#define BASIC_TYPE(scalar, lanes, bytes, traits) \
    [(scalar) + (lanes)-1] = {.kind = (lanes) == 1 ? KIND_SCALAR : KIND_VECTOR, \
                              .holds = (traits), \
                              .element = (lanes) == 1 ? TYPE_VOID : (scalar), \
                              .count = (lanes) == 1 ? 0 : (lanes), \
                              .stride = (bytes), \
                              .size = (lanes) * (bytes), \
                              .align = ((lanes) == 3 ? 4 : (lanes)) * (bytes), \
                              .depth = (lanes) > 1}
#define BASIC_TYPES(scalar, bytes, traits) \
    BASIC_TYPE(scalar, 1, bytes, traits), BASIC_TYPE(scalar, 2, bytes, traits), BASIC_TYPE(scalar, 3, bytes, traits), \
        BASIC_TYPE(scalar, 4, bytes, traits)

static const TypeInfo fixed_types[FIXED_TYPE_COUNT] = {
    BASIC_TYPES(TYPE_BOOL, 4, HOLDS_BOOL),
    BASIC_TYPES(TYPE_I8, 1, HOLDS_8_BITS),
    BASIC_TYPES(TYPE_U8, 1, HOLDS_8_BITS),
    BASIC_TYPES(TYPE_I16, 2, HOLDS_16_BITS),
    BASIC_TYPES(TYPE_U16, 2, HOLDS_16_BITS),
    BASIC_TYPES(TYPE_I32, 4, 0),
    BASIC_TYPES(TYPE_U32, 4, 0),
    BASIC_TYPES(TYPE_I64, 8, HOLDS_64_BITS),
    BASIC_TYPES(TYPE_U64, 8, HOLDS_64_BITS),
    BASIC_TYPES(TYPE_F16, 2, HOLDS_16_BITS),
    BASIC_TYPES(TYPE_F32, 4, 0),
    BASIC_TYPES(TYPE_F64, 8, HOLDS_64_BITS),
};

void types_init(Module *module)
{
    array_reserve(module->arena, &module->types, 128);
    memcpy(module->types.items, fixed_types, sizeof fixed_types);
    module->types.count = FIXED_TYPE_COUNT;
    module->type_index = hash_index_new(module->arena, 63);
}

static Type add_type(Module *module, TypeInfo info, uint64_t size)
{
    if (size > module->job->limits.type_size)
        job_fail(module->job, WEFT_LIMIT, module->offset, "this type takes %llu bytes, and the most is %d",
                 (unsigned long long)size, (int)module->job->limits.type_size);
    if (info.count > LIMIT_TYPE_SIZE) /* Of handles, which take no bytes. */
        job_fail(module->job, WEFT_LIMIT, module->offset, "an array has more than %d elements", LIMIT_TYPE_SIZE);
    if (info.depth > job_depth(module->job, LIMIT_TYPE_DEPTH) + (uint32_t)(info.kind == KIND_POINTER))
        job_fail(module->job, WEFT_LIMIT, module->offset, "types nest more than %u deep",
                 job_depth(module->job, LIMIT_TYPE_DEPTH));
    info.size = (uint32_t)size;
    *array_add(module->arena, &module->types) = info;
    return module->types.count - 1;
}

/* Fills in what follows from the defining fields. */
static Type add_derived_type(Module *module, TypeInfo info)
{
    const TypeInfo *element = type_info(module, info.element);
    uint64_t size = (uint64_t)info.stride * max_u32(info.count, 1);
    info.align = element->align;
    info.holds = element->holds;
    info.depth = element->depth + 1;
    switch (info.kind) {
    case KIND_MATRIX: info.holds |= HOLDS_MATRIX; break;
    case KIND_ARRAY:
        info.holds |= HOLDS_ARRAY;
        if (!info.count)
            info.holds |= info.length ? HOLDS_OVERRIDE_ARRAY : HOLDS_RUNTIME_ARRAY;
        break;
    case KIND_POINTER:
        info.holds = info.space == SPACE_DEVICE ? 0 : HOLDS_POINTER;
        size = info.align = 8;
        break;
    case KIND_IMAGE:
    case KIND_SAMPLER:
        info.holds = HOLDS_HANDLE;
        info.align = 1;
        break;
    case KIND_ATOMIC:
        info.holds |= HOLDS_ATOMIC;
        info.depth = 0;
        size = element->size;
        break;
    default: break;
    }
    return add_type(module, info, size);
}

typedef struct TypeKey {
    const Module *module;
    const TypeInfo *info;
} TypeKey;

static uint64_t small_fields(const TypeInfo *info)
{
    return (uint64_t)info->kind | (uint64_t)info->space << 8 | (uint64_t)info->access << 16 |
           (uint64_t)info->dimension << 24 | (uint64_t)info->format << 32 | (uint64_t)info->flags << 40;
}

static bool type_matches(const void *key, uint32_t id)
{
    const TypeKey *wanted = key;
    const TypeInfo *a = wanted->info, *b = type_info(wanted->module, id);
    return small_fields(a) == small_fields(b) && a->element == b->element && a->count == b->count &&
           a->length == b->length && a->stride == b->stride && a->name == b->name;
}

static ALWAYS_INLINE Type intern(Module *module, const TypeInfo *info)
{
    uint64_t state = hash_mix(module->seed, small_fields(info) ^ (uint64_t)(info->length + info->name) << 32);
    uint32_t hash = hash_finish(hash_mix(state, (uint64_t)(info->count ^ info->stride << 16) << 32 | info->element));
    TypeKey key = {module, info};
    HashSlot *slot = hash_index_find(&module->type_index, hash, type_matches, &key);
    if (slot->id)
        return slot->id;
    Type type = add_derived_type(module, *info);
    hash_index_fill(module->arena, &module->type_index, slot, hash, type);
    return type;
}

Type type_intern(Module *module, TypeInfo key)
{
    return intern(module, &key);
}

uint32_t type_natural_stride(const Module *module, Type element)
{
    const TypeInfo *info = type_info(module, element);
    return (uint32_t)round_up(info->size, info->align);
}

Type type_matrix(Module *module, Type column, uint32_t columns)
{
    uint32_t stride = type_natural_stride(module, column);
    return type_intern(module, (TypeInfo){.kind = KIND_MATRIX, .element = column, .count = columns, .stride = stride});
}

Type type_array(Module *module, Type element, uint32_t count)
{
    uint32_t stride = type_natural_stride(module, element);
    return type_intern(module, (TypeInfo){.kind = KIND_ARRAY, .element = element, .count = count, .stride = stride});
}

static NOINLINE Type intern_pointer(Module *module, Space space, Access access, Type pointee, Type *recent)
{
    TypeInfo key = {.kind = KIND_POINTER, .space = (uint8_t)space, .access = (uint8_t)access, .element = pointee};
    return *recent = intern(module, &key);
}

Type type_pointer(Module *module, Space space, Access access, Type pointee)
{
    Type *recent = &module->recent_pointers[(pointee + 13 * space) % COUNT_OF(module->recent_pointers)];
    const TypeInfo *guess = type_info(module, *recent);
    if (guess->element == pointee && guess->space == space && guess->access == access && guess->kind == KIND_POINTER)
        return *recent;
    return intern_pointer(module, space, access, pointee, recent);
}

Type type_struct(Module *module, Name name, const Member *members, uint32_t count, uint64_t size, uint32_t align)
{
    if (count > LIMIT_MEMBERS)
        job_fail(module->job, WEFT_LIMIT, module->offset, "a struct has more than %d members", LIMIT_MEMBERS);
    static const Member none; /* So that the end of an empty list can be computed. */
    TypeInfo info = {.kind = KIND_STRUCT, .count = count, .name = name, .align = align};
    info.members = count ? members : &none;
    for (uint32_t i = 0; i < count; i++) {
        const TypeInfo *member = type_info(module, members[i].type);
        info.holds |= member->holds;
        info.depth = max_u32(info.depth, member->depth + 1);
    }
    return add_type(module, info, size);
}

Type type_natural_struct(Module *module, Name name, Member *members, uint32_t count)
{
    uint64_t end = 0;
    uint32_t align = 1;
    for (uint32_t i = 0; i < count; i++) {
        const TypeInfo *member = type_info(module, members[i].type);
        end = round_up(end, member->align);
        members[i].offset = (uint32_t)end;
        end += member->size;
        align = max_u32(align, member->align);
    }
    return type_struct(module, name, members, count, round_up(end, align), align);
}

const char *image_type_fault(const TypeInfo *image)
{
    if (image->flags & IMAGE_ARRAYED && (image->dimension == DIM_3D || image->dimension > DIM_CUBE))
        return "this image cannot have layers";
    if (image->flags & IMAGE_MULTISAMPLED && image->dimension != DIM_2D && image->dimension != DIM_SUBPASS)
        return "this image cannot be multisampled";
    if (image->flags & IMAGE_COMBINED && (image->dimension > DIM_CUBE || image->flags & IMAGE_STORAGE))
        return "this image cannot carry a sampler";
    if (image->flags & IMAGE_STORAGE && (image->dimension == DIM_SUBPASS || image->flags & IMAGE_DEPTH))
        return "this image cannot be for storage";
    if (image->flags & IMAGE_EXTERNAL &&
        (image->flags != IMAGE_EXTERNAL || image->dimension != DIM_2D || image->element != TYPE_F32))
        return "an external image is a plain 2D one of f32";
    if (image->format && format_scalar(image->format) != image->element)
        return "the format holds another scalar type";
    return NULL;
}
