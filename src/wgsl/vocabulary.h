/* WGSL's keywords, reserved words and predeclared names, with what each means. */
#ifndef WEFT_WGSL_VOCABULARY_H
#define WEFT_WGSL_VOCABULARY_H

#include "ir/module.h"
#include "wgsl/token.h"

/* WGSL has no 64-bit types, so the IR's stand for its abstract numbers. */
enum { TYPE_ABSTRACT_INT = TYPE_I64, TYPE_ABSTRACT_FLOAT = TYPE_F64 };

typedef enum WordKind {
    WORD_NONE,
    WORD_KEYWORD, /* a: the TokenKind */
    WORD_SPACE,   /* a: the Space */
    WORD_ACCESS,  /* a: the Access */
    WORD_FORMAT,  /* a: the TexelFormat */

    WORD_BASIC,   /* a: the type */
    WORD_VECTOR,  /* a: the lanes */
    WORD_MATRIX,  /* a: the columns, b: the rows, c: the scalar, if the name gives it */
    WORD_TEXTURE, /* a: the Dimension, b: IMAGE_ flags */
    WORD_SAMPLER, /* b: IMAGE_ flags */
    WORD_ARRAY,
    WORD_ATOMIC,
    WORD_POINTER,
    WORD_BUFFER,

    WORD_OPERATION,   /* a: the Op, whose signature it has; b: its immediate; c: its scalars, if fewer than the Op's */
    WORD_COMPOUND,    /* a: the Compound; b: an Op that it is built on */
    WORD_IMAGE_CALL,  /* a: the TextureCall */
    WORD_ATOMIC_CALL, /* a: the Op */
    WORD_BARRIER,     /* a: BARRIER_ flags */
    WORD_MEMORY_CALL  /* a: the MemoryCall */
} WordKind;

/* Built-in functions that are not one instruction with one signature. */
typedef enum Compound {
    COMPOUND_BITCAST,
    COMPOUND_REDUCE,
    COMPOUND_MIX,
    COMPOUND_LDEXP,
    COMPOUND_SPLIT,
    COMPOUND_MATRIX,
    COMPOUND_PACKED_DOT,
    COMPOUND_CLAMPED_PACK
} Compound;

typedef enum TextureCall {
    TEXTURE_SAMPLE,
    TEXTURE_SAMPLE_BIAS,
    TEXTURE_SAMPLE_COMPARE,
    TEXTURE_SAMPLE_COMPARE_LEVEL,
    TEXTURE_SAMPLE_GRAD,
    TEXTURE_SAMPLE_LEVEL,
    TEXTURE_SAMPLE_CLAMPED,
    TEXTURE_GATHER,
    TEXTURE_GATHER_COMPARE,
    TEXTURE_LOAD,
    TEXTURE_STORE,
    TEXTURE_DIMENSIONS,
    TEXTURE_LAYERS,
    TEXTURE_LEVELS,
    TEXTURE_SAMPLES
} TextureCall;

typedef enum MemoryCall {
    MEMORY_ARRAY_LENGTH,
    MEMORY_UNIFORM_LOAD,
    MEMORY_BUFFER_LENGTH,
    MEMORY_BUFFER_VIEW,
    MEMORY_BUFFER_ARRAY_VIEW
} MemoryCall;

typedef struct Word {
    const char *spelling;
    uint8_t kind, a, b;
    uint16_t c;
} Word;

/* Entry 0 is no word. */
extern const Word wgsl_words[];
extern const uint32_t wgsl_word_count;
extern const char *const token_spellings[TOKEN_KIND_COUNT];

/* The name of each word is its index in wgsl_words. */
struct Vocabulary {
    Names names;
};

/* The word for an image or sampler type, or NULL if WGSL has none. */
const Word *handle_word(const TypeInfo *info);

static inline bool word_is_type(const Word *word)
{
    return word->kind >= WORD_BASIC && word->kind <= WORD_BUFFER;
}

static inline bool word_is_function(const Word *word)
{
    return word->kind >= WORD_OPERATION;
}

#endif
