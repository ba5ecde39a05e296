/* Types. A type is an index into its module's table, and equal types have equal indices; structs are nominal.
 *
 * Scalars and vectors, the basic types, have fixed indices: four times the scalar's rank plus the lanes less one.
 * Most questions about them are therefore arithmetic, and need no module. */
#ifndef WEFT_IR_TYPE_H
#define WEFT_IR_TYPE_H

#include "base/names.h"

typedef struct Module Module;
typedef uint32_t Type;
typedef uint32_t Value;

enum {
    TYPE_VOID = 0,
    TYPE_BOOL = 4,
    TYPE_I8 = 8,
    TYPE_U8 = 12,
    TYPE_I16 = 16,
    TYPE_U16 = 20,
    TYPE_I32 = 24,
    TYPE_U32 = 28,
    TYPE_I64 = 32,
    TYPE_U64 = 36,
    TYPE_F16 = 40,
    TYPE_F32 = 44,
    TYPE_F64 = 48,
    FIXED_TYPE_COUNT = 52,
    /* A buffer address, low word first. This needs no 64-bit integers, and lets a struct hold the address of its like.
     */
    TYPE_ADDRESS = TYPE_U32 + 1
};

#define CLASS_OF(scalar) BIT((scalar) / 4)

/* Sets of scalar types. */
typedef enum ScalarClass {
    CLASS_NONE = 0,
    CLASS_BOOL = CLASS_OF(TYPE_BOOL),
    CLASS_SINT = CLASS_OF(TYPE_I8) | CLASS_OF(TYPE_I16) | CLASS_OF(TYPE_I32) | CLASS_OF(TYPE_I64),
    CLASS_UINT = CLASS_SINT << 1,
    CLASS_WORD = CLASS_OF(TYPE_I32) | CLASS_OF(TYPE_U32),
    CLASS_SINGLE = CLASS_OF(TYPE_F32),
    CLASS_SHORT = CLASS_OF(TYPE_F16) | CLASS_SINGLE, /* No target has transcendental functions of f64. */
    CLASS_FLOAT = CLASS_SHORT | CLASS_OF(TYPE_F64),
    CLASS_INTEGER = CLASS_SINT | CLASS_UINT,
    CLASS_SIGNED = CLASS_SINT | CLASS_FLOAT,
    CLASS_NUMBER = CLASS_INTEGER | CLASS_FLOAT,
    CLASS_BITS = CLASS_INTEGER | CLASS_BOOL,
    CLASS_ANY = CLASS_NUMBER | CLASS_BOOL
} ScalarClass;

typedef enum TypeKind {
    KIND_VOID,
    KIND_SCALAR,
    KIND_VECTOR,
    KIND_MATRIX,
    KIND_ARRAY,
    KIND_STRUCT,
    KIND_POINTER,
    KIND_IMAGE,
    KIND_SAMPLER,
    KIND_ATOMIC /* For a reader's own checking. No value has such a type: atomicity belongs to the access. */
} TypeKind;

typedef enum Space {
    SPACE_FUNCTION,
    SPACE_PRIVATE,
    SPACE_WORKGROUP,
    SPACE_UNIFORM,
    SPACE_STORAGE,
    SPACE_IMMEDIATE, /* Push constants. */
    SPACE_HANDLE,    /* Images and samplers. */
    SPACE_INPUT,
    SPACE_OUTPUT,
    SPACE_DEVICE, /* Reached by a buffer address. */
    SPACE_COUNT
} Space;

typedef enum Access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_READ_WRITE } Access;
typedef enum Dimension { DIM_1D, DIM_2D, DIM_3D, DIM_CUBE, DIM_BUFFER, DIM_SUBPASS, DIM_COUNT } Dimension;

enum {
    IMAGE_ARRAYED = BIT(0),
    IMAGE_MULTISAMPLED = BIT(1),
    IMAGE_DEPTH = BIT(2), /* As declared, and on a sampler too. Whether a sample compares is up to the instruction. */
    IMAGE_STORAGE = BIT(3),
    IMAGE_EXTERNAL = BIT(4),
    IMAGE_COMBINED = BIT(5) /* Carries its own sampler. */
};

/* clang-format off */
#define TEXEL_FORMATS(X) /* WebGPU's name, SPIR-V's name, the shader's scalar */ \
    X(rgba8unorm, Rgba8, F32)       X(rgba8snorm, Rgba8Snorm, F32)   X(rgba8uint, Rgba8ui, U32) \
    X(rgba8sint, Rgba8i, I32)       X(rgba16unorm, Rgba16, F32)      X(rgba16snorm, Rgba16Snorm, F32) \
    X(rgba16uint, Rgba16ui, U32)    X(rgba16sint, Rgba16i, I32)      X(rgba16float, Rgba16f, F32) \
    X(rgba32uint, Rgba32ui, U32)    X(rgba32sint, Rgba32i, I32)      X(rgba32float, Rgba32f, F32) \
    X(rg8unorm, Rg8, F32)           X(rg8snorm, Rg8Snorm, F32)       X(rg8uint, Rg8ui, U32) \
    X(rg8sint, Rg8i, I32)           X(rg16unorm, Rg16, F32)          X(rg16snorm, Rg16Snorm, F32) \
    X(rg16uint, Rg16ui, U32)        X(rg16sint, Rg16i, I32)          X(rg16float, Rg16f, F32) \
    X(rg32uint, Rg32ui, U32)        X(rg32sint, Rg32i, I32)          X(rg32float, Rg32f, F32) \
    X(r8unorm, R8, F32)             X(r8snorm, R8Snorm, F32)         X(r8uint, R8ui, U32) \
    X(r8sint, R8i, I32)             X(r16unorm, R16, F32)            X(r16snorm, R16Snorm, F32) \
    X(r16uint, R16ui, U32)          X(r16sint, R16i, I32)            X(r16float, R16f, F32) \
    X(r32uint, R32ui, U32)          X(r32sint, R32i, I32)            X(r32float, R32f, F32) \
    X(rgb10a2unorm, Rgb10A2, F32)   X(rgb10a2uint, Rgb10a2ui, U32)   X(rg11b10ufloat, R11fG11fB10f, F32) \
    X(bgra8unorm, Unknown, F32)
/* clang-format on */

typedef enum TexelFormat {
    FORMAT_UNKNOWN,
#define X(name, spirv, scalar) FORMAT_##name,
    TEXEL_FORMATS(X)
#undef X
        FORMAT_COUNT
} TexelFormat;

/* What a type is or holds, at any depth. */
enum {
    HOLDS_BOOL = BIT(0),
    HOLDS_8_BITS = BIT(1),
    HOLDS_16_BITS = BIT(2),
    HOLDS_64_BITS = BIT(3),
    HOLDS_ARRAY = BIT(4),
    HOLDS_RUNTIME_ARRAY = BIT(5),
    HOLDS_OVERRIDE_ARRAY = BIT(6),
    HOLDS_HANDLE = BIT(7),
    HOLDS_POINTER = BIT(8),
    HOLDS_ATOMIC = BIT(9),
    HOLDS_MATRIX = BIT(10)
};

typedef struct Member {
    Name name;
    Type type;
    uint32_t offset;
    uint32_t matrix_stride; /* Of the matrix that the member is, or is an array of. 0 is the natural one. */
    bool is_row_major;
} Member;

typedef struct TypeInfo {
    uint8_t kind;
    uint8_t space;     /* Of a pointer. */
    uint8_t access;    /* Of a pointer or a storage image. */
    uint8_t dimension; /* Of an image, as are the next two. */
    uint8_t format;
    uint8_t flags;
    uint16_t holds;
    Type element;    /* A component, column, element, pointee or texel scalar. */
    uint32_t count;  /* Of components, columns, elements or members. 0 for an array that has no constant length. */
    Value length;    /* The expression over overrides that sizes an array, if one does. */
    uint32_t stride; /* From one element to the next. */
    Name name;       /* Of a struct. A reader may set it on another type, to tell it from its equals. */
    uint32_t size, align, depth;
    const Member *members;
} TypeInfo;

static inline bool type_is_basic(Type type)
{
    return type - TYPE_BOOL < FIXED_TYPE_COUNT - TYPE_BOOL;
}

static inline bool type_is_scalar(Type type)
{
    return type_is_basic(type) && type % 4 == 0;
}

static inline bool type_is_vector(Type type)
{
    return type_is_basic(type) && type % 4 != 0;
}

/* Whether it is a scalar or vector of one of these scalars. */
static inline bool type_in(Type type, uint32_t scalars)
{
    return type < FIXED_TYPE_COUNT && (CLASS_OF(type) & scalars);
}

/* The next five take basic types. */

static inline Type type_scalar(Type type)
{
    return type & ~3u;
}

static inline uint32_t type_lanes(Type type)
{
    return type % 4 + 1;
}

/* One lane gives the scalar. */
static inline Type type_vector(Type type, uint32_t lanes)
{
    return type_scalar(type) + lanes - 1;
}

static inline Type type_with_scalar(Type type, Type scalar)
{
    return scalar + type % 4;
}

/* The bits in one lane. */
static inline uint32_t type_width(Type type)
{
    static const uint8_t widths[16] = {0, 1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64};
    return widths[type / 4 % 16];
}

/* The unsigned integers of the same width and shape as a numeric basic type. */
static inline Type type_unsigned(Type type)
{
    return type_with_scalar(type, TYPE_U8 + 8 * lowest_bit(type_width(type) / 8));
}

static inline Type type_signed(Type type)
{
    return type_unsigned(type) - 4;
}

/* The bytes from one part of a vector, matrix or array to the next, within a member that has this matrix layout. */
static inline uint32_t part_stride(const TypeInfo *info, uint32_t matrix_stride, bool is_row_major)
{
    if (info->kind == KIND_MATRIX && is_row_major)
        return type_width(info->element) / 8;
    return matrix_stride && info->kind == (is_row_major ? KIND_VECTOR : KIND_MATRIX) ? matrix_stride : info->stride;
}

static inline bool space_has_layout(Space space)
{
    return space == SPACE_UNIFORM || space == SPACE_STORAGE || space == SPACE_IMMEDIATE || space == SPACE_DEVICE;
}

static inline bool space_is_read_only(Space space)
{
    return space == SPACE_UNIFORM || space == SPACE_IMMEDIATE || space == SPACE_HANDLE || space == SPACE_INPUT;
}

static inline bool space_has_bindings(Space space)
{
    return space == SPACE_UNIFORM || space == SPACE_STORAGE || space == SPACE_HANDLE;
}

/* What texel_pointer gives: the one pointer among the handles that leads to a number. */
static inline bool is_texel_pointer(Space space, Access access, Type pointee)
{
    return space == SPACE_HANDLE && access == ACCESS_READ_WRITE && type_is_scalar(pointee);
}

/* Why no image can have this type, or NULL. */
const char *image_type_fault(const TypeInfo *image);

/* The components of an image's coordinate, without the layer, and of its size. */
static inline uint32_t image_coordinate_lanes(const TypeInfo *image)
{
    static const uint8_t lanes[DIM_COUNT] = {1, 2, 3, 3, 1, 2};
    return lanes[image->dimension];
}

static inline uint32_t image_size_lanes(const TypeInfo *image)
{
    return image->dimension == DIM_CUBE ? 2 : image_coordinate_lanes(image);
}

static inline bool image_has_levels(const TypeInfo *image)
{
    return image->dimension <= DIM_CUBE && !(image->flags & (IMAGE_STORAGE | IMAGE_MULTISAMPLED));
}

extern const char *const space_names[SPACE_COUNT];
extern const char *const access_names[4];
extern const char *const format_names[FORMAT_COUNT];
extern const char *const scalar_names[FIXED_TYPE_COUNT / 4];
Type format_scalar(TexelFormat format);

void types_init(Module *module);

/* The constructors refuse a type past the limits on size and depth, pointing at the module's `offset`. */

/* Interns any type but a struct, from the fields that define it. */
Type type_intern(Module *module, TypeInfo key);
Type type_matrix(Module *module, Type column, uint32_t columns);
/* With the natural stride. A count of 0 makes a runtime array. */
Type type_array(Module *module, Type element, uint32_t count);
Type type_pointer(Module *module, Space space, Access access, Type pointee);
/* Makes a new struct, which keeps `members`. */
Type type_struct(Module *module, Name name, const Member *members, uint32_t count, uint64_t size, uint32_t align);
/* The same, with each member at the first offset that its alignment allows. */
Type type_natural_struct(Module *module, Name name, Member *members, uint32_t count);

uint32_t type_natural_stride(const Module *module, Type element);

#endif
