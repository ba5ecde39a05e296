/* The HLSL writer. docs/hlsl.md describes its output. */
#ifndef WEFT_HLSL_WRITE_H
#define WEFT_HLSL_WRITE_H

#include "base/text.h"
#include "text/reserved.h"

extern const WordLists hlsl_words;

void hlsl_prepare(Module *module);
Text hlsl_write(Module *module, const ReservedWords *reserved);

#endif
