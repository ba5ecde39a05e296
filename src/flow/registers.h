/* Turns a machine's untyped 32-bit registers into typed SSA values, while a reader builds structured code.
 *
 * A register holds a piece: a literal, one lane of a value, or a merge of what it held on several paths. A copy moves
 * pieces and builds nothing. A bool stands for a mask of all ones or all zeros. The reader opens, leaves and closes
 * control instructions through this file, and they get no results or parameters at first. registers_finish then
 * keeps the merges that are read, infers their types, joins neighbours into vectors, and passes them along the exits:
 *
 *     if %c { r0 = %a; exit } { exit }    =>    %m: f32 = if %c { exit %a } { exit f32(0) }
 *     mul r0, r0                                mul %m, %m
 *
 * Control instructions in which no register changes may be built with the plain builder. */
#ifndef WEFT_FLOW_REGISTERS_H
#define WEFT_FLOW_REGISTERS_H

#include "ir/builder.h"

enum { PIECE_LITERAL = NO_VALUE, PIECE_MERGE = VALUE_MODULE | VALUE_LOCAL };

typedef struct Piece {
    Value value;    /* A scalar or vector of bool, i32, u32 or f32, or one of the two above. */
    uint32_t index; /* Its lane, the literal's bits, or the merge's number. */
} Piece;

/* What is known of some pieces: the ScalarClass bits of their types, and these. */
enum {
    PIECES_NOT_MASK = BIT(16),  /* One may be other than all ones or all zeros. */
    PIECES_NOT_FLOAT = BIT(17), /* One is a literal that a target may not preserve as a float. */
    PIECES_FLOAT_LITERAL = BIT(18),
    PIECES_VARY = BIT(19) /* One is not a literal. */
};

typedef struct Merge {
    uint32_t place;        /* The register. */
    Value control;         /* Whose result or parameter it is. */
    uint32_t traits;       /* As far as they were known when it was made. */
    uint32_t source_count; /* One source for each edge. */
    Piece *sources;        /* NULL at the top of a loop, until that is closed. */
    Piece first;           /* At the top of a loop, what it starts as. */
} Merge;

typedef struct Change {
    uint32_t place;
    Piece piece;
} Change;

/* A jump, with the registers that have changed since its target was opened. */
typedef struct Edge {
    Value jump;
    uint32_t join, ordinal;
    uint32_t previous; /* The join's edge before this one, plus one. */
    uint32_t first_change, change_count;
} Edge;

/* Where edges meet: after a control instruction, or at the top of a loop. */
typedef struct Join {
    Value control;
    uint32_t last_edge, edge_count; /* The first is an index plus one. */
    uint32_t first_merge, merge_count;
} Join;

/* An open control instruction. A loop's top is the join after its own. */
typedef struct Region {
    uint32_t join;
    uint32_t undo_count;
} Region;

typedef struct Register {
    Piece piece;
    Value block; /* The one in which its old content was last saved. */
    uint32_t note;
} Register;

typedef struct Undo {
    uint32_t place;
    Register old;
} Undo;

/* A value made of pieces of which some are merges. Until the end an `undef` in the code stands for it. */
typedef struct PendingRead {
    Piece pieces[4];
    Type type;
} PendingRead;

typedef struct Registers {
    Builder *b;
    Arena *arena;
    Register *file;
    uint64_t *marks; /* A set of registers, which lie from first_mark up to mark_limit. */
    uint32_t first_mark, mark_limit;
    Value block; /* The innermost region's current one, or NO_VALUE outside them all. */
    ARRAY(Undo) undos;
    ARRAY(Change) changes;
    ARRAY(Edge) edges;
    ARRAY(Join) joins;
    ARRAY(Merge) merges;
    ARRAY(PendingRead) reads;
    Words outer_blocks;
    uint64_t budget;
    bool keeps_scalars; /* No merges become vectors. */
} Registers;

/* registers.c */

/* All start as zero. Merges become vectors only within an aligned group of four registers. */
Registers registers_new(Builder *b, Arena *arena, uint32_t count);
/* Counts work against the limit on growth. */
void registers_spend(Registers *r, uint64_t work);

static inline Piece register_get(const Registers *r, uint32_t place)
{
    return r->file[place].piece;
}

static inline void register_set(Registers *r, uint32_t place, Piece piece)
{
    Register *target = &r->file[place];
    if (target->block != r->block) {
        *array_add(r->arena, &r->undos) = (Undo){place, *target};
        target->block = r->block;
    }
    target->piece = piece;
}

/* Opens an `if` or a `scope` and its first block, or a `switch` with no block yet. */
Region region_open(Registers *r, Op op, Value operand);
/* Before a loop is opened, names each register that it may set. */
void loop_will_set(Registers *r, uint32_t place);
Region region_open_loop(Registers *r);
/* Starts an `if`'s second block, or a case, with the registers as they were at the opening. */
void region_block(Registers *r, Region region, const Value *cases, uint32_t count, bool is_default);
void region_exit(Registers *r, Region region);
void region_continue(Registers *r, Region loop);
/* A block that is still open exits, or in a loop continues. If nothing leaves, `unreachable` follows. */
void region_close(Registers *r, Region region);

/* registers_piece.c */

static inline Piece literal_piece(uint32_t bits)
{
    return (Piece){PIECE_LITERAL, bits};
}

static inline bool piece_equals(Piece a, Piece b)
{
    return a.value == b.value && a.index == b.index;
}

/* A scalar answers for every lane. */
Piece piece_of(const Builder *b, Value value, uint32_t lane);
uint32_t pieces_traits(const Registers *r, const Piece *pieces, uint32_t count);
/* The scalar type that holds pieces with these traits most naturally, and keeps their bits. */
Type natural_scalar(uint32_t traits);
/* One to four pieces as a value with this scalar type and the same bits. As a bool, any bit makes a piece true. */
Value pieces_value(Registers *r, const Piece *pieces, uint32_t count, Type scalar);
/* The same, where none is a merge. */
Value build_from_pieces(Builder *b, const Piece *pieces, uint32_t count, Type scalar);

/* registers_merge.c. Call it after builder_finish, with the function's index. */
void registers_finish(Registers *r, uint32_t function);

#endif
