/* A small assembler. Instructions are as in a listing, ended by a line break or a semicolon, with these differences:
 *
 *     dcl_resource !3 t0, 0x5555     `!` gives the opcode's own fields as a number; bare numbers are further words
 *     ld +0x201 r0.x, r0, t0.xyzw    `+` gives an extended opcode word
 *     icb 1, 2, 3, 4                 the immediate constant buffer
 *
 * The container has no signatures, so the declarations describe the inputs and outputs. */
#ifndef WEFT_TESTS_DXBC_ASSEMBLE_H
#define WEFT_TESTS_DXBC_ASSEMBLE_H

#include "dxbc/opcodes.h"
#include "support/check.h"
#include "support/gpu.h"

enum { MOST_WORDS = 1 << 15, BINDING_S0 = 16, BINDING_T0 = 32, BINDING_U0 = 160, BINDING_COUNTER0 = 224 };

typedef struct Bytecode {
    uint32_t words[MOST_WORDS];
    uint32_t count;
    bool has_opcode[DX_COUNT];
} Bytecode;

/* The text starts with the profile, as "cs_5_0". The result lasts until the next call. */
Bytecode *assemble(const char *text);
/* Adds a chunk after the code. There is room in the header for one. */
void add_chunk(Bytecode *code, const char *tag, const void *bytes, uint32_t size);

weft_result translate_bytecode(const Bytecode *code, const weft_target *target);
/* Fails the test unless it translates. */
weft_result translate_assembly(const char *text, const weft_target *target);
#endif
