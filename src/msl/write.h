/* The writer of the Metal Shading Language. docs/msl.md says what a host gets. */
#ifndef WEFT_MSL_WRITE_H
#define WEFT_MSL_WRITE_H

#include "base/text.h"
#include "text/reserved.h"

extern const WordLists msl_words;

void msl_prepare(Module *module);
Text msl_write(Module *module, const ReservedWords *reserved);

#endif
