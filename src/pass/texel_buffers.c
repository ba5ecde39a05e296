/* Turns a texel buffer into a storage buffer with the same bytes. The shader does the format's conversion itself.
 *
 *     @t = image<buffer, f32 storage, rgba8unorm>    =>    @t = storage [u32]
 *     image_load (load @t), %i                             unpack_unorm8 (load (access @t, %i))
 */
#include "pass/images.h"

enum { HALF_WORD = 16, HALF_WORD_MASK = 0xffff };

/* A texel is whole words, so that invocations can write neighbouring ones at the same time. */
typedef struct Packing {
    uint8_t words, lanes; /* In a texel. */
    uint8_t pack, unpack; /* A word's opcodes. 0 for 16-bit integers, and for lanes that fill a word. */
} Packing;

#define PACKED(words, lanes, kind) \
    { \
        words, lanes, OP_PACK_##kind, OP_UNPACK_##kind \
    }

static const Packing packings[FORMAT_COUNT] = {
    [FORMAT_rgba8unorm] = PACKED(1, 4, UNORM8),
    [FORMAT_rgba8snorm] = PACKED(1, 4, SNORM8),
    [FORMAT_rgba8uint] = PACKED(1, 4, U8),
    [FORMAT_rgba8sint] = PACKED(1, 4, I8),
    [FORMAT_rg16unorm] = PACKED(1, 2, UNORM16),
    [FORMAT_rg16snorm] = PACKED(1, 2, SNORM16),
    [FORMAT_rg16float] = PACKED(1, 2, HALF),
    [FORMAT_rgba16unorm] = PACKED(2, 4, UNORM16),
    [FORMAT_rgba16snorm] = PACKED(2, 4, SNORM16),
    [FORMAT_rgba16float] = PACKED(2, 4, HALF),
    [FORMAT_rg16uint] = {1, 2, 0, 0},
    [FORMAT_rg16sint] = {1, 2, 0, 0},
    [FORMAT_rgba16uint] = {2, 4, 0, 0},
    [FORMAT_rgba16sint] = {2, 4, 0, 0},
    [FORMAT_r32uint] = {1, 1, 0, 0},
    [FORMAT_r32sint] = {1, 1, 0, 0},
    [FORMAT_r32float] = {1, 1, 0, 0},
    [FORMAT_rg32uint] = {2, 2, 0, 0},
    [FORMAT_rg32sint] = {2, 2, 0, 0},
    [FORMAT_rg32float] = {2, 2, 0, 0},
    [FORMAT_rgba32uint] = {4, 4, 0, 0},
    [FORMAT_rgba32sint] = {4, 4, 0, 0},
    [FORMAT_rgba32float] = {4, 4, 0, 0},
};

Type texel_array(Module *module, TexelFormat format)
{
    const Packing *packing = &packings[format];
    if (!packing->words)
        fail_image_feature(module, job_format(module->job, "texel buffers of %s", format_names[format]));
    return type_array(module, type_vector(packing->pack ? TYPE_U32 : format_scalar(format), packing->words), 0);
}

/* The word's type says whether its halves are signed. */
static Value unpack_word(Builder *b, const Packing *packing, Value word)
{
    if (packing->unpack)
        return build_unary(b, packing->unpack, word);
    Value halves[2];
    halves[0] = build_with(b, OP_SHR, build_with(b, OP_SHL, word, HALF_WORD), HALF_WORD);
    halves[1] = build_with(b, OP_SHR, word, HALF_WORD);
    return build_construct(b, type_vector(type_of(b, word), 2), halves, 2);
}

static Value pack_word(Builder *b, const Packing *packing, Value lanes)
{
    if (packing->pack)
        return build_unary(b, packing->pack, lanes);
    Value low = build_with(b, OP_AND, build_extract(b, lanes, 0), HALF_WORD_MASK);
    return build_binary(b, OP_OR, low, build_with(b, OP_SHL, build_extract(b, lanes, 1), HALF_WORD));
}

/* Lanes that the format lacks read as 0, but alpha as 1. */
static Value unpack_texel(Builder *b, const Packing *packing, Value words, Type type)
{
    Value parts[TEXEL_LANES] = {words};
    uint32_t count = packing->lanes == packing->words ? 1 : packing->words;
    for (uint32_t i = 0; packing->lanes != packing->words && i < count; i++)
        parts[i] = unpack_word(b, packing, build_swizzle(b, words, i, 1));
    for (uint32_t lane = packing->lanes; lane < TEXEL_LANES; lane++)
        parts[count++] = constant_integer(b->module, type_scalar(type), lane == TEXEL_LANES - 1);
    return build_construct(b, type, parts, count);
}

static Value pack_texel(Builder *b, const Packing *packing, Value texel, Type type)
{
    if (packing->lanes == packing->words)
        return build_swizzle(b, texel, SWIZZLE_IDENTITY, packing->lanes);
    Value words[2];
    uint32_t lanes = packing->lanes / packing->words;
    for (uint32_t i = 0; i < packing->words; i++)
        words[i] = pack_word(b, packing, build_swizzle(b, texel, SWIZZLE_IDENTITY >> 2 * lanes * i, lanes));
    return build_construct(b, type, words, packing->words);
}

Value build_texel_address(Rewriter *w, Value buffer, Value index)
{
    if (packings[value_global(w->module, buffer)->origin.format].lanes != 1)
        fail_image_feature(w->module, "atomics on texels that are not one 32-bit number");
    return build_access(&w->b, buffer, index, INST_DEFINED);
}

Value build_texel_access(Rewriter *w, const Global *buffer, const ImageOperands *operands)
{
    Builder *b = &w->b;
    const Packing *packing = &packings[buffer->origin.format];
    if (w->inst.op > OP_IMAGE_SIZE)
        fail_image_feature(w->module, "multisampled texel buffers");
    Value length = emit(b, OP_ARRAY_LENGTH, 0, TYPE_U32, 0, &buffer->value, 1);
    if (w->inst.op == OP_IMAGE_SIZE)
        return length;
    /* The target would move an index that is out of range onto some other texel. */
    Value index = build_convert(b, TYPE_U32, operands->role[ROLE_COORDINATE]);
    /* Direct3D's reader has already guarded its loads. */
    bool is_guarded = w->module->has_registers && w->inst.op == OP_IMAGE_LOAD;
    Value is_inside = is_guarded ? NO_VALUE : build_binary(b, OP_LT, index, length);
    Value pointer = build_access(b, buffer->value, index, INST_DEFINED);
    if (w->inst.op == OP_IMAGE_LOAD) {
        Value words = build_load(b, pointer);
        if (!is_guarded)
            words = build_select(b, is_inside, words, constant_zero(w->module, type_of(b, words)));
        return unpack_texel(b, packing, words, w->inst.type);
    }
    build_if(b, is_inside);
    build_store(b, pointer, pack_texel(b, packing, operands->role[ROLE_TEXEL], pointee_of(b, pointer)));
    build_end_if(b);
    return NO_VALUE;
}
