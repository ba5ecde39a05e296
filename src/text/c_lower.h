/* Steps that the languages with C's syntax share in their own passes. */
#ifndef WEFT_TEXT_C_LOWER_H
#define WEFT_TEXT_C_LOWER_H

#include "pass/lower.h"
#include "pass/subgroups.h"

bool has_push_constants(const Module *module);
/* From built-in inputs that any function may read. */
LaneInfo build_lane_info(Lowerer *l);

/* These change the instruction that the rewriter is at, which is then still to be guarded and copied. */

void set_image_operands(Rewriter *w, const ImageOperands *operands);
/* A read and its `residency` are two calls, so the second gets a copy of the read, to be written in its place. */
void repeat_read(Rewriter *w);

#endif
