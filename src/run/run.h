/* The interpreter. It runs a compute shader a subgroup at a time, each in lockstep, and switches at barriers. */
#ifndef WEFT_RUN_RUN_H
#define WEFT_RUN_RUN_H

#include "ir/module.h"

/* Runs the module's one entry point, whose overrides have all been substituted, on the dispatch's buffers. */
void run_dispatch(Module *module, const weft_dispatch *dispatch);

/* Runs it as one invocation with no buffers. Returns, by global, the bytes that it left in each private variable, or
 * NULL for one that it never reached. They belong to `arena`. */
uint8_t *const *run_alone(Module *module, Arena *arena, uint64_t step_limit);

#endif
