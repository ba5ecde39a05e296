/* What the files of the RDNA recompiler share.
 *
 * They first build the wave as it runs on the hardware. One lane is one invocation, all lanes take every branch
 * together, a vector write is `select(old, new, exec)`, and an effect stands in an `if` on the lane's bit of EXEC. A
 * subgroup operation means the whole wave. The passes of pass/wave.h then make plain code of that. */
#ifndef WEFT_RDNA_READER_H
#define WEFT_RDNA_READER_H

#include "flow/nest.h"
#include "rdna/program.h"

/* A scalar register has two places: its word, and the lane's own bit of it, for when it is a mask. In wave64 a pair
 * has one bit, at its even register. Only the place that is read survives. */
enum {
    PLACE_WORDS = 0,
    PLACE_BITS = PLACE_WORDS + SCALAR_REGISTERS,
    PLACE_VECTORS = PLACE_BITS + SCALAR_REGISTERS,
    PLACE_SCC = PLACE_VECTORS + VECTOR_REGISTERS,
    PLACE_KILLED, /* A bool: whether the pixel was missing from the last valid mask. */
    PLACE_LABEL,  /* For flow/nest.h. */
    PLACE_SPILLS  /* One for each lane of a vector register that holds a scalar. */
};

typedef struct Block {
    uint32_t first, count; /* Its instructions. */
} Block;

typedef struct Spill {
    uint8_t reg, lane;
} Spill;

typedef struct Memory Memory;     /* memory.h */
typedef struct Graphics Graphics; /* graphics.h */

typedef struct Reader {
    Builder b;
    Module *module;
    Arena *arena;
    const RdnaProgram *program;
    EntryPoint entry;
    uint32_t wave_size;
    /* The second try, for true cross-lane work: idle lanes exist, and the first EXEC leaves them out. */
    bool has_whole_waves;

    ARRAY(Instruction) code;
    ARRAY(Block) blocks;
    Nest nest;

    Registers registers;
    uint64_t stale_bits[SCALAR_REGISTERS / 64]; /* Whose word has changed in this block, and not yet its bit. */
    ARRAY(Spill) spills;
    Value lane, local_index;
    Value exec; /* The lane's bit, as a vector instruction finds it. */
    uint32_t masked_writes;
    uint32_t barrier_flags; /* What s_barrier orders. */

    Memory *memory;
    Graphics *graphics;
} Reader;

/* reader.c. Fails at the current instruction. */
_Noreturn COLD void rdna_refuse(Reader *r, weft_status status, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn COLD void refuse_instruction(Reader *r, const Instruction *inst);

/* blocks.c. Decodes what can be reached, and fills `code`, `blocks` and the graph of `nest`. */
void find_blocks(Reader *r);

/* state.c */

static inline Value u32_word(Reader *r, uint32_t bits)
{
    return constant_u32(r->module, bits);
}

/* `type` is u32, i32 or f32, or TYPE_VOID for whichever is at hand. */
Value read_word(Reader *r, const Operand *operand, uint32_t word, Type type);
Value read_vgpr(Reader *r, uint32_t reg, Type type);
Piece operand_piece(Reader *r, const Operand *operand, uint32_t word);
/* To a scalar register, or under `exec` to a vector one. The value is a u32, an i32 or an f32. */
void write_word(Reader *r, const Operand *operand, uint32_t word, Value value);
void write_piece(Reader *r, const Operand *operand, uint32_t word, Piece piece);
/* What the lanes of `mask` get. With NO_VALUE, all lanes. */
void write_vgpr(Reader *r, uint32_t reg, Value value, Value mask);
/* The lane's own bit of a mask. */
Value read_mask(Reader *r, const Operand *operand);
void write_mask(Reader *r, const Operand *operand, Value bit);
/* Whether a scalar operand's word is known to be made of lanes' bits. */
bool holds_mask(Reader *r, const Operand *operand);
Value read_flag(Reader *r, uint32_t place);
void write_flag(Reader *r, uint32_t place, Value flag);
/* Whether some lane has the bit. */
Value any_lane(Reader *r, Value bit);
void settle_bits(Reader *r);
/* Looks through bitcasts and masked writes, to what the active lanes got. */
Value unmasked(Reader *r, Value value);

/* Effects go between these two calls, and happen in the lanes of `exec` for which `condition` holds. That may be
 * NO_VALUE. No register may be written meanwhile. The values are replaced by ones that are zero in other lanes. */
Value open_guard(Reader *r, Value condition);
void close_guard(Reader *r, Value guard, Value *values, uint32_t count);

/* start.c */
void start_wave(Reader *r);
Value load_builtin(Reader *r, Builtin builtin, Type type);

/* scalar.c, vector.c and lanes.c. The last two return false for an instruction that is not theirs. */
void translate_scalar(Reader *r, const Instruction *inst);
void translate_vector(Reader *r, const Instruction *inst);
bool translate_relative(Reader *r, const Instruction *inst);
bool translate_lanes(Reader *r, const Instruction *inst);
/* The registers that an instruction which M0 indexes may write, or an OPERAND_NONE. */
Operand relative_destination(const Reader *r, const Instruction *inst);
void find_spills(Reader *r);
/* Source 0 of a DPP instruction. This narrows `exec` to the lanes that it writes. */
Value read_across(Reader *r, const Instruction *inst);
Value read_lane(Reader *r, Value value, Value lane);

/* memory.c: SMEM, MUBUF, MTBUF, FLAT, GLOBAL, SCRATCH and DS. */
void start_memory(Reader *r);
/* A first word that is a pointer, a descriptor or a push constant. NO_VALUE for any other. */
Value held_by_memory(Reader *r, const Held *held);
void translate_memory(Reader *r, const Instruction *inst);
/* Before registers_finish, while the merges can still be followed. */
void check_memory(Reader *r);
/* On the module, once its masked selects and dead code are gone. */
void finish_memory(Reader *r);

/* graphics.c and image.c */
void start_graphics(Reader *r);
/* A first word of a vertex or pixel shader. NO_VALUE if it is none of theirs. */
Value held_by_graphics(Reader *r, const Held *held);
void translate_interpolation(Reader *r, const Instruction *inst);
void translate_export(Reader *r, const Instruction *inst);
void translate_image(Reader *r, const Instruction *inst);
/* At the end of the function, where every s_endpgm leads. */
void finish_graphics(Reader *r);

#endif
