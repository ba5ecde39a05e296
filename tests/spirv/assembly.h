/* SPIR-V for tests, from short pieces of assembly. */
#ifndef WEFT_TESTS_ASSEMBLY_H
#define WEFT_TESTS_ASSEMBLY_H

#include "support/check.h"
#include "support/shell.h"

/* A named part of a file in this folder. It starts at a line ";; name". */
typedef struct Piece {
    const char *name, *text;
} Piece;

typedef ARRAY(Piece) Pieces;

Pieces load_pieces(const char *file);

Blob assemble(const char *text);
/* frame.spvasm, with this as the rest of its function %f. A part before a line ";declarations" goes among the
 * decorations, and one before ";code" among the types and constants. */
const char *framed(const char *piece);

weft_result translate_blob(Blob source, weft_language language);

#endif
