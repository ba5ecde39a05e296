/* Writes one entry point as GLSL. docs/glsl.md says what becomes of each feature. */
#ifndef WEFT_GLSL_WRITE_H
#define WEFT_GLSL_WRITE_H

#include "base/text.h"
#include "text/reserved.h"

extern const WordLists glsl_words;

/* Changes the module. The text is in the job's arena. */
Text glsl_write(Module *module, const ReservedWords *reserved);

#endif
