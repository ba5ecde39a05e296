/* For a pass that gives some globals another type: rewrites every use of a pointer into one, keeping track of the
 * Place that each such pointer stands for. Pointer parameters must have been specialized. */
#ifndef WEFT_PASS_PLACES_H
#define WEFT_PASS_PLACES_H

#include "pass/rewrite.h"
#include "pass/split.h"

typedef struct PlaceRewriter {
    Rewriter w;
    Splitter splitter;    /* Does the loads and stores. */
    Type *original_types; /* By global: what it held, if that has changed; else TYPE_VOID. */
    /* Any other instruction whose first operand is `place`. One that gives a pointer changes `place` to match. */
    void (*rewrite_use)(struct PlaceRewriter *r, Place *place);
    /* If set, this gives the new type of what a buffer address leads to. */
    Type (*addressed_type)(struct PlaceRewriter *r, Type type);
    Words indices; /* By old instruction: where its place is, plus one. */
    ARRAY(Place) places;
} PlaceRewriter;

/* Records a global's old type and gives it a new one. */
void change_global_type(PlaceRewriter *r, uint32_t global, Access access, Type type);

static inline Type original_type(const PlaceRewriter *r, Value global)
{
    return r->original_types[module_inst(r->w.module, global)->immediate];
}

void rewrite_places(PlaceRewriter *r, const Words *functions);

#endif
