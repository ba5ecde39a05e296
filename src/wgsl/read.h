/* The WGSL reader. */
#ifndef WEFT_WGSL_READ_H
#define WEFT_WGSL_READ_H

#include "ir/module.h"

typedef struct Vocabulary Vocabulary;

/* Hashes WGSL's own words. One serves a context for all its life. */
const Vocabulary *wgsl_vocabulary(Arena *arena);

/* Reads the job's source into an empty module, checking every rule of the language. */
void wgsl_read(Module *module, const Vocabulary *vocabulary);

#endif
