/* The interpreter. It runs a compute shader a subgroup at a time, each in lockstep, and switches at barriers. */
#ifndef WEFT_RUN_RUN_H
#define WEFT_RUN_RUN_H

#include "ir/module.h"

/* Runs the module's one entry point, whose overrides have all been substituted, on the dispatch's buffers. */
void run_dispatch(Module *module, const weft_dispatch *dispatch);

#endif
