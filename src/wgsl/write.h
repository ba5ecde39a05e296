/* The WGSL writer. */
#ifndef WEFT_WGSL_WRITE_H
#define WEFT_WGSL_WRITE_H

#include "base/text.h"
#include "wgsl/read.h"

/* Runs the passes that make a module fit for wgsl_write. */
void wgsl_prepare(Module *module);

/* The text is in the job's arena. */
Text wgsl_write(Module *module, const Vocabulary *vocabulary);

/* Shortens what wgsl_write gave. The new text is in the same arena. */
Text wgsl_minify(Text text, const Vocabulary *vocabulary);

#endif
